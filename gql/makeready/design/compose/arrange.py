"""Arranges a document's pieces after its pattern. The pieces keep their ids and the caller's edits."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby

from makeready.design.compose.groups import Group, grouped, main_of, parted
from makeready.design.compose.lift import WHOLE, Lifted, lift
from makeready.design.compose.own import own_layouts
from makeready.design.compose.plans import Plan, column_plan, exact_plan, fitted_plan, list_plan, row_plan
from makeready.design.compose.rooms import (
    USUAL_SHARE,
    clearest_band,
    in_pixels,
    in_shares,
    one_side,
    open_side,
    photo_room,
    side_on,
)
from makeready.design.document.constraints import FIXED
from makeready.design.document.document import Document, free_id
from makeready.design.document.nodes import Alignment, AnyNode, Art, Grid, Level, Node, Piece, Stack, Tag, Text, walk
from makeready.design.formats import Canvas, Shape
from makeready.design.geometry import Box
from makeready.design.layout.photos import subject_of
from makeready.design.materials import Materials
from makeready.design.style.families import FAMILIES
from makeready.design.style.family import Side
from makeready.design.style.standards import Standards
from makeready.design.typeset import direction

_ALIKE, _ALIKE_PINNED = 1.6, 2.1
"""A pattern's boxes mean something on a canvas whose aspect is within so many times its own."""

Namer = Callable[[str], str]


def reads_leftwards(document: Document) -> bool:
    texts = document.tagged(Tag.HEADLINE) or document.pieces
    return direction(" ".join(text.text for text in texts if isinstance(text, Text))) == "rtl"


def is_alike(aspect: float, canvas: Canvas, pinned: bool) -> bool:
    return abs(math.log(aspect * canvas.height / canvas.width)) <= math.log(_ALIKE_PINNED if pinned else _ALIKE)


def lifted_for(document: Document) -> Lifted:
    lifted = document.pattern and lift(document.pattern, document.pinned)
    lifted = lifted or lift(own_layouts(document.canvas)[0])
    assert lifted
    return lifted.mirrored() if reads_leftwards(document) and lifted.main.align is not Alignment.RIGHT else lifted


def room_side(lifted: Lifted, canvas: Canvas) -> Side:
    """Where the artwork would stand on that canvas."""
    return side_on(canvas, open_side(lifted)[0], lifted.main.align, lifted.main.level)


def arranged(document: Document, materials: Materials) -> Document:
    """What repairs did for the last arrangement is forgotten."""
    standards, lifted = Standards(document.canvas, materials.rules), lifted_for(document)
    photos = [piece.but(box=None) for piece in document.pieces if piece.tag is Tag.PHOTO]
    pieces = [piece for piece in document.pieces if piece.tag is not Tag.PHOTO]
    # What the caller has put in a place of its own needs none in the layout.
    loose = [p.but(slot=None) for p in pieces if len(document.axes_fixed(p.id)) == 2 and p.tag is not Tag.HEADLINE]
    pieces = [piece for piece in pieces if piece.id not in {one.id for one in loose}]
    if not pieces:
        return document.but(nodes=(*loose, *(photo.but(box=WHOLE) for photo in photos)), mends=())
    has_list = any(piece.tag is Tag.LIST for piece in pieces)
    is_mapped = is_alike(lifted.aspect, document.canvas, document.pinned) and not document.plain
    # Between a platform's controls there is half the height that a pattern reckons with.
    is_mapped = is_mapped and (document.pinned or not document.canvas.has_controls)
    seats_partners = lifted.has(Tag.PARTNER) and any(piece.tag is Tag.PARTNER for piece in pieces) and not photos
    is_exact = is_mapped and (lifted.has(Tag.LIST) if has_list else document.pinned or seats_partners)
    if is_exact and document.pinned:
        pieces = parted(document, pieces, lifted)
    groups = grouped(pieces, lifted, is_exact and document.pinned)
    if is_exact:
        plan = exact_plan(groups, lifted, standards)
    else:
        plan = _adapted(document, groups, lifted, standards, is_mapped, materials)

    taken = {*FIXED, *(node.id for node in walk([*pieces, *loose, *photos]))}

    def name(stem: str) -> str:
        taken.add(found := free_id(stem, taken))
        return found

    main = main_of(plan.groups)
    stacks = [_stack(name("stack" if group is main else "aside"), group, standards, name) for group in plan.groups]
    slots = _picture_slots(lifted, document, len(photos), is_exact, is_mapped and not has_list)
    regions = _photo_nodes(photos, slots or _room_for_photos(plan, document), document.canvas, name) if photos else None
    if regions is None:
        boxes = slots or [in_shares(box, document.canvas) for box in plan.pictures if box.short >= 1]
        regions = [Art(id=name("art"), tag=Tag.ART, box=box, framed=bool(slots)) for box in boxes]
    return document.but(nodes=(*regions, *stacks, *loose), mends=())


def _adapted(
    document: Document, groups: list[Group], lifted: Lifted, standards: Standards, is_mapped: bool, materials: Materials
) -> Plan:
    canvas, (own_side, share) = document.canvas, open_side(lifted)
    side, has_photo = room_side(lifted, canvas), bool(document.photos)
    has_list, is_strip = any(group.has(Tag.LIST) for group in groups), canvas.shape is Shape.STRIP
    offers = [piece for group in groups for piece in group.pieces if piece.tag is Tag.OFFER]
    family = FAMILIES.get(document.family)
    # In such a family the offer is the artwork, so it stands in the artwork's room.
    motif = offers[0] if family and family.needs_offer and offers and not (has_photo or has_list) else None
    if motif and any(piece is not motif for group in groups for piece in group.pieces):
        for group in groups:
            group.pieces = [piece for piece in group.pieces if piece is not motif]
        groups = [group for group in groups if group.pieces]
    else:
        motif = None
    if has_photo or motif or (family and not family.suits_room(side, canvas.shape) and not document.pinned):
        # An offer must be read, so it cannot stand under the controls as artwork can.
        side = Side.TOP if motif and canvas.has_controls else one_side(side)
    photo = materials.picture(document.photos[0].asset) if len(document.photos) == 1 else None
    if photo:
        side, share = photo_room(canvas, side, photo, subject_of(document.photos[0], photo))
    is_mapped = is_mapped and side is own_side and not (is_strip or has_list or motif) and side is not Side.BETWEEN
    share = share if photo or is_mapped else 0.5 if has_photo else USUAL_SHARE
    for group in () if is_mapped else groups:
        group.pieces = [piece.but(slot=None) for piece in group.pieces]
    if has_list:
        return list_plan(groups, standards, has_photo, reads_leftwards(document))
    if photo and canvas.has_controls:
        share, band = clearest_band(standards, document.photos[0], photo, share)
        return Plan(column_plan(groups, side, share, standards).groups, [band])
    if is_mapped:
        return fitted_plan(groups, side, share, standards, has_photo)
    plan = (row_plan if is_strip or side is Side.BETWEEN else column_plan)(groups, side, share, standards)
    if motif and plan.pictures:
        room = plan.pictures[0].clipped(standards.margins)
        room = room if room.area else standards.margins
        group = Group([motif.but(slot=in_shares(room, canvas))], room, Alignment.CENTER, Level.MIDDLE)
        return Plan([group, *plan.groups] if side in (Side.TOP, Side.LEFT) else [*plan.groups, group])
    return plan


def _stack(node_id: str, group: Group, standards: Standards, name: Namer) -> Stack:
    children: list[Node] = []
    for is_badge, run in groupby(group.pieces, key=lambda piece: piece.tag in (Tag.PARTNER, Tag.CODE)):
        pieces = list(run)
        children += _badges(pieces, group, standards, name) if is_badge else pieces
    across = group.across
    if standards.canvas.shape is Shape.STRIP and children[0].tag is Tag.LOGO and len(children) > 1 and not across:
        # A strip has no row to spare, so the logo leads the line.
        column = Stack(id=name("column"), tag=Tag.STACK, children=_nodes(children[1:]), align=group.align)
        children, across = [column, children[0]] if group.align is Alignment.RIGHT else [children[0], column], True
    box = in_shares(group.box, standards.canvas)
    return Stack(
        id=node_id,
        tag=Tag.STACK,
        box=box,
        children=_nodes(children),
        across=across,
        align=group.align,
        level=group.level,
    )


def _nodes(nodes: Sequence[Node]) -> tuple[AnyNode, ...]:
    return tuple(nodes)  # type: ignore[arg-type]


def _badges(pieces: list[Piece], group: Group, standards: Standards, name: Namer) -> list[Node]:
    """Partners stand in even rows, and share their line with a code if the group is wide enough."""
    partners, codes = ([piece for piece in pieces if piece.tag is tag] for tag in (Tag.PARTNER, Tag.CODE))
    most = max(1, round(group.box.width / (4.6 * standards.text_size)))
    shares_line = bool(partners and codes) and most > len(partners) + len(codes) - 2
    nodes: list[Node] = []
    if partners:
        columns = math.ceil(len(partners) / math.ceil(len(partners) / max(most, 2 * shares_line)))
        nodes.append(Grid(id=name("partners"), tag=Tag.GRID, children=_nodes(partners), columns=columns))
    nodes += codes
    if shares_line or (len(codes) > 1 and not partners):
        return [Stack(id=name("row"), tag=Tag.STACK, children=_nodes(nodes), across=True)]
    return nodes


def _picture_slots(lifted: Lifted, document: Document, photos: int, is_exact: bool, is_mapped: bool) -> list[Box]:
    """The pattern's own places for pictures, where they are to be used as they are."""
    clear = lifted.clear(lifted.images)
    if not photos:
        return clear[:6] if is_exact and document.pinned and len(clear) > 1 else []
    if is_exact and photos == 1:
        return list(lifted.images[:1]) if not clear or clear[0].area < 0.1 else clear[:1]
    is_roomy = sum(box.area for box in clear[:photos]) >= 0.24 and photos > 1
    if len(clear) >= photos and (is_exact or (is_mapped and is_roomy)):
        return sorted(clear[:photos], key=lambda box: (round(box.y, 1), box.x))
    return []


def _room_for_photos(plan: Plan, document: Document) -> list[Box]:
    roomy = [box for box in plan.pictures if box.area >= 0.08 * document.canvas.frame.area]
    return [in_shares(roomy[0], document.canvas) if roomy else WHOLE]


def _photo_nodes(photos: list[Piece], boxes: Sequence[Box], canvas: Canvas, name: Namer) -> list[Node]:
    if len(boxes) == len(photos):
        return [photo.but(box=box) for photo, box in zip(photos, boxes, strict=True)]
    room = in_pixels(boxes[0], canvas)

    def unlike_a_photo(columns: int) -> float:
        rows = math.ceil(len(photos) / columns)
        return abs(math.log(room.width / columns / (room.height / rows) / 1.1)) + 0.2 * (rows * columns - len(photos))

    columns = min(range(1, len(photos) + 1), key=unlike_a_photo)
    return [Grid(id=name("photos"), tag=Tag.GRID, box=boxes[0], children=_nodes(photos), columns=columns)]
