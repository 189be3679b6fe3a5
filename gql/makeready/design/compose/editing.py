"""Carries out operations. Each changes what it names, and says what it did or why it could not."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from makeready.design.brief import Omission, Tone
from makeready.design.compose import placing
from makeready.design.compose.arrange import arranged, reads_leftwards
from makeready.design.compose.recoloring import restyled, unmended, with_color
from makeready.design.document import operations as op
from makeready.design.document.constraints import FIXED, Strength
from makeready.design.document.content import MAX_PARTNERS, MAX_PHOTOS, code_piece, image_piece, list_piece, text_piece
from makeready.design.document.document import Document
from makeready.design.document.nodes import Alignment, Code, Coloring, Image, Node, Piece, Repeat, Tag, Text, walk
from makeready.design.document.operations import Operation, RefusedError
from makeready.design.layout.compile import alignment_of, is_region
from makeready.design.layout.placement import place
from makeready.design.layout.usable import unusable
from makeready.design.materials import Materials
from makeready.design.style.families import FAMILIES
from makeready.design.style.standards import Standards

_MOST = {Tag.PARTNER: MAX_PARTNERS, Tag.PHOTO: MAX_PHOTOS}
_MOST_OF_A_TAG = 24
_SOLVES = (op.Move, op.Resize, op.Scale, op.SetLock)
_PLACES = (op.Move, op.Resize, op.Scale, op.Break, op.Align, op.SetText)
"""These are made to a locked piece all the same, since they name it. It is then locked as it has become."""

Outcome = tuple[Document, str]


@dataclass
class Edited:
    document: Document
    made: list[Operation] = field(default_factory=list)
    done: list[str] = field(default_factory=list)
    """A clause for each operation that was made."""
    refused: list[Omission] = field(default_factory=list)


def edit(
    document: Document, operations: Sequence[Operation], materials: Materials, *, repairing: bool = False
) -> Edited:
    """What a repair does is kept apart from what the caller asked for, and lasts only while it is needed."""
    edited = Edited(document)
    for operation in operations:
        try:
            edited.document, done = _Editor(edited.document, materials, repairing).make(operation)
        except RefusedError as refusal:
            edited.refused.append(Omission(text=op.described(operation, edited.document), reason=str(refusal)))
        else:
            if not repairing and _rewords(operation, document):
                edited.document = edited.document.but(brief="")
            edited.made.append(operation)
            edited.done.append(done)
    return edited


def _rewords(operation: Operation, document: Document) -> bool:
    if isinstance(operation, op.Remove):
        return operation.node not in document.by_id or not isinstance(document.by_id[operation.node], Image | Code)
    return isinstance(operation, op.SetText | op.SetItems)


def with_everything_shown(document: Document) -> Document:
    def shown(node: Node) -> Node:
        if isinstance(node, Piece) and (node.omitted or (isinstance(node, Text) and node.facts_omitted)):
            return node.but(omitted=False, **{"facts_omitted": 0} if isinstance(node, Text) else {})
        return node

    return document.changed(shown)


@dataclass(frozen=True)
class _Editor:
    document: Document
    materials: Materials
    repairing: bool

    def make(self, operation: Operation) -> Outcome:
        document, materials = self.document, self.materials
        if isinstance(operation, op.OnNode) and (fault := operation.fault(document)):
            raise RefusedError(fault)
        piece = document.piece(getattr(operation, "node", None))
        relocks = bool(piece and piece.lock and isinstance(operation, _PLACES))
        if (relocks or isinstance(operation, _SOLVES)) and (fault := next(unusable(document, materials), None)):
            raise RefusedError(fault)
        try:
            if piece and relocks:
                loose = _Editor(document.with_node(piece.id, lock=None), materials, self.repairing)
                after, done = loose.make(operation)
                return placing.locked(after, piece, materials), done
            after, done = self._made(operation)
        except ValidationError as error:
            raise RefusedError(f"{error.errors()[0]['msg'].removeprefix('Value error, ')}.") from None
        if after == document:
            raise RefusedError(op.ALREADY_SO)
        return after, done

    @property
    def _standards(self) -> Standards:
        return Standards(self.document.canvas, self.materials.rules)

    @property
    def _has_locked_text(self) -> bool:
        """If so, a repair of the ground must not take the text's colours along."""
        return any(text.lock for text in self.document.texts)

    def _made(self, operation: Operation) -> Outcome:
        document = self.document
        match operation:
            case op.Add():
                return self._added(operation)
            case op.SetItems():
                return self._with_items(operation)
            case op.Align():
                return self._aligned(operation)
            case op.SetColor(swatch=swatch, color=color):
                if swatch is op.Swatch.BUTTON and not document.tagged(Tag.CTA):
                    raise RefusedError("The design has no button to colour.")
                if self.repairing and swatch is op.Swatch.BACKGROUND and self._has_locked_text:
                    return document.but(palette=document.palette.but(ground=color)), f"set the background to {color}"
                return with_color(document, operation, self._standards), f"set the {swatch} colour to {color}"
            case op.Restyle():
                return self._restyled(operation)
            case op.Reformat():
                return self._reformatted(operation)
            case op.Constrain():
                return self._constrained(operation)
            case op.GiveRoom(share=share):
                whose = "photo" if document.tagged(Tag.PHOTO) else "artwork"
                return document.but(
                    yielded=share
                ), f"gave the text {'all' if share == 1 else 'some'} of the {whose}'s room"
        return self._made_to(document.by_id[operation.node], operation)

    def _made_to(self, node: Node, operation: Operation) -> Outcome:
        document, materials, name, noun = self.document, self.materials, node.id, node.noun
        match operation:
            case op.Remove():
                return self._without(node), f"removed the {noun}"
            case op.Move():
                return self._moved(node, operation), f"moved the {noun}"
            case op.Resize(box=box) if is_region(node) or not isinstance(node, Piece):
                if box is None or not box.area or box.x < 0 or box.y < 0 or max(box.right, box.bottom) > 1.0001:
                    raise RefusedError(f"The {noun} needs a box that lies on the canvas, in shares from 0 to 1.")
                return unmended(document).with_node(name, box=box).but(yielded=0.0), f"gave the {noun} another box"
        assert isinstance(node, Piece)
        match operation:
            case op.SetText(text=text):
                return self._reworded(node, text), f"changed the {noun}"
            case op.Resize(size=size):
                return placing.sized(document, node, size, materials)
            case op.Scale(factor=factor):
                return placing.scaled(document, node, factor, materials)
            case op.Break(lines=lines):
                unit = "column" if isinstance(node, Repeat) else "line"
                done = f"set the {noun} in {lines} {unit}{'s' * (lines != 1)}" if lines else f"broke the {noun} afresh"
                return document.with_node(name, **{f"{unit}s": lines}), done
            case op.Recolor(color=color, backing=backing):
                given = {key: value.lower() for key, value in (("color", color), ("backing", backing)) if value}
                changes = {"mended": node.mended.but(**given)}
                if not self.repairing:
                    changes = {
                        "asked": node.asked.but(**given) if given else Coloring(),
                        "mended": Coloring(),
                    }
                how = " ".join([f"in {color}"] * bool(color) + [f"on a {backing} panel"] * bool(backing))
                return document.with_node(name, **changes), f"set the {noun} {how or 'in the colours of the palette'}"
            case op.SetLock(locked=True):
                return document if node.lock else placing.locked(document, node, materials), f"locked the {noun}"
            case op.SetLock():
                return document.with_node(name, lock=None), f"unlocked the {noun}"
            case op.Keep(kept=kept):
                if not kept and node.tag in (Tag.HEADLINE, Tag.LIST, Tag.ITEM_TITLE, Tag.ITEM_VALUE, Tag.SECTION):
                    raise RefusedError(f"The {noun} is always kept.")
                done = f"kept the {noun}" if kept else f"let the {noun} give way when there is no room"
                return with_everything_shown(document.with_node(name, kept=kept)), done
            case op.Crop(box=box):
                if node.tag not in (Tag.PHOTO, Tag.ITEM_PHOTO):
                    raise RefusedError(f"A {noun} is always shown whole.")
                if box and (box.short < 0.02 or box.x < 0 or box.y < 0 or max(box.right, box.bottom) > 1.0001):
                    raise RefusedError("A crop must lie inside the photo, in shares from 0 to 1.")
                return document.with_node(name, crop=box, inset=False), f"cropped the {noun}"
            case op.Omit():
                return self._omitted(node, operation)
            case op.SetPicture(asset=asset):
                self._need_picture(asset, node.tag)
                return document.with_node(
                    name, asset=asset, crop=None, inset=False, mended=Coloring()
                ), f"replaced the {noun}"
            case op.Inset():
                return document.with_node(name, inset=True), f"set the {noun} inside its box, whole and sharp"
            case op.Veil(opacity=opacity):
                done = f"laid a {opacity:.0%} scrim of {document.palette.ground} over the photo, behind the text"
                return document.with_node(name, scrim=opacity), done
        raise AssertionError(operation)

    def _reworded(self, piece: Piece, text: str) -> Document:
        if isinstance(piece, Code):
            return self.document.with_node(piece.id, data=text)
        if not text.strip():
            raise RefusedError(f"The {piece.noun} needs some words. Remove it instead.")
        if isinstance(piece, Text) and piece.text == text.strip():
            return self.document
        after = with_everything_shown(self.document).with_node(piece.id, text=text.strip(), lines=None)
        return after if reads_leftwards(after) == reads_leftwards(self.document) else arranged(after, self.materials)

    def _need_picture(self, asset: str, tag: Tag) -> None:
        picture = self.materials.picture(asset)
        if picture is None or (tag in (Tag.PHOTO, Tag.ITEM_PHOTO) and picture.media_type == "image/svg+xml"):
            raise RefusedError(f"There is no such picture as {asset[:64]!r} among the design's uploads.")

    def _with_piece(self, document: Document, piece: Piece) -> Document:
        return arranged(with_everything_shown(document.but(nodes=(*document.nodes, piece))), self.materials)

    def _added(self, add: op.Add) -> Outcome:
        document, tag = self.document, add.tag
        piece: Piece | None = None
        name = add.node or document.free_id(tag)
        if len(document.tagged(tag)) >= (most := _MOST.get(tag, _MOST_OF_A_TAG)):
            raise RefusedError(f"A design takes at most {most} of these.")
        if tag.role and add.content.strip():
            piece = text_piece(name, tag, add.content.strip())
        elif tag is Tag.CODE:
            piece = code_piece(name, add.content)
        elif tag in (Tag.LOGO, Tag.PARTNER, Tag.PHOTO):
            self._need_picture(add.content, tag)
            piece = image_piece(name, tag, add.content)
        if piece is None:
            raise RefusedError("Only a text with some words, a logo, a photo or a code can be added.")
        return self._with_piece(unmended(document) if tag is Tag.PHOTO else document, piece), f"added the {tag.noun}"

    def _with_items(self, operation: op.SetItems) -> Outcome:
        document, items = self.document, operation.items
        old = next(iter(document.tagged(Tag.LIST)), None)
        if not items:
            return (self._without(old) if old else document), "removed the list"
        others = set(document.by_id) - {node.id for node in walk([old] if old else [])}
        new = list_piece(old.id if old else document.free_id("list"), items, others)
        if old is None:
            return self._with_piece(document, new), f"added a list of {len(items)}"
        return with_everything_shown(document.with_node(old.id, children=new.children)), "changed the list"

    def _without(self, node: Node) -> Document:
        after = self.document.changed(lambda own: None if own.id == node.id else own)
        for repeat in after.tagged(Tag.LIST):
            after = after.changed(lambda own, rows=repeat: None if _heads_nothing(own, rows) else own)  # type: ignore[misc]
        known = {*FIXED, *after.by_id}
        constraints, mends = (
            tuple(r for r in own if r.subject in known and r.target in known)
            for own in (after.constraints, after.mends)
        )
        after = with_everything_shown(after.but(constraints=constraints, mends=mends))
        frees_room = node.tag in (Tag.PHOTO, Tag.LIST) or (node.tag is Tag.OFFER and _has_motif(after))
        return arranged(unmended(after), self.materials) if frees_room else after

    def _moved(self, node: Node, move: op.Move) -> Document:
        if node.tag is Tag.PHOTO:
            raise RefusedError("The photo fills a box. Give it another box instead.")
        after = placing.moved(self.document, move, self.materials)
        if node in self.document.nodes and isinstance(node, Piece) and len(after.axes_fixed(node.id)) < 2:
            return arranged(after, self.materials)
        was, now = (place(document, self.materials).boxes[node.id] for document in (self.document, after))
        if max(abs(was.x - now.x), abs(was.y - now.y)) < 1 and after.axes_fixed(node.id):
            raise RefusedError(f"The {node.noun} is already there.")
        return after

    def _aligned(self, align: op.Align) -> Outcome:
        document, alignment = self.document, align.alignment
        piece = document.piece(align.node)
        if align.node and (piece is None or piece not in document.pieces or piece.tag is Tag.PHOTO):
            raise RefusedError(f"The design has no text, logo or code {align.node!r} to align.")
        named = [piece] if piece else [own for own in document.pieces if own.tag is not Tag.PHOTO]
        what = piece.noun if piece else "text"
        done = f"centred the {what}" if alignment is Alignment.CENTER else f"aligned the {what} {alignment}"
        if all(alignment_of(document, own.id) is alignment for own in named):
            raise RefusedError(f"The {what} is already {done.split()[0]}{f' {alignment}' * done.startswith('a')}.")
        if piece:
            return document.with_node(piece.id, align=alignment), done
        after = document.changed(lambda node: node.but(align=None) if isinstance(node, Piece) and node.align else node)
        return after.but(alignment=alignment), done

    def _restyled(self, restyle: op.Restyle) -> Outcome:
        if restyle.family and restyle.family not in FAMILIES:
            raise RefusedError(f"There is no style family {restyle.family[:64]!r}. Use one of: {', '.join(FAMILIES)}.")
        before, after = self.document, restyled(self.document, restyle, self._standards)
        done = []
        if after.family != before.family:
            after = with_everything_shown(after)
            after = arranged(after, self.materials) if _has_motif(after) != _has_motif(before) else after
            done.append(f"changed the style to {FAMILIES[after.family].name}")
        if after.palette != before.palette:
            done += [f"made it {'darker' if restyle.tone is Tone.DARK else 'lighter'}"] if restyle.tone else []
            done += [f"themed it with {', '.join(restyle.hints)}"] if restyle.hints else []
            done += [f"took out {', '.join(restyle.avoided)}"] if restyle.avoided else []
        elif (restyle.tone or restyle.hints) and not done:
            raise RefusedError(
                "That would change no colour"
                + ": the brand sets them." * bool(self._standards.inks.colors)
                + "." * (not self._standards.inks.colors)
            )
        done += ["changed the icons"] if after.icons != before.icons else []
        return after, "; ".join(done) or (
            "drew the artwork anew" if after.seed != before.seed else "chose its colours anew"
        )

    def _reformatted(self, reformat: op.Reformat) -> Outcome:
        before, canvas = self.document, reformat.canvas or self.document.canvas
        after = before.but(canvas=canvas, plain=reformat.plain)
        if reformat.pattern:
            after = after.but(pattern=reformat.pattern, pinned=reformat.pinned)
        if reformat.canvas or reformat.pattern:
            if (canvas, after.pattern, after.pinned) == (before.canvas, before.pattern, before.pinned):
                return before, ""
            after = with_everything_shown(unmended(after)).but(yielded=0.0)
            after = placing.rescaled_for(after, Standards(canvas, self.materials.rules).extent / self._standards.extent)
        done = "gathered the text in one group" if reformat.plain else "laid it out again"
        done = f"composed the design again at {canvas.width}×{canvas.height}" if canvas != before.canvas else done
        return arranged(after, self.materials), done

    def _constrained(self, constrain: op.Constrain) -> Outcome:
        document = self.document
        placed = {node.id for node in walk(document.nodes, into_lists=False)}
        for relation in constrain.add:
            if fault := relation.fault(placed):
                raise RefusedError(f"The relation {relation} {fault}.")
        if self.repairing and constrain.add and not constrain.remove:
            return document.but(
                mends=tuple(dict.fromkeys((*document.mends, *constrain.add)))
            ), f"saw to it that {constrain.add[0].worded(document.noun)}"
        kept = (relation for relation in document.constraints if relation not in constrain.remove)
        after = document.but(constraints=tuple(dict.fromkeys((*kept, *constrain.add))), mends=())
        if self.repairing:
            reason = "It contradicts other requirements or locks, so it was weakened."
            lost = (
                Omission(text=f"The requirement that {r.worded(document.noun)}", reason=reason)
                for r in constrain.remove
                if r.strength is Strength.REQUIRED
            )
            after = after.but(unshown=(*after.unshown, *lost))
        counts = (("added", len(constrain.add)), ("removed", len(constrain.remove)))
        return after, " and ".join(f"{verb} {count} relation{'s' * (count > 1)}" for verb, count in counts if count)

    def _omitted(self, piece: Piece, omit: op.Omit) -> Outcome:
        document = self.document
        if omit.only:
            inside = {node.id for node in walk([piece]) if node.tag is omit.only and not getattr(node, "kept", True)}
            after = document.changed(lambda node: node.but(omitted=True) if node.id in inside else node)
            return after, f"left out each {omit.only.noun}"
        if piece.kept or document.is_held(piece):
            raise RefusedError(f"The {piece.noun} is kept.")
        if omit.one_fact and isinstance(piece, Text) and piece.facts_omitted + 1 < len(piece.facts):
            fact = piece.but(facts_omitted=piece.facts_omitted + 1).left_out[-1]
            return document.with_node(piece.id, facts_omitted=piece.facts_omitted + 1), f"left out “{fact}”"
        return document.with_node(piece.id, omitted=True), f"left out the {piece.noun}"


def _has_motif(document: Document) -> bool:
    return document.family in FAMILIES and FAMILIES[document.family].needs_offer


def _heads_nothing(node: Node, repeat: Piece) -> bool:
    """Whether it is a section's heading whose last item has gone."""
    rows = repeat.children if isinstance(repeat, Repeat) else ()
    return any(
        row is node or row == node
        for row, after in zip(rows, (*rows[1:], None), strict=True)
        if row.tag is Tag.SECTION and (after is None or after.tag is Tag.SECTION)
    )
