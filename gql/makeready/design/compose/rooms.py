"""Shares a canvas between the words and the pictures. Boxes here are in pixels."""

import math
from collections.abc import Sequence
from itertools import product

from makeready.design.compose.lift import Lifted
from makeready.design.document.nodes import Alignment, Image, Level
from makeready.design.formats import Canvas, Shape
from makeready.design.geometry import Box, clamp, hull
from makeready.design.layout.photos import hidden_share, spread
from makeready.design.media import Picture
from makeready.design.style.family import Side
from makeready.design.style.standards import Standards

USUAL_SHARE = 0.42
"""Of the canvas's width or height, for the artwork."""
SIDEWAYS = (Side.LEFT, Side.RIGHT, Side.SIDES, Side.BETWEEN)

_LEAST_ROOM, _LEAST_FLAT_ROOM = 0.5, 0.8
"""Of the margins, for the words, however much the artwork asks for."""
_LEAST_PHOTO_SHARE, _PHOTO_SHARE, _MOST_PHOTO_SHARE = 0.32, 0.46, 0.56
_DEEPER = ((0.53, 0.06), (0.59, 0.16))
"""Larger shares for a photo, each with how much of the subject must come into view to be worth the smaller type."""
_LIFTS = ((0.0, 0.0), (1.0, 0.12), (1.8, 0.2))
"""The same for ending it above the canvas's foot, by so many times the margin at the head."""
_FACE_WEIGHT = 3.0
_BESIDE = {Alignment.LEFT: Side.RIGHT, Alignment.CENTER: Side.SIDES, Alignment.RIGHT: Side.LEFT}


def proportions(canvas: Canvas) -> float:
    """The aspect that text must fit. On a wide canvas the safe zone can be far flatter than the canvas."""
    aspect = canvas.width / canvas.height
    return clamp(canvas.safe.width / canvas.safe.height, aspect, 5) if canvas.shape is Shape.WIDE else aspect


def open_side(lifted: Lifted) -> tuple[Side, float]:
    """The side on which a pattern leaves most room, and the share of the canvas that it lends the artwork there."""
    main, aspect = lifted.main.box, lifted.aspect
    beside = [column.box for column in lifted.columns if column.box.y < main.bottom and column.box.bottom > main.y]
    block, gap = hull(beside), max(-main.overlap(box) for box in beside)
    left, right, top, bottom = block.x, 1 - block.right, block.y, 1 - block.bottom
    # A long side counts for more.
    across, down = abs(left - right) * aspect**0.5, abs(top - bottom) / aspect**0.5
    if gap > max(0.2, left, right) and aspect > 2:
        side, room = Side.BETWEEN, gap
    elif max(across, down) < 0.16 or (aspect > 5 and abs(left - right) < 0.08):
        side, room = (Side.SIDES, left + right) if aspect > 1.25 else (Side.ENDS, top + bottom)
    elif across > down:
        side, room = (Side.LEFT, left) if left > right else (Side.RIGHT, right)
    else:
        side, room = (Side.TOP, top) if top > bottom else (Side.BOTTOM, bottom)
    return side, clamp(room, 0.38, 0.48)


def side_on(canvas: Canvas, side: Side, align: Alignment, level: Level) -> Side:
    """That side, or else one where a canvas of this shape has room."""
    aspect, is_sideways = proportions(canvas), side in SIDEWAYS
    if aspect > 1.25:
        stays = is_sideways and (side is not Side.BETWEEN or aspect > 2.6)
        return side if stays or (aspect <= 1.6 and side in (Side.TOP, Side.BOTTOM)) else _BESIDE[align]
    if canvas.has_controls:
        # Only a picture can fill the foot, and a second one above the text would take half of the text's room.
        return Side.BOTTOM
    if is_sideways and (aspect < 0.85 or side in (Side.SIDES, Side.BETWEEN)):
        if side is Side.SIDES and level is Level.MIDDLE:
            return Side.ENDS
        return Side.TOP if level is Level.BOTTOM else Side.BOTTOM
    return side


def one_side(side: Side) -> Side:
    """For a photo, or for artwork that cannot be shared between two."""
    if side is Side.ENDS:
        return Side.TOP
    return Side.RIGHT if side in (Side.SIDES, Side.BETWEEN) else side


def photo_room(canvas: Canvas, side: Side, photo: Picture, subject: Box | None) -> tuple[Side, float]:
    """The side and the share of the canvas in which the photo is cropped least, with its subject whole."""
    aspect, (wide, tall) = canvas.width / canvas.height, (subject.width, subject.height) if subject else (0.65, 0.65)
    narrowest, flattest = photo.aspect * max(wide, 0.01), photo.aspect / max(tall, 0.01)
    other = Side.TOP if side in SIDEWAYS else Side.RIGHT

    def share_on(own: Side) -> tuple[float, float]:
        """The best share, and how far the band's shape then is from any that holds the subject."""
        per_share = art_length(canvas, own, 1) / (canvas.height if own in SIDEWAYS else canvas.width)
        low, high = (narrowest, flattest) if own in SIDEWAYS else (1 / flattest, 1 / narrowest)
        wanted = clamp(_PHOTO_SHARE, 1.01 * low / per_share, high / per_share / 1.01)
        share = clamp(wanted, _LEAST_PHOTO_SHARE * (1 if aspect < 3 else 0.3), _MOST_PHOTO_SHARE)
        return share, abs(math.log(share / wanted))

    best = other if canvas.shape is Shape.SQUARE and share_on(other)[1] < share_on(side)[1] else side
    return best, share_on(best)[0]


def clearest_band(standards: Standards, image: Image, photo: Picture, share: float) -> tuple[float, Box]:
    """The share and the box, under the text, in which a platform's controls hide least of the photo's subject."""
    canvas, weight = standards.canvas, _FACE_WEIGHT if photo.faces else 1.0
    options = []
    for (depth, text_loss), (lift, photo_loss) in product(((share, 0.0), *_DEEPER), _LIFTS):
        top = text_room(standards, Side.BOTTOM, depth, True).bottom
        band = Box.between(0, top, canvas.width, canvas.height - lift * canvas.safe.y)
        hidden = hidden_share(spread(image, photo, band, (), standards), canvas)
        options.append((weight * hidden + text_loss + photo_loss, depth, band))
    return min(options, key=lambda option: option[0])[1:]


def art_length(canvas: Canvas, side: Side, share: float) -> float:
    """How far the artwork's room reaches in from the canvas's edge, or from its edges together."""
    along, other = (canvas.width, canvas.height) if side in SIDEWAYS else (canvas.height, canvas.width)
    if canvas.shape is Shape.STRIP and side in SIDEWAYS:
        return share * max(min(0.62 * along, 5.2 * other), 0.3 * along)
    return share * along


def text_room(standards: Standards, side: Side, share: float, is_full: bool) -> Box:
    """`is_full` is for three texts or more."""
    frame, canvas = standards.margins, standards.canvas
    length, least = art_length(canvas, side, share), max(min(_LEAST_ROOM, 0.98 - share), 1 - 1.15 * share)
    if is_full and 3 * frame.height < frame.width < 0.7 * canvas.width:
        # A flat safe zone has no height for a second line of headline, and the artwork has room outside it.
        least = max(least, _LEAST_FLAT_ROOM)
    left, top, right, bottom = frame.x, frame.y, frame.right, frame.bottom
    match side:
        case Side.LEFT:
            left = max(left, min(length, right - least * frame.width))
        case Side.RIGHT:
            right = min(right, max(canvas.width - length, left + least * frame.width))
        case Side.TOP:
            top = max(top, min(length, bottom - least * frame.height))
        case Side.BOTTOM:
            bottom = min(bottom, max(canvas.height - length, top + least * frame.height))
        case Side.SIDES:
            inset = clamp(0.52 * length - (canvas.width - frame.width) / 2, 0, (1 - least) / 2 * frame.width)
            left, right = left + inset, right - inset
        case Side.ENDS:
            edge, most = 0.54 * length, (1 - least) / 2 * frame.height
            top, bottom = clamp(edge, top, top + most), clamp(canvas.height - edge, bottom - most, bottom)
    return Box.between(left, top, right, bottom)


def bands(canvas: Canvas, side: Side, room: Box) -> list[Box]:
    """What lies beyond the text's room on that side, out to the canvas's edges."""
    width, height = canvas.width, canvas.height
    left, right = Box.between(0, 0, room.x, height), Box.between(room.right, 0, width, height)
    top, bottom = Box.between(0, 0, width, room.y), Box.between(0, room.bottom, width, height)
    single = {Side.LEFT: [left], Side.RIGHT: [right], Side.TOP: [top], Side.BOTTOM: [bottom]}
    return {**single, Side.SIDES: [left, right], Side.ENDS: [top, bottom]}.get(side, [])


def in_pixels(box: Box, canvas: Canvas) -> Box:
    width, height = canvas.width, canvas.height
    return Box(x=box.x * width, y=box.y * height, width=box.width * width, height=box.height * height)


def in_shares(box: Box, canvas: Canvas) -> Box:
    sides = zip((box.x, box.y, box.width, box.height), (canvas.width, canvas.height) * 2, strict=True)
    x, y, width, height = (round(length / side, 5) for length, side in sides)
    return Box(x=x, y=y, width=width, height=height)


def moved_into(frame: Box, boxes: Sequence[Box]) -> list[Box]:
    """All moved and squeezed alike, by as little as brings them inside."""
    if not boxes:
        return []
    whole = hull(boxes)
    width, height = min(whole.width, frame.width), min(whole.height, frame.height)
    x, y = clamp(whole.x, frame.x, frame.right - width), clamp(whole.y, frame.y, frame.bottom - height)
    across, down = width / max(whole.width, 1e-6), height / max(whole.height, 1e-6)
    return [
        Box(
            x=x + (b.x - whole.x) * across, y=y + (b.y - whole.y) * down, width=b.width * across, height=b.height * down
        )
        for b in boxes
    ]
