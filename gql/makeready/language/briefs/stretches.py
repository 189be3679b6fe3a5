"""Cuts a brief into stretches, each copy with a role or instruction. Where the tagger is in doubt, it is copy."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby, pairwise

import numpy as np
import regex

from makeready.design.brief import Role
from makeready.language.facts import Kind, facts
from makeready.language.meaning import Embed
from makeready.language.spans import Span, clauses, is_word, quotations, words
from makeready.language.tagger import Scores, score
from makeready.language.vocabulary import DATA, expression, is_one_of

NETWORK = DATA / "briefs.npz"


class Label(StrEnum):
    REQUEST = "request"
    """Asking, the format, and chat."""
    LOOK = "look"
    ABOUT = "about"
    """What the design is for, told to us and not to its readers."""
    PICTURE = "picture"
    NAME = "name"
    HEADLINE = "headline"
    SUBHEAD = "subhead"
    OFFER = "offer"
    DETAILS = "details"
    CTA = "cta"
    LEGAL = "legal"
    ITEM = "item"
    SECTION = "section"

    @property
    def is_copy(self) -> bool:
        return self not in (Label.REQUEST, Label.LOOK, Label.ABOUT, Label.PICTURE)


_LABELS = list(Label)
_IS_COPY = np.array([label.is_copy for label in _LABELS])
_BENEFIT_OF_DOUBT, _BENEFIT_OF_HEADLINE = 1.5, 20
"""How many times likelier words must be instruction than copy, to stay off the design."""
_RELUCTANCE = 3
"""To change between copy and instruction where no new stretch is likely."""
_NEW_AFTER_MARK, _NEW_BY_HEADLINE, _NEW_MID_CLAUSE = 0.9, 0.8, 0.97
"""How sure the tagger must be to start a stretch. To cut a phrase in two is worse than to join two."""
_SET_APART, _SURE_ROLE = (Label.OFFER, Label.CTA, Label.LEGAL), 0.6
"""A badge, a button or small print is wrong for a plain fact, whereas the details suit any."""
_SURE_WISH = 0.95
_NAMED = {
    Role.HEADLINE: Label.HEADLINE,
    Role.SUBHEAD: Label.SUBHEAD,
    Role.EYEBROW: Label.NAME,
    Role.CTA: Label.CTA,
    Role.LEGAL: Label.LEGAL,
}
_ANY_ROLE = "|".join(f"(?P<{role}><{role}_label>)" for role in _NAMED)
_LINKING = r"(?:\W{1,3}(?:text|is|be|of|should|must|to|reads?|reading|says?|saying|that|like|labell?ed))*"
_WITHHOLDING = r"(?:<denying>|<avoiding>)(?: \w+)? <telling>(?: \w+){0,3}:? $"
_EDGE = regex.compile(r"[\s\p{Pd}.,;:|•*·>、。，،\"“”«»]+")

Mark = tuple[Label, str]
"""Some words of the brief, and what a language model took them for."""


@dataclass(frozen=True)
class Stretch:
    span: Span
    label: Label
    chances: tuple[tuple[Span, float], ...] = ()
    """For each of its words, that it is copy."""
    dictated: bool = False
    """Quoted, or given after a label such as "Headline:"."""
    role: Role | None = None
    """Where the brief itself says that it goes."""
    heading: float = 0.0
    """The chance that it is the headline."""


class _Tagging:
    """For each word, whether it is printed and whether it opens a stretch. Rules correct what the tagger found."""

    def __init__(self, text: str, spans: list[Span], scores: Scores) -> None:
        self.text, self.spans, self.labels, self.starts = text, spans, scores.labels.copy(), scores.starts.copy()
        self.chances = self.labels[:, _IS_COPY].sum(axis=1)
        said = [span.of(text) for span in spans]
        self.starts[1:] *= [
            not (word.islower() and is_one_of(word, "denying") and is_word(after)) for word, after in pairwise(said)
        ]
        # A subject that is taken for part of the request is lost to the icons and the tone.
        self.labels[:, _LABELS.index(Label.ABOUT)] *= 8
        # A design needs some words, so the doubt grows until it has them.
        tries = (self._likeliest(_BENEFIT_OF_DOUBT * 4**power) for power in range(9))
        self.printed = next(filter(any, tries), [False] * len(spans))
        self.dictated: dict[int, Role | None] = {}

    def within(self, span: Span) -> list[int]:
        first = bisect_right(self.spans, span.start, key=lambda word: word.end)
        return list(range(first, bisect_left(self.spans, span.end, key=lambda word: word.start)))

    def _bound(self, places: list[int]) -> None:
        if places:
            self.starts[places] = 0
            self.starts[places[0]] = self.starts[places[-1] + 1 : places[-1] + 2] = 1

    def _likeliest(self, benefit: float) -> list[bool]:
        """By Viterbi's algorithm: a change between copy and instruction is as likely as a new stretch is there."""
        copy = self.chances.clip(1e-4, 1 - 1e-4)
        # A short headline must not sink among the instructions round it.
        benefits = benefit * _BENEFIT_OF_HEADLINE ** self.labels[:, _LABELS.index(Label.HEADLINE)]
        gains, changes = np.log([1 - copy, copy * benefits]).T, _RELUCTANCE * np.log(self.starts.clip(0.02))
        totals, came_from = gains[0], []
        for gain, change in zip(gains[1:], changes[1:], strict=True):
            came_from.append(np.where(totals >= totals[::-1] + change, (0, 1), (1, 0)))
            totals = np.maximum(totals, totals[::-1] + change) + gain
        states = [int(totals.argmax())]
        for earlier in reversed(came_from):
            states.append(earlier[states[-1]])
        return [bool(state) for state in reversed(states)]

    def is_wish(self, places: list[int]) -> bool:
        return bool(self.labels[places, _LABELS.index(Label.LOOK)].min() > _SURE_WISH)

    def set(self, places: list[int], printed: bool) -> None:
        """Makes one stretch of these words."""
        self._bound(places)
        for place in places:
            self.printed[place] = printed

    def mark(self, span: Span, label: Label) -> None:
        self.set(places := self.within(span), label.is_copy)
        self.labels[places] = np.eye(len(_LABELS))[_LABELS.index(label)]

    def dictate(self, span: Span, role: Role | None) -> None:
        if places := self.within(span):
            self.set(places, True)
            self.dictated[places[0]] = role

    def opens(self, place: int) -> bool:
        word, before = (self.spans[one].of(self.text) for one in (place, place - 1))
        if self.printed[place] != self.printed[place - 1] or place in self.dictated:
            return True
        if not self.printed[place]:
            return bool(self.labels[place, ~_IS_COPY].argmax() != self.labels[place - 1, ~_IS_COPY].argmax())
        if self.starts[place] and "\n" in (word, before):
            return True
        heading = self.labels[place - 1 : place + 1, _LABELS.index(Label.HEADLINE)] > 0.5
        needed = _NEW_MID_CLAUSE if is_word(before) and is_word(word) else _NEW_AFTER_MARK
        # A preposition or an article never ends a fact.
        hangs = before.islower() and is_one_of(before, "minor")
        return bool(self.starts[place] > (_NEW_BY_HEADLINE if heading[0] != heading[1] else needed)) and not hangs

    def _stretch(self, places: list[int]) -> Iterator[Stretch]:
        first, said = places[0], {place: self.spans[place].of(self.text) for place in places}
        inner = [place for place in places if first in self.dictated or not _EDGE.fullmatch(said[place])]
        if not inner:
            return
        span, role = Span(self.spans[inner[0]].start, self.spans[inner[-1]].end), self.dictated.get(first)
        votes = self.labels[inner].mean(axis=0)
        label = _NAMED[role] if role else _LABELS[int(np.where(self.printed[first] == _IS_COPY, votes, -1).argmax())]
        needed = _SURE_WISH if label is Label.OFFER and not regex.search(r"\d", span.of(self.text)) else _SURE_ROLE
        if not role and label in _SET_APART and votes.max() < needed:
            label = Label.DETAILS
        if first not in self.dictated and regex.fullmatch(r"\d{3,4} ?[x×] ?\d{2,4} ?(?:px)?", span.of(self.text)):
            label = Label.REQUEST
        chances = tuple((self.spans[one], float(self.chances[one])) for one in inner if is_word(said[one]))
        yield Stretch(span, label, chances, first in self.dictated, role, votes[_LABELS.index(Label.HEADLINE)])

    def stretches(self) -> Iterator[Stretch]:
        numbers = np.cumsum([place > 0 and self.opens(place) for place in range(len(self.spans))])
        for _, places in groupby(range(len(self.spans)), numbers.__getitem__):
            yield from self._stretch(list(places))


def _named_role(text: str, span: Span) -> Role | None:
    before, after = text[max(0, span.start - 60) : span.start], text[span.end :]
    found = expression(rf"(?:{_ANY_ROLE}){_LINKING}\W{{0,3}}$").search(before) or expression(
        rf"\W? (?:(?:as|on|for) (?:the|an?) (?:{_ANY_ROLE})|(?:{_ANY_ROLE})(?= ?(?:$|[.,])))"
    ).match(after)
    return Role(found.lastgroup) if found and found.lastgroup else None


def _take_dictation(tagging: _Tagging) -> None:
    text = tagging.text
    ending = rf"(?=$|\n|[;|]|\.(?: |$)|,? (?:{_ANY_ROLE}|\w+) ?: )"
    for found in expression(rf"(?P<label>{_ANY_ROLE}) ?: *(?P<words>[^\s\"“'‘][^\n]*?){ending}").finditer(text):
        span = Span(*found.span("words"))
        if not any(quoted.meets(span) for quoted in quotations(text)):
            tagging.set(tagging.within(Span(found.start(), span.start)), False)
            tagging.dictate(span, _named_role(text, span))
    for span in quotations(text):
        places, marked = tagging.within(span), Span(span.start - 1, span.end + 1)
        if not places:
            continue
        beside = [
            tagging.printed[one] and is_word(tagging.spans[one].of(text))
            for one in tagging.within(Span(span.start - 3, span.start - 1))
        ]
        if expression(rf"{_WITHHOLDING}|\b(?:not|<avoiding>)(?: the words?)? $").search(
            text[max(0, marked.start - 80) : marked.start]
        ):
            tagging.set(tagging.within(marked), False)
        elif any(beside) and tagging.starts[[places[0] - 1, places[0]]].max() < 0.6:
            # As in: Come to our "Big Quiz" night.
            for place in tagging.within(marked):
                tagging.printed[place], tagging.starts[place] = True, 0
        elif not tagging.is_wish(places) or _named_role(text, span):
            label = expression(rf"(?:the )?(?:{_ANY_ROLE}){_LINKING}\W*$").search(
                text, max(0, span.start - 60), span.start
            )
            tagging.set(tagging.within(Span(label.start() if label else marked.start, marked.end)), False)
            tagging.dictate(span, _named_role(text, span))


def _keep_facts(tagging: _Tagging, language: str | None) -> None:
    """No fact is cut in two, and one that stands among instructions is printed all the same."""
    text = tagging.text
    for span, kind in facts(text, language):
        places = tagging.within(span)
        if any(tagging.printed[place] for place in places):
            opened = tagging.printed[places[0]]
            tagging.starts[places[1:]], tagging.starts[places[0]] = 0, tagging.starts[places[0]] if opened else 1
            for place in places:
                tagging.printed[place] = True
        elif kind in (Kind.LINK, Kind.PHONE, Kind.PRICE) and not tagging.is_wish(places):
            tagging.set(places, not expression(_WITHHOLDING).search(text[: span.start]))


def _keep_sense(tagging: _Tagging) -> None:
    """A negation or a condition is printed with the words that it governs, or neither is."""
    text = tagging.text
    for clause in clauses(text):
        places = tagging.within(clause)
        for printed, group in groupby(places, list(tagging.printed).__getitem__):
            run = list(group)
            if printed or run[-1] == places[-1] or run[-1] + 1 in tagging.dictated:
                continue
            said = expression("<idiom>").sub(
                lambda found: " " * len(found[0]), text[tagging.spans[run[0]].start : tagging.spans[run[-1] + 1].start]
            )
            governed = [one for one in places if one > run[-1]]
            if expression(_WITHHOLDING).search(said):
                tagging.set(governed, False)
            elif found := expression(r"(?:<denying>(?: [\w'’]+){0,3}|<binding>(?: <minor>)*) $").search(said):
                opening = Span(tagging.spans[run[0]].start + found.start(), tagging.spans[governed[0]].end)
                following = float(tagging.starts[governed[1:2]].sum())
                tagging.set(tagging.within(opening), True)
                tagging.starts[governed[1:2]] = following


def read_stretches(text: str, embed: Embed, language: str | None, marks: Sequence[Mark] = ()) -> list[Stretch]:
    """In the brief's order, and without the punctuation between them."""
    spans = words(text)
    tagging = _Tagging(text, spans, score(NETWORK, [span.of(text) for span in spans], embed))
    for label, said in marks:
        if found := regex.search(rf"(?i)(?<!\w){regex.escape(said.strip(' .,'))}(?!\w)", text):
            tagging.mark(Span(*found.span()), label)
    _take_dictation(tagging)
    _keep_facts(tagging, language)
    _keep_sense(tagging)
    return list(tagging.stretches())
