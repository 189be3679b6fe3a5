"""Finds the requests of a chat message. A network labels its words: what is to change, and into what."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import groupby

import numpy as np

from makeready.language.meaning import Embed
from makeready.language.spans import Span, quotations, words
from makeready.language.tagger import score
from makeready.language.vocabulary import DATA

NETWORK = DATA / "chat.npz"


class Label(StrEnum):
    OTHER = auto()
    """Courtesies, remarks, questions, and words such as "make the"."""
    NEXT = auto()
    """What stands between two requests."""
    BRIEF = auto()
    UNDO = auto()
    UNKNOWN = auto()
    """A change that no operation can make."""
    SIZE = auto()
    PART = auto()
    """What a request is about. Each label below is a change to it."""
    REMOVE = auto()
    LOCK = auto()
    UNLOCK = auto()
    SHOW = auto()
    # New words: for a part, for the headline, for the venue, or besides those that there are.
    WORDS = auto()
    TITLE = auto()
    VENUE = auto()
    ADDED = auto()
    # A new look. GROUND is a background's colour, and the words of ABOVE and BELOW name another part.
    LARGER = auto()
    SMALLER = auto()
    DARKER = auto()
    LIGHTER = auto()
    COLOR = auto()
    GROUND = auto()
    PLACE = auto()
    ABOVE = auto()
    BELOW = auto()
    ALIGN = auto()
    LINES = auto()
    CAPS = auto()
    FAMILY = auto()


_REPLACING = {Label.WORDS, Label.TITLE, Label.VENUE}
_SURE, _SURE_TO_LOSE_WORDS = 0.45, 0.65
NEW_WORDS = (*_REPLACING, Label.ADDED)


@dataclass(frozen=True)
class Phrase:
    label: Label
    words: str
    is_quoted: bool = False
    chance: float = 1.0
    """That the label is right: for any of its words, or for the first if it is OTHER."""
    start: int = 0

    @property
    def is_sure(self) -> bool:
        """A label by which words may be lost must be likelier than the rest."""
        return self.chance > (_SURE_TO_LOSE_WORDS if self.label in (Label.REMOVE, Label.OTHER, *_REPLACING) else _SURE)


@dataclass(frozen=True)
class Request:
    said: str
    phrases: tuple[Phrase, ...]

    def of(self, *labels: Label) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.label in labels]


def read_requests(text: str, embed: Embed) -> Iterator[Request]:
    """The network sees a quotation as one word, so nothing inside one is taken for a request."""
    quoted = [Span(start - 1, end + 1) for start, end in quotations(text)]
    spans = sorted([*quoted, *(span for span in words(text) if not any(map(span.meets, quoted)))])
    scores = score(NETWORK, ['"' if span in quoted else span.of(text) for span in spans], embed)
    # The kinds of new words count as one, so that doubt between them does not cut a name in two.
    kinds = np.array([[one is other or {one, other} <= _REPLACING for one in Label] for other in Label])
    chances, phrases = scores.labels @ kinds, {}
    for kind, group in groupby(range(len(spans)), chances.argmax(axis=1).__getitem__):
        own = list(group)
        span, label = (
            Span(spans[own[0]].start, spans[own[-1]].end),
            list(Label)[(scores.labels[own] * kinds[kind]).sum(0).argmax()],
        )
        chance = chances[own[:1] if label is Label.OTHER else own, kind].max()
        said = span.of(text)[1:-1] if span in quoted else span.of(text)
        phrases[span] = Phrase(label, said, span in quoted, float(chance), span.start)
    for is_joint, request in groupby(phrases, lambda span: phrases[span].label is Label.NEXT):
        if not is_joint and (found := list(request)):
            said = text[found[0].start : found[-1].end].strip(" .!?").removeprefix("and ")
            yield Request(said, tuple(phrases[span] for span in found))
