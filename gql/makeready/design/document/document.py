"""The document: the one truth about a design. With its uploaded files, it is all that is needed to draw it again."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import count
from typing import Annotated, Self

from pydantic import Field, model_validator

from makeready.design.brief import Copy, Omission, Role
from makeready.design.document.colors import Palette, Theme
from makeready.design.document.constraints import FIXED, MAX_CONSTRAINTS, Relation, Strength
from makeready.design.document.nodes import Alignment, AnyNode, Code, Image, Node, Piece, Tag, Text, rebuilt, walk
from makeready.design.formats import Canvas
from makeready.design.pattern import Layout
from makeready.design.value import Value

VERSION = 2


class Document(Value):
    version: int = VERSION
    canvas: Canvas
    family: str = Field(max_length=64)
    seed: int = 0
    theme: Theme = Theme()
    palette: Palette
    icons: tuple[Annotated[str, Field(max_length=64)], ...] = Field(default=(), max_length=16)
    """Icon names, the hero first."""
    language: str | None = None
    keep_case: bool = False
    """Whether the words keep their letter case in a family that would set capitals."""
    quiet: bool = False
    """Whether the subject is grave, so that the artwork must hold back."""

    brief: str = ""
    """What the words are checked against, until the caller changes any of them."""

    nodes: tuple[AnyNode, ...] = ()
    constraints: tuple[Relation, ...] = Field(default=(), max_length=MAX_CONSTRAINTS)
    """The caller's own. Those of the layout are compiled from the nodes."""
    alignment: Alignment | None = None
    """An alignment that the caller asked for, for all the text."""

    pattern: Layout | None = None
    """The layout that the nodes were arranged after, and are arranged after again on another canvas."""
    pinned: bool = False
    """Whether the caller chose the pattern, which is then followed to the letter."""
    plain: bool = False
    """Whether the pattern lends only its order, its alignment and its side for the artwork."""
    yielded: float = Field(default=0.0, ge=0, le=1)
    """The share of its room that the artwork has given up to the words."""
    mends: tuple[Relation, ...] = Field(default=(), max_length=MAX_CONSTRAINTS)
    """Relations that repairs added. They last only as long as the layout that called for them."""

    unshown: tuple[Omission, ...] = ()
    """What was given or asked for that no node holds."""
    refused: tuple[Omission, ...] = ()
    """The edits of the latest revision that could not be made."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        names = Counter([*FIXED, *(node.id for node in walk(self.nodes))])
        if twice := [name for name, uses in names.items() if uses > 1]:
            raise ValueError(f"The id {twice[0]!r} is taken")
        return self

    @cached_property
    def by_id(self) -> dict[str, Node]:
        return {node.id: node for node in walk(self.nodes)}

    @property
    def pieces(self) -> list[Piece]:
        """What the caller gave, shown or not, in reading order. A list is one piece."""
        return [node for node in walk(self.nodes, into_lists=False) if isinstance(node, Piece)]

    @property
    def texts(self) -> list[Text]:
        """Those that are shown, in a list or not."""
        return [node for node in self.by_id.values() if isinstance(node, Text) and node.text and not node.omitted]

    @property
    def photos(self) -> list[Image]:
        """Those outside any list."""
        return [piece for piece in self.pieces if isinstance(piece, Image) and piece.tag is Tag.PHOTO]

    @property
    def lead(self) -> Text | None:
        """The first headline."""
        return next((text for text in self.texts if text.tag is Tag.HEADLINE), None)

    def tagged(self, tag: Tag) -> list[Piece]:
        return [node for node in self.by_id.values() if node.tag is tag and isinstance(node, Piece)]

    def piece(self, node_id: str | None) -> Piece | None:
        node = self.by_id.get(node_id or "")
        return node if isinstance(node, Piece) else None

    def noun(self, node_id: str) -> str:
        return node.noun if (node := self.by_id.get(node_id)) else "removed part"

    def free_id(self, stem: str) -> str:
        return free_id(stem, (*FIXED, *self.by_id))

    def changed(self, change: Callable[[Node], Node | None]) -> Self:
        return self.but(nodes=rebuilt(self.nodes, change))

    def with_node(self, node_id: str, **changes: object) -> Self:
        return self.changed(lambda node: node.but(**changes) if node.id == node_id else node)

    def axes_fixed(self, node_id: str) -> set[int]:
        """The axes along which the caller has said where a node stands."""
        firm = (r for r in self.constraints if r.strength in (Strength.REQUIRED, Strength.STRONG))
        return {relation.axis for relation in firm if relation.subject == node_id and relation.axis is not None}

    def is_held(self, piece: Piece) -> bool:
        """Whether the caller has locked it or tied it down, so that no repair may move it or leave it out."""
        required = (r for r in self.constraints if r.strength is Strength.REQUIRED)
        return bool(piece.lock) or any(piece.id in (relation.subject, relation.target) for relation in required)

    @property
    def wording(self) -> Copy:
        """All the copy by role, shown or not. Several texts of one role are its lines."""
        texts = {role: [t.text for t in self.tagged(Tag(role)) if isinstance(t, Text)] for role in Role}
        return Copy(**{role.value: "\n".join(lines) or None for role, lines in texts.items()})

    @property
    def dropped(self) -> list[Role]:
        """The roles of copy of which nothing is shown."""
        return [role for role in Role if (own := self.tagged(Tag(role))) and all(piece.omitted for piece in own)]

    @property
    def omissions(self) -> list[Omission]:
        """Everything that was given or asked for and is not shown, each with the reason."""
        found = [*self.unshown, *self.refused]
        size = f"{self.canvas.width}×{self.canvas.height}"
        for node in self.by_id.values():
            if isinstance(node, Piece):
                reason = f"There is no room at {size} for the {node.noun} at a size that can be made out."
                found += [Omission(text=text, reason=reason) for text in _left_out(node)]
        return found


def _left_out(piece: Piece) -> list[str]:
    if isinstance(piece, Text):
        return piece.left_out
    if not piece.omitted:
        return []
    if isinstance(piece, Image):
        return [f"The {piece.noun}" + f" ({piece.asset})" * (piece.asset != piece.tag)]
    return [piece.data] if isinstance(piece, Code) else []


def free_id(stem: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return stem if stem not in used else next(name for n in count(2) if (name := f"{stem}-{n}") not in used)
