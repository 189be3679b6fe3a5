"""Decides where the groups of text stand on a canvas, and what room is left for pictures. Boxes are in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from makeready.design.compose.groups import Group, main_of, merged
from makeready.design.compose.lift import Lifted
from makeready.design.compose.rooms import (
    SIDEWAYS,
    art_length,
    bands,
    in_pixels,
    moved_into,
    proportions,
    text_room,
)
from makeready.design.document.nodes import Alignment, Level, Tag
from makeready.design.geometry import Box, open_rectangles
from makeready.design.style.family import Side
from makeready.design.style.standards import Standards

_RIM = 0.2
"""A group this near the top or the bottom edge can stay on the artwork's side."""
_SNAP, _SNAP_EXACTLY = 0.11, 0.025
"""An edge this near a line of the room, or another group's edge, moves onto it."""
_LIST_BAND = 0.17


@dataclass
class Plan:
    groups: list[Group]
    pictures: list[Box] = field(default_factory=list)
    """The room for artwork or photos, the best first."""


def exact_plan(groups: list[Group], lifted: Lifted, standards: Standards) -> Plan:
    """Everything where the pattern has it, as far as the margins allow."""
    canvas, has_list = standards.canvas, any(group.has(Tag.LIST) for group in groups)
    boxes = moved_into(standards.margins, [in_pixels(group.box, canvas) for group in groups])
    for group, box in zip(groups, boxes, strict=True):
        is_head = has_list and group.has(Tag.LIST, Tag.HEADLINE)
        group.box, group.level = box, Level.TOP if is_head else Level.MIDDLE
    _share_edges(groups, standards)
    pictures = sorted((*lifted.images, *lifted.graphics), key=lambda box: -box.area)
    return Plan(groups, [in_pixels(box, canvas) for box in lifted.clear(pictures)[:1]])


def fitted_plan(groups: list[Group], side: Side, share: float, standards: Standards, has_photo: bool) -> Plan:
    """The pattern's groups, drawn back from its open side until the artwork has enough room there."""
    canvas, main = standards.canvas, main_of(groups)
    room = text_room(standards, side, share, len(main.pieces) > 2)
    arts = bands(canvas, side, room)

    def is_in_art(group: Group) -> bool:
        return group is not main and any(art.distance(*in_pixels(group.box, canvas).center) == 0 for art in arts)

    def must_join(group: Group) -> bool:
        if is_in_art(group):
            is_at_rim = group.box.bottom < _RIM or group.box.y > 1 - _RIM
            return has_photo or not is_at_rim or len(group.pieces) > 2 or canvas.safe.area < 0.6 * canvas.frame.area
        is_beside = group.box.y < main.box.bottom and group.box.bottom > main.box.y
        return is_beside and (proportions(canvas) < 0.85 or (side in SIDEWAYS and proportions(canvas) <= 2.6))

    groups = merged(groups, [group for group in groups if group is not main and must_join(group)])
    outer = [group for group in groups if is_in_art(group)]
    inner = [group for group in groups if group not in outer]
    for frame, own in ((room, inner), (standards.margins, outer)):
        for group, box in zip(own, moved_into(frame, [in_pixels(g.box, canvas) for g in own]), strict=True):
            group.box = box
            group.level = (
                {Side.TOP: Level.BOTTOM, Side.BOTTOM: Level.TOP}.get(side, group.level)
                if group is main
                else group.level
            )
            _snap(group, frame, standards, alone=len(own) == 1)
    _share_edges(groups, standards)
    beside = [group.box.padded(0.5 * standards.text_size) for group in outer]
    return Plan(groups, [max(open_rectangles(art, beside), key=lambda box: box.area, default=art) for art in arts])


def _snap(group: Group, frame: Box, standards: Standards, alone: bool) -> None:
    box, canvas = group.box, standards.canvas
    own, line = box.at(group.align.share, group.level.share), frame.at(group.align.share, group.level.share)
    dx, dy = (
        (line[axis] - own[axis]) * (abs(line[axis] - own[axis]) < _SNAP * length * (1.6 if alone else 1))
        for axis, length in enumerate((canvas.width, canvas.height))
    )
    group.box = box.but(x=box.x + dx, y=box.y + dy)


def _share_edges(groups: Sequence[Group], standards: Standards) -> None:
    lines: list[tuple[Alignment, float]] = [(Alignment.CENTER, standards.margins.center[0])]
    for group in sorted(groups, key=lambda group: not group.has(Tag.HEADLINE)):
        edge = group.box.at(group.align.share, 0)[0]
        near = (
            x for align, x in lines if align is group.align and abs(x - edge) < _SNAP_EXACTLY * standards.canvas.width
        )
        line = next(near, edge)
        group.box = group.box.but(x=group.box.x + line - edge)
        lines.append((group.align, line))


def column_plan(groups: list[Group], side: Side, share: float, standards: Standards) -> Plan:
    """All the text in one group, which keeps the pattern's order and alignment."""
    (main,) = merged(groups, groups)
    main.box = text_room(standards, side, share, len(main.pieces) > 2)
    main.level = {Side.TOP: Level.BOTTOM, Side.BOTTOM: Level.TOP, Side.ENDS: Level.MIDDLE}.get(side, main.level)
    return Plan([main], bands(standards.canvas, side, main.box))


def row_plan(groups: list[Group], side: Side, share: float, standards: Standards) -> Plan:
    """A strip has room for two rows, so the button and the facts stand beside the headline."""
    main, canvas = main_of(groups), standards.canvas
    apart = {piece.id for group in groups if group is not main for piece in group.pieces if piece.tag is not Tag.LOGO}
    first = groups[0] is not main and groups[0].box.x < main.box.x and bool(apart)
    pieces = merged(groups, groups)[0].pieces
    aside = [p for p in pieces if p.tag in (Tag.OFFER, Tag.CTA, Tag.CODE, Tag.PARTNER) or p.id in apart]
    details = [piece for piece in pieces if piece.tag is Tag.DETAILS and piece not in aside]
    if not aside or (len(aside) < 2 and main.has(Tag.SUBHEAD)):
        aside = details + aside
    if not aside or len(aside) == len(pieces):
        main.level = Level.MIDDLE
        return column_plan([main], Side.RIGHT if side is Side.BETWEEN else side, share, standards)
    room = text_room(standards, side, share, False)
    gap = art_length(canvas, side, share) if side is Side.BETWEEN else standards.text_size
    first = first or (main.align is Alignment.RIGHT and not apart)
    cut = room.x + (room.width - gap) * (0.3 if first else 0.7)
    left, right = Box.between(room.x, room.y, cut, room.bottom), Box.between(cut + gap, room.y, room.right, room.bottom)
    align = main.align if main.align is Alignment.CENTER else Alignment.RIGHT if first and not apart else Alignment.LEFT
    stack = Group([piece for piece in pieces if piece not in aside], right if first else left, align, Level.MIDDLE)
    other = Group(aside, left if first else right, Alignment.LEFT if first else Alignment.RIGHT, Level.MIDDLE)
    other.across = any(piece.tag in (Tag.CODE, Tag.PARTNER) for piece in aside)
    between = [Box.between(cut, 0, cut + gap, canvas.height)] if side is Side.BETWEEN else []
    return Plan([other, stack] if first else [stack, other], between or bands(canvas, side, room))


def list_plan(groups: list[Group], standards: Standards, has_photo: bool, leftwards: bool) -> Plan:
    """A list under its heading, or beside it on a wide canvas."""
    (main,), canvas, frame = merged(groups, groups), standards.canvas, standards.margins
    main.level = Level.TOP
    if proportions(canvas) <= 1.25:
        side = Side.BOTTOM if canvas.has_controls else Side.TOP
        main.box = text_room(standards, side, 0.3 if has_photo else _LIST_BAND, False)
        return Plan([main], bands(canvas, side, main.box))
    head, rest = (
        frame.but(width=0.36 * frame.width),
        frame.but(x=frame.x + 0.42 * frame.width, width=0.58 * frame.width),
    )
    below = Box.between(0, frame.y + 0.58 * frame.height, head.right, canvas.height)
    if leftwards:
        head, rest, below = (box.but(x=canvas.width - box.right) for box in (head, rest, below))
    listed = [piece for piece in main.pieces if piece.tag in (Tag.LIST, Tag.LEGAL)]
    align = Alignment.RIGHT if leftwards else Alignment.LEFT
    heading = replace(
        main, pieces=[p for p in main.pieces if p not in listed], box=head.but(height=0.5 * frame.height), align=align
    )
    return Plan(
        [group for group in (heading, Group(listed, rest, align, Level.MIDDLE)) if group.pieces], [below] * has_photo
    )
