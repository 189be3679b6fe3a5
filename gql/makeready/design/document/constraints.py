"""Relations between rectangles. The tree compiles to them, and callers add their own."""

from collections.abc import Callable, Container
from enum import StrEnum

from pydantic import Field

from makeready.design.document.nodes import NodeId
from makeready.design.value import Value

MAX_CONSTRAINTS = 120

CANVAS = "canvas"
SAFE = "safe"
MARGINS = "margins"
"""The safe zone, less some room to breathe."""
FIXED = (CANVAS, SAFE, MARGINS)


class RelationKind(StrEnum):
    ALIGN = "align"
    """The subject's edge or centre line lies on the target's."""
    ORDER = "order"
    """The target lies beyond that edge of the subject, at least `value` text sizes away."""
    GAP = "gap"
    """The target lies beyond that edge of the subject, exactly `value` text sizes away."""
    CONTAIN = "contain"
    """The subject lies inside the target, `value` short sides of the canvas from its edges."""
    RATIO = "ratio"
    """The subject's width, height or size is `value` times the target's."""
    ANCHOR = "anchor"
    """The subject's edge or centre line lies `value` of the way across or down the target."""
    PLACE = "place"
    """Along the target's width or height, `value` of the room that the subject leaves lies before the subject."""


class Attribute(StrEnum):
    LEFT = "left"
    CENTER = "center"
    RIGHT = "right"
    TOP = "top"
    MIDDLE = "middle"
    BOTTOM = "bottom"
    WIDTH = "width"
    HEIGHT = "height"
    SIZE = "size"


ACROSS = (Attribute.LEFT, Attribute.CENTER, Attribute.RIGHT)
DOWN = (Attribute.TOP, Attribute.MIDDLE, Attribute.BOTTOM)
_SIDES = (Attribute.LEFT, Attribute.RIGHT, Attribute.TOP, Attribute.BOTTOM)
_ATTRIBUTES = {
    RelationKind.ALIGN: (*ACROSS, *DOWN),
    RelationKind.ANCHOR: (*ACROSS, *DOWN),
    RelationKind.ORDER: _SIDES,
    RelationKind.GAP: _SIDES,
    RelationKind.RATIO: (Attribute.WIDTH, Attribute.HEIGHT, Attribute.SIZE),
    RelationKind.PLACE: (Attribute.WIDTH, Attribute.HEIGHT),
}
_FIXED_NOUNS = {CANVAS: "canvas", SAFE: "safe zone", MARGINS: "margins"}
_LINES: dict[Attribute | None, str] = {Attribute.CENTER: "centre", **{side: f"{side} edge" for side in _SIDES}}
_BEYOND: dict[Attribute | None, str] = dict(zip(_SIDES, ("left of", "right of", "above", "below"), strict=True))


class Strength(StrEnum):
    REQUIRED = "required"
    STRONG = "strong"
    MEDIUM = "medium"
    WEAK = "weak"


class Relation(Value):
    """A "text size" is the mean of the two nodes' sizes. Only `contain` needs no attribute."""

    kind: RelationKind
    subject: NodeId
    target: NodeId
    attribute: Attribute | None = None
    value: float = Field(default=0.0, ge=-100, le=100)
    strength: Strength = Strength.STRONG

    def __str__(self) -> str:
        """As a caller spelt it, for a fault in the spelling."""
        return f"{self.kind}({self.subject}, {self.target}{f', {self.attribute}' if self.attribute else ''})"

    def worded(self, noun: Callable[[str], str]) -> str:
        """What it asks for, as a clause. `noun` gives what people call a node."""
        subject, target = (f"the {_FIXED_NOUNS.get(name) or noun(name)}" for name in (self.subject, self.target))
        line = _LINES.get(self.attribute) or self.attribute
        way = "across" if self.attribute in (*ACROSS, Attribute.WIDTH) else "down"
        apart = f"{self.value:g} text sizes {_BEYOND.get(self.attribute)} {subject}"
        return {
            RelationKind.ALIGN: f"{subject} and {target} share their {line}",
            RelationKind.ORDER: f"{target} is at least {apart}",
            RelationKind.GAP: f"{target} is {apart}",
            RelationKind.CONTAIN: f"{subject} is inside {target}",
            RelationKind.RATIO: f"{subject} has {self.value:g} times the {line} of {target}",
            RelationKind.ANCHOR: f"{subject} has its {line} {self.value:.0%} of the way {way} {target}",
            RelationKind.PLACE: f"{subject} is {self.value:.0%} of the way {way} {target}",
        }[self.kind]

    @property
    def axis(self) -> int | None:
        """0 if it fixes where its subject stands across the canvas, and 1 if down it."""
        positions = self.kind in (RelationKind.ANCHOR, RelationKind.PLACE, RelationKind.ALIGN)
        if not positions or (self.kind is RelationKind.ALIGN and self.target not in FIXED):
            return None
        return 0 if self.attribute in (*ACROSS, Attribute.WIDTH) else 1

    def fault(self, ids: Container[str]) -> str | None:
        """What keeps it from being solved among nodes with these ids."""
        for name in (self.subject, self.target):
            if name not in FIXED and name not in ids:
                return f"names {name!r}, which the design does not place"
        if self.subject == self.target:
            return "ties a node to itself"
        if self.subject in FIXED and self.target in FIXED:
            return "places nothing that can move"
        if (allowed := _ATTRIBUTES.get(self.kind)) and self.attribute not in allowed:
            return f"needs one of the attributes {', '.join(allowed)}"
        if self.kind is RelationKind.RATIO and self.value <= 0:
            return f"needs a value above 0, not {self.value:g}"
        return None
