"""Lays a photo in its box, round its subject."""

from collections.abc import Collection
from dataclasses import dataclass

from makeready.design.document.nodes import Image, Tag
from makeready.design.formats import Canvas
from makeready.design.geometry import Box, clamp, open_rectangles
from makeready.design.media import Picture
from makeready.design.style.standards import Standards

SUBJECT_SHARE = 0.25
"""How long a lone photo's subject is at least, as a share of the canvas's short side."""
_ZOOMS, _ZOOM_COST = (1.0, 1.12, 1.25, 1.4, 1.6), 0.2
"""A closer crop can move a subject from under the controls. It has to uncover so much for each unit of zoom."""


@dataclass(frozen=True)
class Spread:
    seen: Box
    """The part of the canvas that the photo covers."""
    whole: Box
    """Where all of it would lie."""
    subject: Box | None
    enlarged: float
    """How many of the canvas's pixels one of its own takes."""
    is_inset: bool
    """Whether it stands on the artwork, and does not fill its box."""


def subject_of(image: Image, photo: Picture) -> Box | None:
    """In shares of the photo."""
    return image.crop or (photo.subject and Box(**dict(zip(Box.model_fields, photo.subject, strict=True))))


def is_cutout(image: Image, photo: Picture) -> bool:
    return not photo.opaque and image.tag is Tag.PHOTO


def hidden_share(own: Spread, canvas: Canvas) -> float:
    """How much of the subject is cropped off, or lies under a platform's controls."""
    if not (own.subject and own.subject.area):
        return 0.0
    return 1 - own.subject.clipped(own.seen).clipped(canvas.clear).area / own.subject.area


def spread(image: Image, photo: Picture, box: Box, marks: Collection[Box], standards: Standards) -> Spread:
    """It covers its box with the subject where no text is. An inset shows the whole subject, and stays sharp."""
    canvas = standards.canvas
    options = {
        zoom: _spread(image, photo, box, marks, standards, zoom)
        for zoom in _ZOOMS[: None if canvas.has_controls else 1]
    }
    return options[min(options, key=lambda zoom: hidden_share(options[zoom], canvas) + _ZOOM_COST * zoom)]


def _spread(
    image: Image, photo: Picture, box: Box, marks: Collection[Box], standards: Standards, zoom: float
) -> Spread:
    box, subject = box.clipped(standards.canvas.frame), subject_of(image, photo)
    must = subject or Box(x=photo.focus[0], y=photo.focus[1], width=0, height=0)
    wide, tall = max(must.width, 0.01) * photo.width, max(must.height, 0.01) * photo.height
    on_it = [mark.padded(0.5 * standards.text_size) for mark in marks if mark.overlap(box) > 0]

    def holding(room: Box) -> float:
        return min(room.width / wide, room.height / tall)

    def covering(room: Box) -> float:
        fills = max(room.width / photo.width, room.height / photo.height)
        least = 1.04 * SUBJECT_SHARE * standards.canvas.frame.short / max(wide, tall) if subject else 0
        closer = min(holding(calm), holding(room) if image.crop else max(least, zoom * fills), standards.most_enlarged)
        return max(fills, closer)

    calm = max(open_rectangles(box, on_it), key=lambda room: min(holding(room), room.short), default=box)
    scale, is_inset = covering(box), image.inset or is_cutout(image, photo)
    if is_inset:
        gap = 0 if image.tag is Tag.ITEM_PHOTO else min(0.045 * standards.extent, 0.08 * calm.short)
        box = calm = calm.padded(-gap)
        scale = min(holding(box) if is_cutout(image, photo) or subject else 1e9, standards.most_enlarged)
        scale = scale if is_cutout(image, photo) else min(scale, covering(box))
    width, height = max(photo.width * scale, 0.01), max(photo.height * scale, 0.01)
    # A face looks best a little above the middle.
    in_view = calm.clipped(standards.canvas.clear)
    aim = (in_view if in_view.area else calm).at(0.5, 0.42 if photo.faces and not image.crop else 0.5)
    x = _start(aim[0], must.x, must.width, width, box.x, box.width, is_cutout(image, photo))
    y = _start(aim[1], must.y, must.height, height, box.y, box.height, is_cutout(image, photo))
    if (
        is_cutout(image, photo)
        and must.bottom > 0.995
        and standards.canvas.height - box.bottom < 0.06 * standards.extent
    ):
        # What its own frame cuts off stands on the canvas's edge.
        y = standards.canvas.height - height
    whole = Box(x=x, y=y, width=width, height=height)
    shown = subject and Box.between(*whole.at(subject.x, subject.y), *whole.at(subject.right, subject.bottom))
    return Spread(shown if shown and is_cutout(image, photo) else whole.clipped(box), whole, shown, scale, is_inset)


def _start(aim: float, offset: float, share: float, length: float, edge: float, room: float, is_loose: bool) -> float:
    """Along one axis: with the subject at the aim, as far as it stays inside and the room stays covered."""
    if length <= room and not is_loose:
        return edge + (room - length) / 2
    start = aim - (offset + share / 2) * length
    if share * length <= room:
        start = clamp(start, edge - offset * length, edge + room - (offset + share) * length)
    return start if is_loose else clamp(start, edge + room - length, edge)
