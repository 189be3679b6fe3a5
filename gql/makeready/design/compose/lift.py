"""Reads a pattern's boxes, however untidy, as columns of slots and places for pictures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from makeready.design.brief import Role
from makeready.design.document.nodes import Alignment, Level, Tag
from makeready.design.geometry import Box, hull
from makeready.design.pattern import Layout

WHOLE = Box(x=0, y=0, width=1, height=1)

_TAGS = {
    **{role.value: Tag(role) for role in Role},
    "logo": Tag.LOGO,
    "list": Tag.LIST,
    "item": Tag.LIST,
    "partner": Tag.PARTNER,
    "code": Tag.CODE,
    "qr": Tag.CODE,
    "image": Tag.PHOTO,
    "graphic": Tag.ART,
}
_AS_ONE = (Tag.LIST, Tag.PARTNER)
"""Their boxes together are the room for all the items, or all the partners."""
_APART, _APART_EXACTLY = 0.16, 0.06
"""A gap of this share of the canvas's extent parts two groups."""
_FLUSH = 0.03
_MIRRORED = {Alignment.LEFT: Alignment.RIGHT, Alignment.RIGHT: Alignment.LEFT}


@dataclass(frozen=True)
class Slot:
    tag: Tag
    box: Box


@dataclass(frozen=True)
class Column:
    """Slots that stand close together, from top to bottom."""

    slots: tuple[Slot, ...]
    align: Alignment

    @property
    def box(self) -> Box:
        return hull(slot.box for slot in self.slots)

    @property
    def level(self) -> Level:
        middle = self.box.center[1]
        return Level.TOP if middle < 0.4 else Level.BOTTOM if middle > 0.6 else Level.MIDDLE


@dataclass(frozen=True)
class Lifted:
    """Every box is in shares of the pattern's canvas."""

    aspect: float
    columns: tuple[Column, ...]
    """In reading order."""
    images: tuple[Box, ...]
    graphics: tuple[Box, ...]
    """Both from the largest down."""

    @property
    def slots(self) -> list[Slot]:
        return [slot for column in self.columns for slot in column.slots]

    @property
    def main(self) -> Column:
        """The one with the largest headline."""
        return max(self.columns, key=lambda c: max(s.box.area * (s.tag is Tag.HEADLINE) for s in c.slots))

    def has(self, tag: Tag) -> bool:
        return any(slot.tag is tag for slot in self.slots)

    def clear(self, boxes: Iterable[Box]) -> list[Box]:
        """Those of the boxes that no text stands on, and that are large enough for a picture."""
        found: list[Box] = []
        for box in boxes:
            is_free = all(box.clipped(slot.box).area < 0.12 * slot.box.area for slot in self.slots)
            if is_free and box.area >= 0.02 and all(box.clipped(other).area < 0.1 * box.area for other in found):
                found.append(box)
        return found

    def mirrored(self) -> "Lifted":
        def turned(column: Column) -> Column:
            slots = tuple(Slot(slot.tag, _flipped(slot.box)) for slot in column.slots)
            return Column(slots, _MIRRORED.get(column.align, column.align))

        images, graphics = (tuple(map(_flipped, boxes)) for boxes in (self.images, self.graphics))
        return replace(self, columns=tuple(map(turned, self.columns)), images=images, graphics=graphics)


def _flipped(box: Box) -> Box:
    return box.but(x=1 - box.right)


def slots_of(layout: Layout) -> list[Slot]:
    """None for an app's screen, most of whose boxes are for things that a design lacks."""
    slots, foreign = [], 0
    for element in layout.elements:
        box = Box(
            x=element.x / layout.width,
            y=element.y / layout.height,
            width=element.width / layout.width,
            height=element.height / layout.height,
        ).clipped(WHOLE)
        if (tag := _TAGS.get(element.role.strip().lower())) is None:
            foreign += 1
        elif box.area > 0:
            slots.append(Slot(tag, box))
    return [] if foreign > max(3, len(layout.elements) / 2) else slots


@lru_cache(maxsize=512)  # Each design weighs all the starters and a workspace's best, in turn.
def lift(layout: Layout, exactly: bool = False) -> Lifted | None:
    """A layout with no headline lends nothing. `exactly` keeps apart all that its designer did not line up."""
    found, aspect = slots_of(layout), layout.width / layout.height
    if not any(slot.tag is Tag.HEADLINE for slot in found):
        return None
    if not exactly and any(slot.tag is Tag.PARTNER for slot in found):
        found = [Slot(Tag.PARTNER, slot.box) if slot.tag is Tag.CODE else slot for slot in found]
    slots = [slot for slot in found if slot.tag not in (*_AS_ONE, Tag.PHOTO, Tag.ART)]
    slots += [Slot(tag, hull(own)) for tag in _AS_ONE if (own := [slot.box for slot in found if slot.tag is tag])]
    pictures = [slot.box for slot in found if slot.tag in (Tag.PHOTO, Tag.ART)]
    runs = _untangled(_runs(slots, aspect, exactly, pictures), exactly)
    runs.sort(key=lambda run: (round(run[0].box.y, 1), run[0].box.x))
    images, graphics = (
        tuple(sorted((slot.box for slot in found if slot.tag is tag), key=lambda box: -box.area))
        for tag in (Tag.PHOTO, Tag.ART)
    )
    return Lifted(aspect, tuple(Column(tuple(run), _alignment(run, slots)) for run in runs), images, graphics)


def _runs(slots: Sequence[Slot], aspect: float, exactly: bool, pictures: Sequence[Box]) -> list[list[Slot]]:
    def follows(slot: Slot, run: Sequence[Slot]) -> bool:
        box, last, whole = slot.box, run[-1].box, hull(own.box for own in run)
        gap = (box.y - last.bottom) / min(aspect, 4) ** 0.5
        is_below = box.y - last.bottom > -0.5 * min(box.height, last.height)
        # A list or a row of logos that runs on under a picture cannot share a column with the text beside it.
        is_beside = (picture for picture in pictures if picture.overlap(whole) <= 0 and picture.overlap(box) <= 0)
        if slot.tag in _AS_ONE and any(picture.overlap(hull((whole, box))) > 0 for picture in is_beside):
            return False
        if exactly:
            return is_below and gap < _APART_EXACTLY and min(_spreads([*run, slot]).values()) < _FLUSH
        return is_below and gap < _APART and min(box.right, whole.right) > max(box.x, whole.x)

    runs: list[list[Slot]] = []
    for slot in sorted(slots, key=lambda slot: (slot.box.center[1], slot.box.x)):
        if above := [run for run in runs if follows(slot, run)]:
            max(above, key=lambda run: run[-1].box.bottom).append(slot)
        else:
            runs.append([slot])
    return runs


def _untangled(runs: list[list[Slot]], exactly: bool) -> list[list[Slot]]:
    """Two columns cannot share room. They become one, or else each of their slots stands alone."""
    for one, other in combinations(runs, 2):
        tangled = hull(slot.box for slot in one).overlap(hull(slot.box for slot in other)) > 0
        if tangled and (len(one + other) > 2 or not exactly):
            both = sorted(one + other, key=lambda slot: slot.box.center[1])
            rest = [run for run in runs if run is not one and run is not other]
            return _untangled(rest + ([[slot] for slot in both] if exactly else [both]), exactly)
    return runs


def _spreads(slots: Sequence[Slot]) -> dict[Alignment, float]:
    edges = {align: [slot.box.at(align.share, 0)[0] for slot in slots] for align in Alignment}
    return {align: max(values) - min(values) for align, values in edges.items()}


def _alignment(run: Sequence[Slot], everything: Sequence[Slot]) -> Alignment:
    for slots in (run, everything):
        spread = _spreads(slots)
        best, second, worst = sorted(spread, key=spread.__getitem__)
        is_clear = spread[best] + 0.008 < spread[second] and spread[worst] > 0.02
        if is_clear and spread[best] < (0.08 if slots is run else _FLUSH):
            return best
    # The boxes share no edge, or share them all: go by where they stand.
    box = hull(slot.box for slot in run)
    if abs(box.center[0] - 0.5) < 0.06:
        return Alignment.CENTER
    return Alignment.RIGHT if box.center[0] > 0.5 and box.right > 0.85 else Alignment.LEFT
