"""Puts a design's copy together. The caller's words come first, then what the brief dictates, then the rest of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import regex

from makeready.design.brief import Brief, Copy, Item, Role
from makeready.design.document.weight import REVERSAL
from makeready.design.style.families import FAMILIES
from makeready.language.briefs.canvas import mentioned_canvas
from makeready.language.briefs.items import read_items
from makeready.language.briefs.stretches import Label, Stretch
from makeready.language.english import repeats, sentence_case, tag, title_case, words_of
from makeready.language.facts import Kind, facts
from makeready.language.limits import MAX_COPY_LENGTHS
from makeready.language.spans import Span
from makeready.language.vocabulary import either, expression, is_one_of, mentions, table

_MOST_DETAIL_LINES = 5
_MOST_ITEMS = 40
_LONGEST_TITLE = 6
_LONGEST_HEADLINE = 9
"""These two are in words."""
_LONGEST = {Role.EYEBROW: 40, Role.OFFER: 44, Role.CTA: 32}
"""In characters. Anything longer is set as a line of the details."""
_ROLES = {
    Label.NAME: (Role.EYEBROW, Role.SUBHEAD),
    Label.HEADLINE: (Role.HEADLINE, Role.SUBHEAD),
    Label.SUBHEAD: (Role.SUBHEAD,),
    Label.OFFER: (Role.OFFER,),
    Label.CTA: (Role.CTA,),
}
_ADDRESSEE = r"(?: <greeting>)*(?: for (?:(?:my|our) \w+ ?)?(?P<name>(?-i:\p{Lu}\p{Ll}+))?(?=$|[.,]))?"
_HEADS = {Label.HEADLINE: 0.3, Label.NAME: 0.15, Label.ABOUT: 0.1, Label.SUBHEAD: 0.02}
"""What each adds to a stretch's chance of heading the design."""


@dataclass(frozen=True)
class Wording:
    copy: Copy
    items: tuple[Item, ...]
    given: tuple[Role, ...]
    unplaced: tuple[Stretch, ...]
    """Copy that the caller's own left no room for."""


def _together(text: str, held: Stretch, stretch: Stretch) -> list[Stretch]:
    """Two neighbours in a clause, as one stretch if the second cannot be parted from the first."""
    both, opening = replace(held, span=Span(held.span.start, stretch.span.end)), stretch.span.of(text).split()[0]
    gap = text[held.span.end : stretch.span.start]
    if (held.label, stretch.label) == (Label.HEADLINE, Label.NAME) and gap == " called ":
        return [replace(held, label=Label.NAME, heading=0), replace(stretch, label=Label.HEADLINE, heading=1)]
    is_alike = held.label is stretch.label and not regex.search(r"\d", stretch.span.of(text))
    runs_on = is_alike and regex.fullmatch(r" (?:\p{Ll}{2,3} )?", gap) and held.label is not Label.HEADLINE
    is_limited = (held.label, gap, stretch.label) == (Label.DETAILS, ", ", Label.LEGAL) and opening.islower()
    if is_limited or (runs_on and (gap != " " or opening.islower())):
        return [both]
    if gap != " " or not opening.islower():
        return [held, stretch]
    is_condition = is_one_of(opening, "binding") or stretch.label is Label.LEGAL
    if held.label is Label.HEADLINE and (is_condition or REVERSAL.search(held.span.of(text))):
        # A notice reads as one sentence: a closure is not parted from its day.
        is_short = len(words_of(both.span.of(text))) <= _LONGEST_HEADLINE
        return [both] if is_short else [held, replace(stretch, role=Role.SUBHEAD)]
    if held.label is Label.OFFER and is_condition:
        is_short = len(both.span.of(text)) <= _LONGEST[Role.OFFER]
        return [both] if is_short else [held, replace(stretch, label=Label.LEGAL)]
    return [held, stretch]


def _joined(text: str, stretches: Sequence[Stretch]) -> list[Stretch]:
    copy: list[Stretch] = []
    for stretch in (one for one in stretches if one.label.is_copy):
        is_free = copy and not (copy[-1].dictated or stretch.dictated)
        copy += _together(text, copy.pop(), stretch) if is_free else [stretch]
    return copy


def _greeting(text: str, head: Stretch) -> str | None:
    """The customary words, for a card whose brief names only its occasion and whom it is for."""
    if head.dictated or not mentions(text, "greeting") or mentions(text, "not_a_greeting"):
        return None
    for greeting, cues in table("occasions").items():
        if found := expression(rf"(?:(?P<age>\d+(?:st|nd|rd|th)) )?\b{either(cues)}\b(?: day)?").search(text):
            rest = expression(_ADDRESSEE).match(text, found.end())
            if head.label is not Label.HEADLINE or (rest and Span(found.start(), rest.end()).holds(head.span)):
                greeting = greeting.replace("Happy ", f"Happy {found['age']} ") if found["age"] else greeting
                return f"{greeting}, {rest['name']}" if rest and rest["name"] else str(greeting)
    return None


class _Writer:
    def __init__(self, text: str, brief: Brief, language: str | None) -> None:
        self.text, self.language, self.keep_case = text, language, brief.keep_case
        self.copy = brief.wording.by_role()
        self.fixed = set(self.copy)
        self.given = set(self.copy)
        self.lines: dict[Role, list[str]] = {Role.DETAILS: [], Role.LEGAL: []}
        self.unplaced: list[Stretch] = []

    def words(self, stretch: Stretch, heading: bool = False) -> str:
        said = stretch.span.of(self.text)
        if stretch.dictated:
            return said.strip().rstrip(",;")
        # A closing bracket or a question mark is the stretch's own, although the tagger leaves it out.
        closing = regex.match(
            r"\)?[?!？！]?" if said.count("(") > said.count(")") else "[?!？！]?", self.text[stretch.span.end :]
        )
        asking = (
            closing
            and closing[0] == "?"
            and expression("<asking>").search(self.text[: stretch.span.start].split(". ")[-1])
        )
        said += closing[0] if closing and not asking else ""
        # "Ask people not to smoke" has an order in it.
        if expression(r"\b(?:ask|tell|remind|warn|encourag|urg)\w* (?:\w+ ){1,2}(?:to )?$").search(
            self.text[: stretch.span.start]
        ):
            said = regex.sub(r"\btheir\b", "your", regex.sub(r"^not to ", "do not ", said))
        return self.cased(said, heading or (stretch.label is Label.NAME and said.islower()))

    def cased(self, said: str, heading: bool = False) -> str:
        if self.keep_case:
            return said
        own = words_of(said)
        is_sentence = any(
            tag(word) in ("PRP", "PRP$", "MD") or is_one_of(word.lower(), "predicating") or word.lower() == "please"
            for word in own
        )
        is_title = (
            heading
            and self.language == "en"
            and len(own) <= _LONGEST_TITLE
            and not (is_sentence or regex.search(r"\p{Sc}|\s\d", said))
        )
        return title_case(said) if is_title else sentence_case(said, self.language)

    def take(self, role: Role, stretch: Stretch) -> bool:
        said = self.words(stretch, role is Role.HEADLINE)
        longest = (
            MAX_COPY_LENGTHS[role] if stretch.dictated and stretch.role else _LONGEST.get(role, MAX_COPY_LENGTHS[role])
        )
        if role in self.copy or len(said) > longest:
            return False
        self.copy[role] = said
        self.given |= {role} if stretch.dictated else set()
        return True

    def place(self, stretch: Stretch) -> None:
        said = self.words(stretch)
        if any(regex.search(rf"(?i)(?<!\w){regex.escape(said)}(?!\w)", self.copy[role]) for role in self.fixed):
            return
        roles = _ROLES.get(stretch.label, ())
        if any(
            self.take(role, stretch)
            for role in (
                (stretch.role, *roles) if stretch.role in _LONGEST.keys() | {Role.HEADLINE, Role.SUBHEAD} else roles
            )
        ):
            return
        roles = (Role.LEGAL, Role.DETAILS) if stretch.label is Label.LEGAL else (Role.DETAILS, Role.LEGAL)
        if role := next((role for role in roles if role not in self.fixed), None):
            self.lines[role] += [said] * (said not in self.lines[role])
            self.given |= {role} if stretch.dictated else set()
        elif not self.take(Role.SUBHEAD, stretch):
            self.unplaced.append(stretch)

    def items(self, stretches: Sequence[Stretch]) -> Iterator[Item]:
        section = None
        for stretch in stretches:
            if stretch.label is Label.SECTION:
                section = self.words(stretch)
                continue
            for item in read_items(stretch.span.of(self.text), self.language):
                yield item.but(title=self.cased(item.title), section=section)

    def written(self) -> Copy:
        details, legal = self.lines[Role.DETAILS], self.lines[Role.LEGAL]
        while len(details) > _MOST_DETAIL_LINES:
            shortest = min(range(len(details) - 1), key=lambda place: len(details[place] + details[place + 1]))
            details[shortest : shortest + 2] = [" · ".join(details[shortest : shortest + 2])]
        lines = {Role.DETAILS: "\n".join(details), Role.LEGAL: " · ".join(legal)}
        return Copy(**{role.value: said for role, said in (lines | self.copy).items() if said})


def _completed(text: str, head: Stretch, copy: list[Stretch]) -> Stretch:
    """One word, with the noun that its phrase ends on, as "Open positions" does, unless that is the design itself."""
    found = expression(
        r" (?!<medium>|<platform>|<filler>)((?-i:\p{Ll}+))(?=$|[.,]| (?:for|at|on|with|in|\w+ing)\b)"
    ).match(text, head.span.end)
    if (
        not found
        or head.dictated
        or " " in head.span.of(text)
        or tag(found[1])[:2] != "NN"
        or any(one.span.meets(Span(*found.span(1))) for one in copy)
    ):
        return head
    return head if mentioned_canvas(found[1]) else replace(head, span=Span(head.span.start, found.end()))


def _opening_apart(text: str, head: Stretch) -> list[Stretch]:
    """A long message's first sentence makes a better headline than the whole of it."""
    said = head.span.of(text)
    cut = regex.search(r"(?<=\w{3}[.!?]+)(?<!\b(?:Mrs|Prof)\.) (?=\p{Lu})", said)
    if head.role or not cut or not len(words_of(said)) > _LONGEST_HEADLINE >= len(words_of(said[: cut.start()])) > 1:
        return [head]
    first, rest = Span(head.span.start, head.span.start + cut.start()), Span(head.span.start + cut.end(), head.span.end)
    return [replace(head, span=first), replace(head, span=rest, label=Label.SUBHEAD, role=Role.SUBHEAD)]


def _under(text: str, head: Stretch, stretch: Stretch) -> Stretch:
    """Beside a quoted headline, the brief's subject is the eyebrow, and a quoted sentence the subhead."""
    if head.dictated and not stretch.dictated and stretch.label is Label.HEADLINE:
        return replace(stretch, label=Label.NAME)
    is_prose = stretch.dictated and stretch.label is Label.DETAILS and not facts(stretch.span.of(text))
    return replace(stretch, label=Label.SUBHEAD) if head.dictated and is_prose else stretch


def _listed(text: str, copy: list[Stretch]) -> list[Stretch]:
    """The entries of the list, and each heading that has one after it. One entry makes no list."""
    runs = [
        list(run) for is_entry, run in groupby(copy, lambda one: one.label in (Label.ITEM, Label.SECTION)) if is_entry
    ]
    entries = [one for run in runs if len(run) > 1 for one in run]
    followed = zip(entries, [*(one.label for one in entries[1:]), None], strict=False)
    entries = [one for one, following in followed if Label.ITEM in (one.label, following)]
    return entries if 1 < sum(one.label is Label.ITEM for one in entries) <= _MOST_ITEMS else []


def _head(text: str, candidates: list[Stretch]) -> Stretch:
    """The brief's own headline if it has one, and otherwise the words that are most like one."""

    def claim(one: Stretch) -> float:
        is_quoted = one.dictated and one.label in (Label.HEADLINE, Label.SUBHEAD, Label.DETAILS)
        kinds = {kind for _, kind in facts(one.span.of(text))}
        is_address = bool(kinds & {Kind.LINK, Kind.PHONE}) and len(words_of(one.span.of(text))) < 3
        return 2 * bool(one.role) + (is_quoted and not kinds) - is_address + one.heading + _HEADS.get(one.label, 0)

    able = (one for one in candidates if one.role in (None, Role.HEADLINE) and words_of(one.span.of(text)))
    return max(able, key=claim, default=Stretch(Span(0, min(len(text), _LONGEST[Role.EYEBROW])), Label.HEADLINE))


def _is_said_again(text: str, stretch: Stretch, copy: list[Stretch], headline: str) -> bool:
    """As a brief that tells of a design does with its subject. A line with a figure or a negation always stays."""
    said = stretch.span.of(text)
    if stretch.dictated or not words_of(said) or expression(r"\d|<denying>").search(said):
        return False
    longer = (one.span.of(text) for one in copy if (len(one.span.of(text)), one.span) > (len(said), stretch.span))
    others = [other for other in (headline, *longer) if not mentions(other, "denying")]
    # A name is not its stem: "forms" does not say "Formly".
    return any(
        said.lower() in other.lower() if stretch.label is Label.NAME else repeats(said, other) for other in others
    )


def _list_heading(text: str, listed: list[Stretch]) -> str:
    kinds = {kind for one in listed for _, kind in facts(one.span.of(text))}
    return "Prices" if Kind.PRICE in kinds else "Times" if Kind.TIME in kinds else "Please note"


def _voucher(text: str, stretches: Sequence[Stretch]) -> str | None:
    """What the design is called, if it is asked for as a voucher."""
    asked = "; ".join(one.span.of(text) for one in stretches[:3] if one.label is Label.REQUEST)
    found = expression(r"\bgift (?:certificate|voucher|card)\b").search(asked)
    return found[0].lower() if found else None


def _customary_label(text: str, writer: _Writer) -> str | None:
    """What an invitation or a job advert must say of itself, if its copy does not."""
    said, headline = " ".join(writer.copy.values()), writer.copy[Role.HEADLINE]
    is_job = expression(r"\b(?:recruit|hiring|job|vacanc)").search(text) and expression("<person>").search(headline)
    is_invitation = expression(r"\b(?:an?|party) (?:\w+ )?invit(?:e|ation)\b").search(text)
    label = "We're hiring" if is_job else "You're invited" if is_invitation else None
    return label if label and not repeats(label.split()[-1], said) else None


def write_copy(text: str, stretches: Sequence[Stretch], brief: Brief, language: str | None) -> Wording:
    """Every stretch of copy is printed whole, or else is among the unplaced."""
    writer, copy = _Writer(text, brief, language), list(_joined(text, stretches))
    listed = [] if brief.items or (brief.family and not FAMILIES[brief.family].listing) else _listed(text, copy)
    if brief.wording.headline:
        # Beside the caller's own headline, the prompt's subject only describes the design.
        telling = (Label.HEADLINE, Label.NAME, Label.SUBHEAD)
        writer.unplaced = [one for one in copy if one.label in telling and not one.dictated]
        copy = [one for one in copy if one not in writer.unplaced]
    elif listed and not any(one.label in _HEADS for one in stretches):
        writer.copy[Role.HEADLINE] = _list_heading(text, listed)
    else:
        about = [one for one in stretches if one.label is Label.ABOUT]
        head = _head(text, [one for one in (*copy, *about) if one not in listed])
        first, *rest = _opening_apart(text, _completed(text, head, copy))
        if not writer.take(Role.HEADLINE, first):
            rest = [replace(head, label=Label.DETAILS, role=None)]
            writer.copy[Role.HEADLINE] = " ".join(head.span.of(text).split()[:_LONGEST_TITLE])[:200]
        if greeting := _greeting(text, head):
            writer.copy[Role.HEADLINE], rest = greeting, [head] * (head in copy and head.label is not Label.HEADLINE)
        elif (voucher := _voucher(text, stretches)) and not (
            head.dictated or repeats(voucher.split()[-1], head.span.of(text))
        ):
            writer.copy[Role.HEADLINE], rest = title_case(voucher), [replace(head, label=Label.SUBHEAD)]
        # A headline that is only a name is told what it names: "a music festival called Golden Hour".
        kinds = [one for one in about if text[one.span.end : head.span.start] == " called "]
        copy = [
            *(replace(one, label=Label.NAME) for one in kinds),
            *rest,
            *(_under(text, head, one) for one in copy if one != head),
        ]
    copy = [one for one in copy if one in listed or not _is_said_again(text, one, copy, writer.copy[Role.HEADLINE])]
    # Those whose place is decided take it first. The details and the small print keep the brief's order.
    loose = [one for one in copy if one not in listed]
    placed = [one for one in loose if one.role and one.role is not Role.LEGAL and writer.take(one.role, one)]
    placed += [
        one
        for one in loose
        if one not in placed and one.label is Label.SUBHEAD and not writer.fixed and writer.take(Role.SUBHEAD, one)
    ]
    for stretch in loose:
        if stretch not in placed:
            writer.place(stretch)
    if not writer.fixed and Role.EYEBROW not in writer.copy and (label := _customary_label(text, writer)):
        writer.copy[Role.EYEBROW] = label
    given = tuple(role for role in Role if role in writer.given)
    return Wording(writer.written(), brief.items or tuple(writer.items(listed)), given, tuple(writer.unplaced))
