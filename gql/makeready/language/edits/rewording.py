"""Changes one fact of a text, and leaves the words round it as they are."""

import regex

from makeready.design.document.document import Document
from makeready.design.document.nodes import Tag, Text
from makeready.language.edits.targets import LINE_END, Target, UnsureError, enclosing
from makeready.language.english import sentence_case, tag, words_of
from makeready.language.facts import Kind, facts
from makeready.language.spans import Span, parts
from makeready.language.vocabulary import expression

_LEADING = regex.compile(r"(?i)(?:\b(?:on|at|in|from|until|till|by|for|the|this|next|every|just|only) )*$")
_JOINT = r"(?:\s*[,;:–—-]\s+|\s+(?:and|or|plus|&)\s+|\s*)"
_MOST_LABEL_WORDS = 3


def _as_kind(target: Target, new: str, language: str | None) -> str:
    """Refuses words that are not of the fact's kind, or that would lose a part of it."""
    if target.kind is Kind.PRICE and regex.fullmatch(r"\d[\d.,]*", new):
        return regex.sub(r"\d(?:[\d.,]*\d)?", new, target.words, count=1)
    if target.kind is Kind.PERCENTAGE and new.isdigit():
        return f"{new}%"
    is_of_kind = any(kind is target.kind for _, kind in facts(new, language))
    loses_day = target.kind is Kind.DATE and regex.search(r"\d", target.words) and not regex.search(r"\d", new)
    stands_in = new.lower() in ("tbc", "tba") or (target.kind is Kind.PRICE and new.lower() == "free")
    if not stands_in and (loses_day or not is_of_kind):
        raise UnsureError(f"What should “{target.words}” become? Give the whole {target.kind}.")
    return new


def replaced(target: Target, new: str, document: Document, exact: bool) -> str:
    """The node's text with the new words. `exact` ones were quoted."""
    assert isinstance(target.node, Text)
    text = target.node.text
    start, end = target.span or (0, len(text))
    new = _as_kind(target, new, document.language) if target.kind and not exact else new
    if (
        not exact
        and text[start:end][:1].isupper()
        and (start == 0 or text[start - 1] == "\n" or (text[start:end].istitle() and " " not in new))
    ):
        new = sentence_case(new, document.language)
    # "Change the discount to 30% off" must not print "off" twice, nor "to the Crown" a second "the".
    before, after = text[:start], text[end:]
    for space in regex.finditer(" ", new):
        before = regex.sub(rf"(?i)\b{regex.escape(new[: space.end()])}$", "", before)
        after = regex.sub(rf"(?i)^{regex.escape(new[space.start() :])}\b", "", after)
    after = regex.sub("^[ap]m", "", after) if regex.search("[ap]m$", new) else after
    return regex.sub(r"(?<=\ba)n? $", "n " if new[0].lower() in "aeio" else " ", before) + new + after


def without(target: Target, document: Document, exact: bool) -> str:
    """The node's text without those words, and without what meant nothing but for them, as "Tickets" or "on"."""
    if not (target.span and isinstance(target.node, Text)):
        return ""
    text, (start, end), clause = target.node.text, target.span, enclosing(target)
    rest = text[clause.start : start] + text[end : clause.end]
    is_label = len(words_of(rest)) <= _MOST_LABEL_WORDS and not regex.search(r"\d|\S +\p{Lu}", rest)
    # "No" means nothing without its "dogs", nor "at half time" without its "Raffle".
    tags = [tag(word)[:2] if word[0].isalpha() else "CD" for word in words_of(rest)]
    is_subject = (
        start == clause.start and tags[:1] not in (["NN"], ["CD"], ["CC"]) and not regex.match(r" \p{Lu}", rest)
    )
    is_stump = not (exact or target.kind or target.node.tag is Tag.HEADLINE) and (
        is_subject or ("NN" not in tags and not regex.search(r"(?<![\p{Sc}\d.,])\d", rest))
    )
    if (
        is_stump
        or expression(r"(?:\W|<denying>|<minor>|only)*").fullmatch(rest)
        or (
            target.kind
            and is_label
            and target.node.tag is not Tag.HEADLINE
            and not regex.search(r"(?i)\b(?:at|in) (?!\s*$)\w", rest)
        )
    ):
        start, end = clause
    elif (leading := _LEADING.search(text[clause.start : start])) and (target.kind or end == clause.end):
        start -= len(leading[0])
    line = next((line for line in parts(text, LINE_END) if line.meets(Span(start, end))), Span(start, end))
    before, after = text[line.start : start], text[end : line.end]
    if not words_of(before):
        kept = regex.sub(rf"^{_JOINT}", "", after)
        kept = sentence_case(kept, document.language) if not text[start].islower() else kept
    elif not words_of(after):
        kept = regex.sub(rf"{_JOINT}$", "", before) + after
    else:
        kept = before.rstrip() + (regex.sub(r"^\s*[,;]", "", after) if before.rstrip()[-1] in ",;" else after)
    if words_of(kept):
        return text[: line.start] + kept + text[line.end :]
    return regex.sub(
        r"(?: · |\n)?\0(?!^)|^\0(?: · |\n)?",
        "",
        regex.sub(r"^\0(?: · |\n)?|(?<=\n)\0 · ", "", f"{text[: line.start]}\0{text[line.end :]}"),
    )
