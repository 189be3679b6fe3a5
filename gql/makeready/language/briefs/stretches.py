"""Cuts a brief into stretches, each copy with a role or instruction. Where the tagger is in doubt, it is copy."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

import numpy as np
import regex

from makeready.design.brief import Role
from makeready.language.facts import Kind, facts
from makeready.language.meaning import Embed
from makeready.language.spans import Span, clauses, is_word, quotations, words
from makeready.language.tagger import Scores, score
from makeready.language.vocabulary import DATA, expression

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
_BENEFIT_OF_DOUBT = 2.0
"""How many times likelier words must be instruction than copy, to stay off the design."""
_NEW_AFTER_MARK, _NEW_BEFORE_FIGURE, _NEW_MID_CLAUSE = 0.6, 0.7, 0.92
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


class _Tagging:
    """For each word, whether it is printed and whether it opens a stretch. Rules correct what the tagger found."""

    def __init__(self, text: str, spans: list[Span], scores: Scores) -> None:
        self.text, self.spans, self.labels, self.starts = text, spans, scores.labels.copy(), scores.starts.copy()
        self.chances = self.labels[:, _IS_COPY].sum(axis=1)
        self.printed = self._likeliest()
        self.dictated: dict[int, Role | None] = {}

    def within(self, span: Span) -> list[int]:
        first = bisect_right(self.spans, span.start, key=lambda word: word.end)
        return list(range(first, bisect_left(self.spans, span.end, key=lambda word: word.start)))

    def _bound(self, places: list[int]) -> None:
        if places:
            self.starts[places] = 0
            self.starts[places[0]] = self.starts[places[-1] + 1 : places[-1] + 2] = 1

    def _likeliest(self) -> list[bool]:
        """By Viterbi's algorithm: a change between copy and instruction is as likely as a new stretch is there."""
        copy = self.labels[:, _IS_COPY].sum(axis=1).clip(1e-4, 1 - 1e-4)
        gains, changes = np.log([1 - copy, copy * _BENEFIT_OF_DOUBT]).T, np.log(self.starts.clip(0.02))
        totals, came_from = gains[0], []
        for gain, change in zip(gains[1:], changes[1:], strict=True):
            came_from.append(
                [int(state if totals[state] >= totals[1 - state] + change else 1 - state) for state in (0, 1)]
            )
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
        # A negation, a preposition or an article never ends a fact.
        hanging = expression("<denying>|<minor>|<binding>(?<!only)|is|are").fullmatch(before) and before.islower()
        is_marked = not (is_word(before) and is_word(word))
        is_figure = any(regex.search(r"\d", span.of(self.text)) for span in self.spans[place : place + 3])
        needed = _NEW_AFTER_MARK if is_marked else _NEW_BEFORE_FIGURE if is_figure else _NEW_MID_CLAUSE
        return not hanging and self.starts[place] > needed

    def stretches(self) -> Iterator[Stretch]:
        numbers = np.cumsum([place > 0 and self.opens(place) for place in range(len(self.spans))])
        for _, group in groupby(range(len(self.spans)), numbers.__getitem__):
            places = list(group)
            first, printed = places[0], self.printed[places[0]]
            while places and _EDGE.fullmatch(self.spans[places[0]].of(self.text)) and first not in self.dictated:
                del places[0]
            while places and _EDGE.fullmatch(self.spans[places[-1]].of(self.text)) and first not in self.dictated:
                del places[-1]
            if places:
                role, worded = (
                    self.dictated.get(first),
                    [one for one in places if is_word(self.spans[one].of(self.text))],
                )
                votes = np.where(printed == _IS_COPY, self.labels[places].sum(axis=0), -1)
                label = _NAMED[role] if role else _LABELS[int(votes.argmax())]
                has_figure = regex.search(r"\d", self.text[self.spans[places[0]].start : self.spans[places[-1]].end])
                needed = _SURE_WISH if label is Label.OFFER and not has_figure else _SURE_ROLE
                if not role and label in _SET_APART and votes.max() < needed * len(places):
                    label = Label.DETAILS
                span = Span(self.spans[places[0]].start, self.spans[places[-1]].end)
                chances = tuple((self.spans[one], float(self.chances[one])) for one in worded)
                yield Stretch(span, label, chances, first in self.dictated, role)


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
        elif any(beside) and tagging.starts[[places[0] - 1, places[0]]].max() < _NEW_AFTER_MARK:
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


def _keep_tail(tagging: _Tagging, run: list[int], ends_clause: bool) -> None:
    """Of the instruction that follows some copy in its clause, a few words may really limit or finish that copy."""
    text, last = tagging.text, run[0] - 1
    is_offer = _LABELS[int(tagging.labels[last].argmax())] is Label.OFFER
    hangs = expression("<preposition>(?<!off|each)|and|an?|the").fullmatch(tagging.spans[last].of(text))
    opening = r"\S+" if hangs else "(?:<binding>|for|on)" if is_offer else "(?:except|unless|until)"
    tail = text[tagging.spans[run[0]].start : tagging.spans[run[-1]].end]
    if ends_clause and expression(rf"(?!.*(?:<medium>|<platform>)){opening}(?: \S+){{{int(not hangs)},5}}").fullmatch(
        tail
    ):
        tagging.set(run, True)
        tagging.starts[run[0]], tagging.labels[run] = 0, tagging.labels[last]
    elif hangs and not any(span.holds(tagging.spans[last]) for span in quotations(text)):
        tagging.printed[last] = False


def _keep_sense(tagging: _Tagging) -> None:
    """A negation or a condition is printed with the words that it governs, or neither is."""
    text = tagging.text
    for clause in clauses(text):
        places = tagging.within(clause)
        for printed, group in groupby(places, list(tagging.printed).__getitem__):
            run = list(group)
            if not printed and run[0] > places[0]:
                _keep_tail(tagging, run, run[-1] == places[-1])
            if printed or run[-1] == places[-1] or run[-1] + 1 in tagging.dictated:
                continue
            said = expression("<idiom>").sub(
                lambda found: " " * len(found[0]), text[tagging.spans[run[0]].start : tagging.spans[run[-1] + 1].start]
            )
            placing = "|^(?:on|at|in)" * (_LABELS[int(tagging.labels[run[-1] + 1].argmax())] is Label.DETAILS)
            governed = [one for one in places if one > run[-1]]
            if expression(_WITHHOLDING).search(said):
                tagging.set(governed, False)
            elif found := expression(rf"(?:<denying>(?: [\w'’]+){{0,3}}|<binding>(?: <minor>)*{placing}) $").search(
                said
            ):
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
    if asking := expression(r"<make> (?:me )?an? <medium>(?=\W*$)").match(text):
        tagging.mark(Span(*asking.span()), Label.REQUEST)
    _take_dictation(tagging)
    _keep_facts(tagging, language)
    _keep_sense(tagging)
    return list(tagging.stretches())
