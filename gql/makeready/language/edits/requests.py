"""Finds the requests of a chat message. A network labels its words: what is to change, and into what."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import groupby

import numpy as np

from makeready.language.meaning import Embed
from makeready.language.spans import Span, quotations, words
from makeready.language.tagger import score
from makeready.language.vocabulary import DATA, expression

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


NEW_WORDS = (Label.WORDS, Label.TITLE, Label.VENUE, Label.ADDED)


@dataclass(frozen=True)
class Phrase:
    label: Label
    words: str
    is_quoted: bool = False
    chance: float = 1.0
    """That the label is right."""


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
    # The likeliest label for each stretch as a whole, so that one doubtful word does not cut a phrase in two.
    is_new = (scores.starts[1:] > 0.5) | ((scores.labels[1:] * scores.labels[:-1]).sum(axis=1) < 0.1)
    stretches = np.split(np.arange(len(spans)), np.flatnonzero(is_new) + 1)
    labelled = [(list(Label)[int(scores.labels[own].sum(axis=0).argmax())], own) for own in stretches]
    if labelled[1:] and labelled[-2][0] in NEW_WORDS and labelled[-1][0] is Label.OTHER:
        # New words run on through an "and" or an "or" that starts no other request.
        last = spans[labelled[-2][1][-1]]
        if last not in quoted and (
            more := expression(r",? (?:and|or|&) (?!thank|then|that)[^.!?]*\w").match(text, last.end)
        ):
            labelled.pop()
            spans[labelled[-1][1][-1]] = Span(last.start, more.end())
    for is_joint, group in groupby(labelled, lambda stretch: stretch[0] is Label.NEXT):
        found = [(label, own, Span(spans[own[0]].start, spans[own[-1]].end)) for label, own in group]
        phrases = (
            Phrase(
                label,
                span.of(text)[1:-1] if span in quoted else span.of(text),
                span in quoted,
                float(scores.labels[own, list(Label).index(label)].mean()),
            )
            for label, own, span in found
        )
        if not is_joint:
            yield Request(text[found[0][2].start : found[-1][2].end].strip(" .!?").removeprefix("and "), tuple(phrases))
