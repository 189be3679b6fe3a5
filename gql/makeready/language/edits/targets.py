"""What a phrase such as "the logo", "the date" or "the price of the soup" points at in a design."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

import regex

from makeready.design.document.document import Document
from makeready.design.document.nodes import Node, Stack, Tag, Text
from makeready.language.edits.requests import Phrase
from makeready.language.english import repeats, words_of
from makeready.language.facts import Kind, facts
from makeready.language.spans import Span, clauses, is_word, parts, words
from makeready.language.vocabulary import either, expression, is_one_of, mentions, table

LINE_END = regex.compile(r"\n| · ")
_ARTICLE = r"(?:(?:all )?(?:the|our|my|that|this|those|these|its) )?"
_UNIT = "(?P<unit>line|bit|part|sentence|text|mention|reference|note|stuff)"
_PASSAGE = rf"{_UNIT} (?:about|of|on|to|with|that says|saying) {_ARTICLE}(?P<words>.+)|(?P<words>.+) {_UNIT}"
_CORRECTED, _MISTYPED = 0.65, 0.85
"""The share of their letters that a correction, and a slip, have in common with the words that are meant."""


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
    return next((Tag(tag) for tag, own in names if expression(pattern.format(either(own))).fullmatch(phrase)), None)


def _texts(document: Document) -> list[Text]:
    return [node for node in document.by_id.values() if isinstance(node, Text)]


def item_of(document: Document, node: Node) -> Stack | None:
    return next(
        (
            one
            for one in document.by_id.values()
            if isinstance(one, Stack) and one.tag is Tag.ITEM and node in one.children
        ),
        None,
    )


def enclosing(target: Target, whole_line: bool = False) -> Span:
    """The clause or the line that it stands in."""
    assert isinstance(target.node, Text) and target.span
    text = target.node.text
    line = next((line for line in parts(text, LINE_END) if line.meets(target.span)), target.span)
    own = [Span(line.start + start, line.start + end) for start, end in clauses(line.of(text))]
    own = [span for span in own if span.meets(target.span)]
    return (
        line if whole_line or not own else Span(min(own[0].start, target.span.start), max(own[-1].end, target.span.end))
    )


def _surroundings(document: Document, target: Target, others: list[Target]) -> Iterator[str]:
    """The words that tell it from others of its kind: those just before it, just after it, and then all round it."""
    assert isinstance(target.node, Text) and target.span
    if item := item_of(document, target.node):
        yield from [" ".join(own.text for own in item.children if isinstance(own, Text))] * 3
        return
    text, (start, end) = target.node.text, enclosing(target)
    beside = [
        one.span
        for one in others
        if one.node == target.node and one.span and one != target and Span(start, end).holds(one.span)
    ]
    before = text[max([start, *(span.end for span in beside if span < target.span)]) : target.span.start]
    after = text[target.span.end : min([end, *(span.start for span in beside if span > target.span)])]
    # In "£12 adults £8 children" each name follows its price, and in "adults £12 children £8" it leads.
    leads = bool(words_of(text[start : min([target.span, *beside]).start]))
    yield from (before, after) if leads else (after, before)
    yield enclosing(target, whole_line=True).of(text)


def facts_of(document: Document, kind: Kind, noun: str, which: str = "") -> list[Target]:
    texts, language = _texts(document), document.language
    found = [Target(text, span, kind) for text in texts for span, own in facts(text.text, language) if own is kind]
    if kind is Kind.LINK:
        is_email = "mail" in noun.lower()
        found = [one for one in found if is_email == ("@" in one.words[1:])]
    if kind is Kind.PRICE:
        found += [
            Target(text, None, kind)
            for text in texts
            if text.tag is Tag.ITEM_VALUE and regex.fullmatch(r"[\d.,]+", text.text)
        ]
    if not which:
        return found
    told = [list(_surroundings(document, one if one.span else Target(one.node, Span(0, 0)), found)) for one in found]
    for reach in range(3):
        if chosen := [one for one, words in zip(found, told, strict=True) if repeats(which, words[reach])]:
            return chosen
    return []


def _venues(document: Document) -> Iterator[Target]:
    """A run of clauses in the details that hold no date, time or price, and look like a place."""
    for node in (text for text in _texts(document) if text.tag in (Tag.DETAILS, Tag.SUBHEAD)):
        text = node.text
        for span, _ in facts(text, document.language):
            text = text[: span.start] + "\n" * (span.end - span.start) + text[span.end :]
        for start, end in parts(text, regex.compile(r"\s*,?\s*(?:\n| · )+[,\s]*")):
            said = text[start:end]
            opening = regex.search(r"(?i)(?:^|\b)(?:at|in) (?=\S)", said)
            start += opening.end() if opening else 0
            is_name = regex.match(r"(?:the )?\p{Lu}" if opening else r"(?:\p{Lu}\S* )+\p{Lu}\S*$", text[start:end])
            if mentions(text[start:end], "place") or (is_name and (opening or node.tag is Tag.DETAILS)):
                tail = regex.search(r"(?i),? (?:on|from|at)$|, (?!\p{Lu}|\d)(?-i:\p{Ll}).*", text[start:end])
                yield Target(node, Span(start, start + tail.start() if tail else end))


def _literal(document: Document, said: str) -> list[Target]:
    """A plural finds its singular, and a singular its plural, if the very words are not there."""
    for spelling in (said, f"{said}s", *(said.removesuffix(ending) for ending in ("s", "es"))):
        escaped = regex.escape(spelling).replace("'", "['’]")
        pattern = regex.compile(rf"(?i)(?<![\w£$€]|\d[.,:]){escaped}(?!\w|[.,:]\d)")
        found = [Target(text, Span(*one.span())) for text in _texts(document) for one in pattern.finditer(text.text)]
        if found and spelling:
            return [one if one.words != Target(one.node).words else Target(one.node) for one in found]
    return []


def alike(document: Document, new: str, share: float = _CORRECTED) -> list[Target]:
    """The run of as many words that is most like them, as a misspelt name is like the right one."""
    runs, count = [], len(words_of(new))
    for text in _texts(document):
        spans = [span for span in words(text.text) if is_word(span.of(text.text))]
        runs += [Target(text, Span(one.start, last.end)) for one, last in zip(spans, spans[count - 1 :], strict=False)]
    likeness = {one.words: SequenceMatcher(None, one.words.lower(), new.lower()).ratio() for one in runs}
    best = max(likeness, key=likeness.__getitem__, default="")
    return [one for one in runs if one.words == best and likeness[best] >= share]


def only(found: list[Target], noun: str) -> list[Target]:
    """The same words in two places are one fact."""
    if not found:
        raise UnsureError(f"I see no {noun} on this design. Which words do you mean?")
    if len(said := dict.fromkeys(one.words.casefold() for one in found)) > 1:
        choices = " or ".join(f"“{one.words}”" for one in found[:4])
        raise UnsureError(f"The design has {len(said)} of those. Which {noun} do you mean: {choices}?")
    return found


def _named_facts(phrase: str, document: Document) -> list[Target] | None:
    """For a phrase such as "door price" or "date of the final"."""
    for name, nouns in table("edits")["facts"].items():
        pattern = rf"(?:(?P<which>.+?)(?:['’]s?)? )??(?P<noun>{either(nouns)})(?P<all>s)?"
        if not (said := expression(rf"{pattern}(?: (?:of|for|on|in) {_ARTICLE}(?P<which>.+))?").fullmatch(phrase)):
            continue
        which = said["which"] or ""
        found = list(_venues(document)) if name == "venue" else facts_of(document, Kind[name.upper()], said["noun"])
        if tag := named_tag(which):
            found = [one for one in found if one.node.tag is tag]
        elif which and name != "venue" and not (len(found) == 1 and expression("<whole_fact>").fullmatch(which)):
            found = facts_of(document, Kind[name.upper()], said["noun"], which)
        elif not found and name == "percentage":
            found = [Target(node) for node in document.tagged(Tag.OFFER)]
        if found or not _literal(document, phrase):
            return found if said["all"] and found else only(found, phrase)
    return None


def find(phrase: Phrase, document: Document) -> list[Target]:
    """Raises UnsureError if what it names is not there, or is one of several."""
    if phrase.is_quoted:
        return only(_literal(document, phrase.words), f"“{phrase.words}”")
    bare = expression(f"^{_ARTICLE}|['’]s$").sub("", phrase.words)
    if tag := named_tag(bare):
        if not (nodes := [Target(node) for node in document.by_id.values() if node.tag is tag]):
            raise UnsureError(f"This design has no {tag.noun}.")
        return nodes
    # "The hall" is all of "St Anne's Hall".
    if is_one_of(bare, "place") and (venues := [one for one in _venues(document) if repeats(bare, one.words)]):
        return only(venues, bare)
    if found := _named_facts(bare, document) or _literal(document, phrase.words) or _literal(document, bare):
        return found if found[0].kind else only(found, f"“{bare}”")
    if passage := expression(_PASSAGE).fullmatch(bare):
        found = find(Phrase(phrase.label, passage["words"]), document)
        return [Target(one.node, enclosing(one, passage["unit"] == "line")) if one.span else one for one in found]
    is_name = expression(r"(?:(?:band|event|show)(?:['’]s)? )?name").fullmatch(bare)
    named = [Target(node) for node in document.tagged(Tag.HEADLINE) if is_name]
    return only(named or alike(document, bare, _MISTYPED), f"“{bare}”")
