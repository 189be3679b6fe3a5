"""What a phrase such as "the logo", "the date" or "the bit about dogs" points at in a design."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches

import regex

from makeready.design.document.document import Document
from makeready.design.document.nodes import Node, Stack, Tag, Text
from makeready.language.edits.editing import Editing
from makeready.language.edits.requests import Phrase
from makeready.language.english import is_known, stems, tag, words_of
from makeready.language.facts import Kind, facts
from makeready.language.meaning import stored_vector
from makeready.language.spans import Span, clauses, is_word, parts, words
from makeready.language.vocabulary import either, expression, is_one_of, mentions, table

LINE_END = regex.compile(r"\n| · ")
_ARTICLE = r"(?:(?:all )?(?:the|our|my|that|this|those|these|its) )?"
UNIT = r"\b(?:line|bit|part|sentence|text|mention|reference|note|stuff|thing|wording)\b"
_CORRECTED, _MISTYPED = 0.65, 0.8
"""The share of their letters that a correction, and a slip, have in common with the words that are meant."""
_SOME, _MOST = 0.5, 0.6
"""Shares of a phrase's words."""
_SYNONYM, _SAME_SUBJECT = 0.82, 0.3
"""Cosines: of two words, and of a phrase and the text that it tells of."""


class UnsureError(Exception):
    """Its message is the question to ask."""


@dataclass(frozen=True)
class Target:
    node: Node
    span: Span | None = None
    """The part of a text that is meant, if it is not the whole."""
    kind: Kind | None = None

    @property
    def words(self) -> str:
        text = self.node.text if isinstance(self.node, Text) else ""
        return self.span.of(text) if self.span else text


def named_tag(phrase: str) -> Tag | None:
    names = table("edits")["nodes"].items()
    pattern = rf"{_ARTICLE}(?:an? )?(?:main )?{{}}(?: (?:text|label|line|wording|words))?"
    return next((Tag(name) for name, own in names if expression(pattern.format(either(own))).fullmatch(phrase)), None)


def _texts(document: Document) -> list[Text]:
    return [node for node in document.by_id.values() if isinstance(node, Text)]


def item_of(document: Document, node: Node) -> Stack | None:
    items = (one for one in document.by_id.values() if isinstance(one, Stack) and one.tag is Tag.ITEM)
    return next((item for item in items if any(own.id == node.id for own in item.children)), None)


def respelt(document: Document, phrase: str) -> str:
    """With each slip put right that is close to a word on the design, or to the name of a part."""
    known = words_of(" ".join([*(text.text for text in _texts(document)), str(table("edits"))]).lower())

    def mended(found: regex.Match[str]) -> str:
        is_slip = not is_known(word := found[0].lower()) and word not in known
        return [*get_close_matches(word, known if is_slip else (), 1, _MISTYPED), found[0]][0]

    return regex.sub(r"\p{L}{4,}", mended, phrase)


def _shared(editing: Editing, said: str, text: str) -> list[float]:
    """For each significant word, 1 if the text has it or a short form of it, and nearly that for a synonym."""
    others, embed = stems(text), editing.embed

    def share(stem: str, word: str) -> float:
        if any(
            stem == other or (len(other) > 2 and stem.startswith(other) and (facts(other) or not is_known(other)))
            for other in others
        ):
            return 1
        nouns = (other for other in others.values() if tag(word)[:2] == tag(other)[:2] == "NN" and not facts(other))
        return 0.9 * any(stored_vector(word, embed) @ stored_vector(other, embed) > _SYNONYM for other in nouns)

    return [share(*pair) for pair in stems(said).items()]


def enclosing(target: Target, whole_line: bool = False) -> Span:
    """The clause or the line that it stands in."""
    assert isinstance(target.node, Text)
    text = target.node.text
    span = target.span or Span(0, len(text))
    line = next((line for line in parts(text, LINE_END) if line.meets(span)), span)
    own = [Span(line.start + start, line.start + end) for start, end in clauses(line.of(text))]
    own = [one for one in own if one.meets(span)]
    return line if whole_line or not own else Span(min(own[0].start, span.start), max(own[-1].end, span.end))


def _surroundings(document: Document, target: Target, others: list[Target]) -> list[str]:
    """The words that tell it from others of its kind: those just before it, just after it, and then all round it."""
    assert isinstance(target.node, Text)
    if item := item_of(document, target.node):
        return [" ".join(own.text for own in item.children if isinstance(own, Text))] * 3
    text, (start, end) = target.node.text, enclosing(target)
    own = target.span or Span(start, end)
    beside = [one.span for one in others if one.node == target.node and one.span and Span(start, end).holds(one.span)]
    before = text[max([start, *(span.end for span in beside if span < own)]) : own.start]
    after = text[own.end : min([end, *(span.start for span in beside if span > own)])]
    # In "£12 adults £8 children" each name follows its price, and in "adults £12 children £8" it leads.
    leads = bool(words_of(text[start : min([own, *beside]).start]))
    return [*((before, after) if leads else (after, before)), enclosing(target, whole_line=True).of(text)]


def told_apart(editing: Editing, found: list[Target], which: str, context: str = "") -> list[Target]:
    """Those that stand among all the words of `which`, and of those the ones that `context` has most in common with."""
    which = expression(rf"\b{either(','.join(table('edits')['facts'].values()))}s?\b|<whole_fact>|{UNIT}").sub(
        "", which
    )
    # A word of the headline, as "class" is on a timetable, tells nothing apart.
    heading = " ".join(Target(node).words for node in editing.document.tagged(Tag.HEADLINE))
    ranks = []
    for one in found:
        own = _surroundings(editing.document, one, found)
        rank = [sum(_shared(editing, said, words)) for said in (which, context) for words in own]
        if all(_shared(editing, which, f"{own[-1]} {heading}")) or (len(found) == 1 and rank[-1] > rank[2]):
            ranks.append((rank, one))
    return [one for rank, one in ranks if rank == max(rank for rank, _ in ranks)]


def matching(document: Document, pattern: str) -> list[Target]:
    bounded = regex.compile(rf"(?i)(?<![\w£$€]|\d[.,:]){pattern}(?:(?<=\d[.:]\d\d)(?=[ap]m)|(?!\w|[.,:]\d))")
    found = [Target(text, Span(*one.span())) for text in _texts(document) for one in bounded.finditer(text.text)]
    return [one if one.words != Target(one.node).words else Target(one.node) for one in found if one.words]


def facts_of(document: Document, kind: Kind, said: str = "") -> list[Target]:
    """`said` tells an email address from a link."""
    texts, language = _texts(document), document.language
    found = [Target(text, span, kind) for text in texts for span, own in facts(text.text, language) if own is kind]
    if kind is Kind.PRICE:
        bare = (text for text in texts if text.tag is Tag.ITEM_VALUE and regex.fullmatch(r"[\d.,]+", text.text))
        free = (one for one in matching(document, r"(?<!-)free(?![- ]\w{5})") if one.span)
        found += [*(Target(text, None, kind) for text in bare), *(Target(one.node, one.span, kind) for one in free)]
    is_email = bool(regex.search(r"(?i)mail|\w@", said))
    return [one for one in found if kind is not Kind.LINK or is_email == ("@" in one.words[1:])]


def _venues(document: Document) -> Iterator[Target]:
    """A run of clauses in the details that hold no date, time or price, and look like a place."""
    for node in (text for text in _texts(document) if text.tag in (Tag.DETAILS, Tag.SUBHEAD, Tag.EYEBROW)):
        text = node.text
        for span, _ in facts(text, document.language):
            text = text[: span.start] + "\n" * (span.end - span.start) + text[span.end :]
        for start, end in parts(text, regex.compile(r"\s*,?\s*(?:\n| · )+[,\s]*")):
            said = text[start:end]
            opening = regex.search(r"(?i)(?:^|\b)(?:at|in) (?=\S)", said)
            start += opening.end() if opening else 0
            is_name = regex.match(
                r"(?:the )?\p{Lu}" if opening else r"(?:\S+ )?(?:\p{Lu}\S* )+\p{Lu}\S*$", text[start:end]
            )
            if is_name and (node.tag is Tag.DETAILS or (opening and opening[0].lower() == "at ")):
                tail = regex.search(r"(?i),? (?:on|from|at)$|, (?!\p{Lu}|\d)(?-i:\p{Ll}).*", text[start:end])
                yield Target(node, Span(start, start + tail.start() if tail else end))


def _literal(document: Document, said: str) -> list[Target]:
    """A plural finds its singular, and a singular its plural, if the very words are not there."""
    spellings = (said, f"{said}s", *(said.removesuffix(ending) for ending in ("s", "es")))
    patterns = (regex.sub(r"\\[ -]", "[ -]", regex.escape(one)).replace("'", "['’]") for one in spellings)
    return next(filter(None, (matching(document, pattern) for pattern in patterns)), [])


def alike(document: Document, new: str) -> list[Target]:
    """The run of as many words that is most like them, as a misspelt name is like the right one."""
    runs, count = [], len(words_of(new))
    for text in _texts(document):
        spans = [span for span in words(text.text) if is_word(span.of(text.text))]
        runs += [Target(text, Span(one.start, last.end)) for one, last in zip(spans, spans[count - 1 :], strict=False)]
    likeness = {one.words: SequenceMatcher(None, one.words.lower(), new.lower()).ratio() for one in runs}
    best = max(likeness, key=likeness.__getitem__, default="")
    is_other_word = is_known(best.lower()) and is_known(new.lower())
    return [one for one in runs if one.words == best and likeness[best] >= _CORRECTED and not is_other_word]


def only(found: list[Target], noun: str) -> list[Target]:
    """The same words in two places are one fact."""
    if not found:
        raise UnsureError(f"I see no {noun} on this design. Which words do you mean?")
    if len(said := dict.fromkeys(one.words.casefold() for one in found)) > 1:
        choices = " or ".join(f"“{one.words}”" for one in found[:4])
        raise UnsureError(f"The design has {len(said)} of those. Which {noun} do you mean: {choices}?")
    return found


def _named_facts(editing: Editing, phrase: str, context: str) -> list[Target]:
    """For a phrase such as "door price" or "date of the final"."""
    for name, nouns in table("edits")["facts"].items():
        pattern = rf"(?:(?P<which>.+?)(?:['’]s?)? )??(?P<noun>{either(nouns)})(?P<all>s)?"
        if not (said := expression(rf"{pattern}(?: (?:of|for|on|in) {_ARTICLE}(?P<which>.+))?").fullmatch(phrase)):
            continue
        document, which = editing.document, said["which"] or ""
        found = list(_venues(document)) if name == "venue" else facts_of(document, Kind[name.upper()], said["noun"])
        if name == "venue":
            found = [one for one in found if mentions(one.words, "place")] or found
        if within := named_tag(which):
            return [one for one in found if one.node.tag is within]
        found = told_apart(editing, found, which, "" if said["all"] else context)
        return found or [Target(one) for one in document.tagged(Tag.OFFER) if name == "percentage"]
    return []


def _passages(editing: Editing, phrase: str, is_harmless: bool) -> list[Target]:
    """The line that a phrase tells of. Only for a harmless change is it enough that they have the same subject."""
    said = expression(rf"{UNIT}(?: (?:about|with|that says|saying) {_ARTICLE})?").sub("", phrase).strip()
    if said != phrase and (found := _named_facts(editing, said, "")):
        return [Target(one.node, enclosing(one)) for one in found]
    ends = regex.compile(rf"{LINE_END.pattern}|(?<=\w\w\w[.!?]) ")
    lines = [Target(text, span) for text in _texts(editing.document) for span in parts(text.text, ends)]
    shares = [sum(_shared(editing, said, line.words)) / max(len(stems(said)), 1) for line in lines]
    if max(shares, default=0) < _SOME and is_harmless:
        shares = [float(editing.embed(line.words) @ editing.embed(phrase)) / _SAME_SUBJECT * _SOME for line in lines]
    is_found = max(shares, default=0) >= (_SOME if is_harmless else _MOST)
    return [line for line, share in zip(lines, shares, strict=True) if is_found and share == max(shares)]


def _named(document: Document, phrase: str, is_harmless: bool) -> list[Target]:
    """An event's name is the headline. A business's is the line above it, if that is a name."""
    if expression(r"(?:the )?(?:(?:band|event|show)(?:['’]s)? )?name").fullmatch(phrase):
        return [Target(node) for node in document.tagged(Tag.HEADLINE)]
    whose = r"\w+" if is_harmless else "our|shop|store|business|company|club"
    if not expression(rf"{_ARTICLE}(?:{whose})(?:['’]s)? name").fullmatch(phrase):
        return []
    above = [one for one in document.tagged(Tag.EYEBROW) if not regex.search(r"\b\p{Ll}{2}", Target(one).words)]
    return [Target(node) for node in above or (document.tagged(Tag.HEADLINE) if is_harmless else ())]


def find(editing: Editing, phrase: Phrase, context: str = "", is_harmless: bool = False) -> list[Target]:
    """Raises UnsureError if what it names is not there, or is one of several that `context` does not tell apart."""
    document = editing.document
    if phrase.is_quoted:
        return only(_literal(document, phrase.words), f"“{phrase.words}”")
    bare = expression(f"^{_ARTICLE}|['’]s$").sub("", phrase.words)
    if named := named_tag(bare):
        if not (nodes := [Target(node) for node in document.by_id.values() if node.tag is named]):
            raise UnsureError(f"This design has no {named.noun}.")
        return nodes
    # In "take Mobile out of the title" no phone number is meant.
    others = [named_tag(word) for word in words_of(context)]
    is_typed = " " in bare or (bare.istitle() and not context.startswith(bare))
    is_literal = any(is_typed or one.node.tag in others for one in _literal(document, bare))
    if not is_literal and (found := _named_facts(editing, bare, context)):
        return found if is_harmless or regex.search("[^s]s$", bare) else only(found, bare)
    # "The hall" is all of "St Anne's Hall".
    venues = [one for one in _venues(document) if is_one_of(bare, "place") and bare in one.words.lower()]
    found = (venues * (f"the {bare}" in context)) or _literal(document, phrase.words) or _literal(document, bare)
    if not found and is_harmless and named_tag(last := bare.split()[-1]):
        return find(editing, Phrase(phrase.label, last))
    ours = "our " * (f"our {bare}" in context.lower())
    return only(
        found or _named(document, ours + bare, is_harmless) or _passages(editing, bare, is_harmless), f"“{bare}”"
    )
