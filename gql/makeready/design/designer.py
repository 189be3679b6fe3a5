"""The built-in designer's first drafts. It needs no model, and the same input gives the same documents."""

from collections.abc import Iterator, Sequence

from makeready.design.brief import Intent, Tone
from makeready.design.checks.logos import shows_at
from makeready.design.color import channels, lch, same_hue
from makeready.design.compose.arrange import arranged, is_alike, reads_leftwards, room_side
from makeready.design.compose.editing import Edited, edit
from makeready.design.compose.lift import lift
from makeready.design.compose.own import own_layouts
from makeready.design.compose.placing import relocked
from makeready.design.document.colors import Theme
from makeready.design.document.content import code_piece, image_piece, list_piece, text_piece
from makeready.design.document.document import Document
from makeready.design.document.nodes import Piece, Stack, Tag
from makeready.design.document.operations import Add, Operation, Reformat, Remove, Restyle, SetPicture
from makeready.design.formats import Canvas
from makeready.design.materials import LOGO, PHOTO, Materials
from makeready.design.pattern import Layout, Reference
from makeready.design.proof import Draft
from makeready.design.refining import as_draft, settled
from makeready.design.style.brand.wording import on_brand
from makeready.design.style.families import FAMILIES, named_family
from makeready.design.style.family import Family
from makeready.design.style.standards import MIN_LOGO_CONTRAST, Standards
from makeready.design.typeset import plain

MAX_VARIANTS = 8
_VIVID = 0.055


def draft(intent: Intent, references: Sequence[Reference], materials: Materials, variant: int = 0) -> Draft:
    """Follows the pinned pattern, or else the best one. Each variant has another layout and another family."""
    pinned = next((one.layout for one in references if one.pinned and one.layout and lift(one.layout)), None)
    layouts = [pinned] if pinned else _layouts(references, intent.canvas, bool(intent.items))
    has_offer, is_pinned = bool(intent.wording.offer), len(intent.families) == 1
    families = _families(intent.families, has_offer, bool(intent.items), is_pinned, intent.quiet)
    layout, family = _pairing(layouts, families, intent.canvas, variant, bool(pinned))
    wording, reworded, lost = on_brand(intent.wording, intent.given, materials.rules)
    blank = _blank(intent.but(seed=intent.seed + variant), family, materials)
    pieces = tuple(_pieces(intent.but(wording=wording), materials))
    whole = blank.but(nodes=pieces, pattern=layout, pinned=bool(pinned), unshown=(*intent.omissions, *lost))
    document = _toned(arranged(whole, materials), intent, family, materials)

    number = next((number for number, one in enumerate(references, 1) if one.layout == layout), None)
    source = f"after pattern {number}" if number else "in a layout of its own"
    opening = f"Drafted in the {family.name} style, {source}{', mirrored' * reads_leftwards(document)}."
    opening += f" For the brand, {'; '.join(reworded)}." if reworded else ""
    return as_draft(settled(Edited(document), materials), opening)


def revise(document: Document, operations: Sequence[Operation], materials: Materials) -> Draft:
    """The first draft of a revision or a resize. A logo or a photo that is new in the materials, or gone, follows."""
    edited = edit(document, _with_uploads(document, operations, materials), materials)
    edited.document = edited.document.but(refused=tuple(edited.refused))
    edited = settled(edited, materials)
    edited.document = relocked(edited.document, materials)
    return as_draft(edited)


def variation(document: Document, intent: Intent, references: Sequence[Reference], variant: int) -> list[Operation]:
    """What gives the same content and edits another look. Variants count from 1, since the document itself is 0."""
    has_list, canvas = bool(document.tagged(Tag.LIST)), document.canvas
    own = [document.pattern] if document.pattern else []
    layouts = own if document.pinned else _layouts(references, canvas, has_list, own)
    is_pinned = intent.families == (document.family,)
    has_offer = bool(document.tagged(Tag.OFFER))
    families = _families((document.family, *intent.families), has_offer, has_list, is_pinned, document.quiet)
    layout, family = _pairing(layouts, families, canvas, variant, document.pinned)
    restyle = Restyle(family=family.key, seed=document.seed + variant)
    return [restyle] if layout == document.pattern else [restyle, Reformat(pattern=layout)]


def _with_uploads(document: Document, operations: Sequence[Operation], materials: Materials) -> list[Operation]:
    """What a new or a missing upload takes comes first, and is the caller's own operation if they gave one."""
    first: list[Operation] = []
    for asset, tag in ((LOGO, Tag.LOGO), (PHOTO, Tag.PHOTO)):
        shown = [piece.id for piece in document.tagged(tag) if getattr(piece, "asset", None) == asset]
        if materials.picture(asset) is None:
            given = {one.node: one for one in operations if isinstance(one, Remove | SetPicture)}
            first += [given.get(name, Remove(node=name)) for name in shown]
        elif not shown:
            first.append(Add(tag=tag, content=asset))
    return [*first, *(one for one in operations if one not in first)]


def _pieces(intent: Intent, materials: Materials) -> Iterator[Piece]:
    for role, text in intent.wording.by_role().items():
        if plain(text):
            yield text_piece(role.value, Tag(role), text, given=role in intent.given, kept=role in intent.keep)
    if intent.items:
        yield list_piece("list", intent.items)
    if intent.qr:
        yield code_piece("code", intent.qr)
    if materials.logo:
        yield image_piece("logo", Tag.LOGO, LOGO)
    for tag, assets in (
        (Tag.PHOTO, [PHOTO] * bool(materials.photo) + list(intent.photos)),
        (Tag.PARTNER, intent.partners),
    ):
        for number, asset in enumerate(assets, 1):
            yield image_piece(tag + f"-{number}" * (number > 1), tag, asset)


def _layouts(
    references: Sequence[Reference], canvas: Canvas, has_list: bool, first: Sequence[Layout] = ()
) -> list[Layout]:
    """Those that would look different on this canvas, best first. The designer's own come last."""
    looks: dict[object, Layout] = {}
    for layout in (*first, *(one.layout for one in references if one.layout), *own_layouts(canvas)):
        if (lifted := lift(layout)) and (has_list or not lifted.has(Tag.LIST) or layout in first):
            is_listed = has_list and lifted.has(Tag.LIST) and is_alike(lifted.aspect, canvas, False)
            look = lifted.main.align, room_side(lifted, canvas), lifted.main.level
            looks.setdefault(layout if is_listed else look, layout)
    return list(looks.values())


def _families(suitable: Sequence[str], has_offer: bool, has_list: bool, is_pinned: bool, quiet: bool) -> list[Family]:
    """Those that suit come first, and then the rest."""
    named = [named_family(key) for key in dict.fromkeys(suitable)]
    if is_pinned:
        return named
    ranked = [*named, *(family for family in FAMILIES.values() if family not in named)]
    ranked = [one for one in ranked if one.quiet_suits or not quiet]
    return [one for one in ranked if (has_offer or not one.needs_offer) and (one.listing or not has_list)]


def _pairing(
    layouts: Sequence[Layout], families: Sequence[Family], canvas: Canvas, variant: int, exactly: bool
) -> tuple[Layout, Family]:
    """Suiting the brief matters more than suiting the layout, so only the next few families are asked."""

    def suits(layout: Layout, family: Family) -> bool:
        lifted = lift(layout, exactly)
        return lifted is not None and family.suits_room(room_side(lifted, canvas), canvas.shape)

    free_layouts: list[Layout] = []
    free_families: list[Family] = []
    for _ in range(variant + 1):
        free_layouts, free_families = free_layouts or list(layouts), free_families or list(families)
        layout = free_layouts[0]
        family = next((family for family in free_families[:3] if suits(layout, family)), free_families[0])
        free_layouts.remove(layout)
        free_families.remove(family)
    return layout, family


def _hints(intent: Intent, materials: Materials) -> tuple[str, ...]:
    """Where nobody has named a colour, the logo's and the photo's come before those that the subject suggests."""
    colors = (color for picture in (materials.logo, materials.photo) if picture for color in picture.colors)
    vivid = [
        color
        for color in colors
        if lch(color)[1] >= _VIVID and not any(same_hue(color, no) for no in intent.avoided_colors)
    ]
    distinct = [
        color for place, color in enumerate(vivid) if not any(same_hue(color, other) for other in vivid[:place])
    ]
    return intent.palette[:16] if intent.is_colored or intent.remembered or not distinct else tuple(distinct[:2])


def _blank(intent: Intent, family: Family, materials: Materials) -> Document:
    theme = Theme(
        tone=intent.tone, colors=intent.colors, hints=_hints(intent, materials), avoided=intent.avoided_colors[:16]
    )
    return Document(
        canvas=intent.canvas,
        family=family.key,
        seed=intent.seed,
        theme=theme,
        palette=Standards(intent.canvas, materials.rules).palette(family, theme),
        icons=intent.icons[:16],
        language=intent.language,
        keep_case=intent.keep_case,
        quiet=intent.quiet,
        brief=intent.prompt,
    )


def _toned(document: Document, intent: Intent, family: Family, materials: Materials) -> Document:
    """Unless a tone was asked for, it takes the one in which its logos need no panel."""
    if intent.tone or intent.colors.background or intent.colors.text:
        return document
    photos = [photo.box for photo in document.photos if photo.box]
    groups = [node.box for node in document.nodes if isinstance(node, Stack) and node.box]
    # A pale scrim washes a photo out, so text that stands on one is light.
    is_on_photo = any(photo.distance(*group.center) == 0 for photo in photos for group in groups)
    images = (*document.tagged(Tag.LOGO), *document.tagged(Tag.PARTNER))
    for tone in [Tone.DARK] if is_on_photo else family.tones if images else ():
        toned = _blank(intent.but(tone=tone), family, materials)
        own = materials.on(toned.palette.ground)
        logos = [logo for image in images if (logo := own.picture(getattr(image, "asset", "")))]
        if is_on_photo or all(shows_at(logo, channels(toned.palette.ground)) >= MIN_LOGO_CONTRAST for logo in logos):
            return document.but(theme=toned.theme, palette=toned.palette)
    return document
