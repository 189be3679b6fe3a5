"""Puts a design's copy together. The caller's words come first, then what the brief dictates, then the rest of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import regex

from makeready.design.brief import Brief, Copy, Item, Role
from makeready.design.document.weight import REVERSAL
from makeready.design.style.families import FAMILIES
from makeready.language.briefs.items import read_items
from makeready.language.briefs.stretches import Label, Stretch
from makeready.language.english import repeats, sentence_case, tag, title_case, words_of
from makeready.language.facts import Kind, facts
from makeready.language.limits import MAX_COPY_LENGTHS
from makeready.language.spans import Span, sentences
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
_HEADS = (Label.HEADLINE, Label.NAME, Label.ABOUT, Label.SUBHEAD, Label.OFFER, Label.SECTION, Label.DETAILS, Label.CTA)
"""What heads a design, in order of preference."""


@dataclass(frozen=True)
class Wording:
    copy: Copy
    items: tuple[Item, ...]
    given: tuple[Role, ...]
    unplaced: tuple[Stretch, ...]
    """Copy that the caller's own left no room for."""


def _together(text: str, held: Stretch, stretch: Stretch) -> list[Stretch]:
    """Two neighbours in a sentence, as one stretch if the second cannot stand alone, or else each in its right role."""
    gap, own = text[held.span.end : stretch.span.start].strip(" "), words_of(stretch.span.of(text)) or ["?"]
    both = replace(held, span=Span(held.span.start, stretch.span.end))
    if held.label is Label.HEADLINE and gap in ("called", "named", "titled"):
        return [replace(held, label=Label.NAME), replace(stretch, label=Label.HEADLINE)]
    is_placed = held.label is Label.DETAILS and gap in ("", ",", "at", "in")
    if stretch.label is Label.NAME and (
        is_placed or (not gap and is_one_of(own[0], "preposition") and own[0].islower())
    ):
        return [both]
    if gap not in ("", ",", "."):
        return [held, stretch]
    if gap == ".":
        return [held, stretch] if len(sentences(both.span.of(text))) > len(sentences(held.span.of(text))) else [both]
    if gap == ",":
        is_alike = held.label is stretch.label and held.label in (Label.HEADLINE, Label.SUBHEAD, Label.NAME)
        is_contrast = (
            held.label in (Label.HEADLINE, Label.SUBHEAD)
            and own[0] in ("not", "and", "or", "but")
            and stretch.label is not Label.LEGAL
        )
        shares_hours = held.label is stretch.label is Label.ITEM and [
            fact.span.of(text[held.span.start :]) for fact in facts(held.span.of(text))
        ] == [held.span.of(text)]
        return [both] if is_alike or is_contrast or shares_hours else [held, stretch]
    if held.label in (Label.NAME, Label.HEADLINE) and own[0].islower() and is_one_of(own[0], "predicating"):
        return [replace(both, label=Label.HEADLINE)]
    # A notice reads as one sentence: a closure is not parted from its day.
    is_notice = held.label is Label.HEADLINE and (
        REVERSAL.search(held.span.of(text)) or mentions(held.span.of(text), "predicating")
    )
    if (is_notice and len(words_of(both.span.of(text))) <= _LONGEST_HEADLINE) or (held.label, stretch.label) == (
        Label.DETAILS,
        Label.LEGAL,
    ):
        return [both]
    if own[0] in ("and", "but") or (held.label is stretch.label and held.label in (Label.HEADLINE, Label.NAME)):
        return [both]
    limits = is_one_of(own[0], "binding") or (own[-1] == "only" and len(own) < 4)
    if not own[0].islower() or not (limits or is_one_of(own[0], "preposition")):
        return [held, stretch]
    if held.label is Label.OFFER and len(both.span.of(text)) > _LONGEST[Role.OFFER]:
        return [held, replace(stretch, label=Label.LEGAL)]
    if held.label in (Label.OFFER, Label.CTA, Label.ITEM, Label.LEGAL) or held.label is stretch.label is Label.SUBHEAD:
        return [both]
    if held.label is Label.HEADLINE and (
        limits or stretch.label is Label.LEGAL or mentions(held.span.of(text), "denying")
    ):
        return [held, replace(stretch, role=Role.SUBHEAD)]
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
        # In "a shop's summer sale" the name is the shop's, but "Luigi's" is a name as it stands.
        said = regex.sub(r"(?<=\b\p{Ll}+)['’]s$", "", said) if stretch.label is Label.NAME else said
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
    # After "soup $6, tart $5." the words "Weekdays only" are no dish.
    figures = [bool(regex.search(r"\d", one.span.of(text))) for one in entries if one.label is Label.ITEM]
    if (
        figures[2:]
        and all(figures[:-1])
        and not figures[-1]
        and "." in text[entries[-2].span.end : entries[-1].span.start]
    ):
        del entries[-1]
    return entries if 1 < sum(one.label is Label.ITEM for one in entries) <= _MOST_ITEMS else []


def _head(text: str, copy: list[Stretch], stretches: Sequence[Stretch], listed: list[Stretch]) -> Stretch:
    """The brief's own headline if it has one. Failing all copy, the words of the request that are most like copy."""
    about = [stretch for stretch in stretches if stretch.label is Label.ABOUT]
    candidates = [
        one
        for one in (*copy, *about)
        if one not in listed and one.role in (None, Role.HEADLINE) and words_of(one.span.of(text))
    ]

    def rank(stretch: Stretch) -> tuple[bool, int, bool]:
        label = (
            Label.HEADLINE
            if stretch.dictated and stretch.label in (Label.SUBHEAD, Label.DETAILS) and not facts(stretch.span.of(text))
            else stretch.label
        )
        label = (
            Label.CTA
            if [fact.kind for fact in facts(stretch.span.of(text))] == [Kind.LINK] and " " not in stretch.span.of(text)
            else label
        )
        return not stretch.role, _HEADS.index(label) if label in _HEADS else len(_HEADS), not stretch.dictated

    names = [one for one in candidates if one.label is Label.NAME and not one.span.of(text).islower()]
    if names and expression(r"\blogo for\b").search(text):
        return names[0]
    if candidates:
        return min(candidates, key=rank)
    chances = [
        (word, 0 if expression("<filler>|<make>|<minor>").fullmatch(word.of(text)) else chance)
        for stretch in stretches
        if not stretch.label.is_copy
        for word, chance in stretch.chances
    ]
    if not chances:
        return Stretch(Span(0, min(len(text), _LONGEST[Role.EYEBROW])), Label.HEADLINE)
    top = max(range(len(chances)), key=lambda place: chances[place][1])
    first = last = top
    while (
        first
        and chances[first - 1][1] > chances[top][1] / 2
        and chances[first - 1][0].end + 1 == chances[first][0].start
    ):
        first -= 1
    while (
        chances[last + 1 :]
        and chances[last + 1][1] > chances[top][1] / 2
        and chances[last][0].end + 1 == chances[last + 1][0].start
    ):
        last += 1
    return Stretch(Span(chances[first][0].start, chances[min(last, first + _LONGEST_HEADLINE)][0].end), Label.HEADLINE)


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
    """What the request calls the list, as in "pool rules sign", or else the customary word."""
    opening = expression(r"^(?:(?:<make>|<filler>|an?)\W+)*|\W*(?:<medium>|\bfor\b|[.:,\n]).*").sub(
        "", text[: listed[0].span.start].replace("\n", ". ")
    )
    if 0 < len(words_of(opening)) <= _LONGEST_TITLE:
        return opening.strip()
    kinds = {kind for one in listed for _, kind in facts(one.span.of(text))}
    return "Prices" if Kind.PRICE in kinds else "Times" if Kind.TIME in kinds else "Please note"


def _customary_label(text: str, writer: _Writer) -> str | None:
    """What a voucher, an invitation or a job advert must say of itself, if its copy does not."""
    said, headline = " ".join(writer.copy.values()), writer.copy[Role.HEADLINE]
    voucher = expression(r"\bgift (?:certificate|voucher|card)\b").search(text)
    is_job = expression(r"\b(?:recruit|hiring|job|vacanc)").search(text) and expression("<person>").search(headline)
    is_invitation = expression(r"\b(?:an?|party) (?:\w+ )?invit(?:e|ation)\b").search(text)
    label = (
        sentence_case(voucher[0].lower())
        if voucher
        else "We're hiring"
        if is_job
        else "You're invited"
        if is_invitation
        else None
    )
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
    elif listed and not any(one.label in _HEADS[:3] for one in stretches):
        writer.copy[Role.HEADLINE] = writer.cased(_list_heading(text, listed), heading=True)
    else:
        head = _head(text, copy, stretches, listed)
        if listed and (kind := expression(r" (?:menu|price list)\b").match(text, head.span.end)) and not head.dictated:
            # These name a format, but also finish the heading of a list.
            copy, head = [one for one in copy if one != head], replace(head, span=Span(head.span.start, kind.end()))
        first, *rest = _opening_apart(text, head)
        if not writer.take(Role.HEADLINE, first):
            rest = [replace(head, label=Label.DETAILS, role=None)]
            writer.copy[Role.HEADLINE] = " ".join(head.span.of(text).split()[:_LONGEST_TITLE])[:200]
        if greeting := _greeting(text, head):
            writer.copy[Role.HEADLINE], rest = greeting, [head] * (head in copy and head.label is not Label.HEADLINE)
        # A headline that is only a name is told what it names: "a music festival called Golden Hour".
        kinds = [
            one for one in stretches if one.label is Label.ABOUT and text[one.span.end : head.span.start] == " called "
        ]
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
