"""Decides which words of a design some new ones take the place of."""

from dataclasses import replace

import regex

from makeready.design.document.document import Document
from makeready.design.document.nodes import Tag
from makeready.language.edits.changes import add, list_entry, rewrite
from makeready.language.edits.editing import Editing
from makeready.language.edits.requests import Label, Phrase
from makeready.language.edits.targets import (
    Target,
    UnsureError,
    alike,
    enclosing,
    facts_of,
    find,
    item_of,
    matching,
    named_tag,
    only,
    told_apart,
)
from makeready.language.english import is_known, repeats, stems
from makeready.language.facts import Kind, facts
from makeready.language.spans import Span
from makeready.language.vocabulary import expression


def _has_figure(words: str) -> bool:
    return any(map(str.isdigit, words))


def _stated(words: str, language: str | None) -> dict[Kind, str]:
    """The facts of words that are nothing but facts, as "6 May at 8pm" is."""
    if expression(r"free|\d+[.,]\d\d").fullmatch(words):
        return {Kind.PRICE: words}
    found, rest = facts(words, language), words
    for span, _ in reversed(found):
        rest = rest[: span.start] + rest[span.end :]
    stated = {kind: span.of(words) for span, kind in found}
    is_bare = expression(r"(?:\W|at|on|off|start|end|from|until|till?|each)*").fullmatch(rest)
    return stated if len(stated) == len(found) and is_bare else {}


def _shaped_like(document: Document, new: str) -> list[Target]:
    """The words that differ from the new ones only in their figures and names, as "16 hours" does from "20 hours"."""
    name = r"(?-i:\p{Lu}\p{Ll}+)(?: on| at)? (?=\d{3})"
    called = regex.match(name, new)
    pattern = regex.sub(
        r"(\d+)(?:[.,]\d+)*|(?<=\p{L})s?$|\W",
        lambda part: (
            rf"\d{{{max(1, len(part[1]) - 1)},{len(part[1]) + 1}}}(?:[.,]\d+)*"
            if part[1]
            else "s?"
            if part[0] in "s"
            else regex.escape(part[0])
        ),
        new[called.end() if called else 0 :],
    )
    found = matching(document, name * bool(called) + pattern)
    return [one for one in found if not (called and is_known(one.words.split()[0].lower()))]


def _set_facts(editing: Editing, part: Phrase | None, new: Phrase, request: str) -> bool:
    """Each new fact takes the place of the one of its kind that is meant. In "make the soup £7" the soup stays."""
    document, context = editing.document, request.replace(new.words, "")
    tag = named_tag(part.words.split()[-1]) if part else None
    which = part.words if part and not tag else ""

    def chosen(found: list[Target], is_distinct: bool) -> list[Target]:
        """There is seldom more than one phone number or link, whatever it is called."""
        own = [one for one in found if tag in (None, one.node.tag)]
        # "15 September" is for a date, and not for the "Mon" of a timetable.
        own = [one for one in own if which or _has_figure(one.words) == _has_figure(new.words)] or own
        if new.words.isdigit() and not (tag or stated):
            own = [
                one
                for one in own
                if one.node.tag is Tag.ITEM_VALUE or stems(context).keys() & stems(Target(one.node).words)
            ]
        return own if is_distinct and len(own) == 1 else told_apart(editing, own, which, context)

    stated = _stated(new.words, document.language)
    found = {
        words: chosen(facts_of(document, kind, words), kind in (Kind.PHONE, Kind.LINK, Kind.CODE))
        for kind, words in stated.items()
    }
    if _has_figure(new.words) and not (found and all(found.values())):
        found = {new.words: chosen(_shaped_like(document, new.words), not (stated or new.words.isdigit()))}
    if not (found and all(found.values())):
        return False
    # The later fact first, so that changing it does not move the earlier.
    for words, targets in sorted(found.items(), key=lambda pair: pair[1][0].span or (0, 0), reverse=True):
        rewrite(editing, only(targets, next(iter(stated), "figure")), replace(new, words=words), request)
    return True


def _set_item(editing: Editing, target: Target, new: Phrase, request: str) -> bool:
    """An entry is called by its last word, so "the soup" is all of "Tomato soup"."""
    item, entry = item_of(editing.document, target.node), list_entry(new.words, editing.document.language)
    said, title = regex.escape(target.words), entry.title
    if target.span and expression(rf"\b(?:the|today['’]s) {said}\b").search(request):
        is_kind = expression(rf"{said}(?: is|['’]s)\b").search(request) and not repeats(target.words, title)
        target, title = Target(target.node), f"{title} {target.words}" if is_kind else title
    values = [Target(own) for own in (item.children if item else ()) if own.tag is Tag.ITEM_VALUE]
    if entry.value and not entry.detail and rewrite(editing, values, replace(new, words=entry.value), request):
        return rewrite(editing, [target], replace(new, words=title), request)
    return rewrite(editing, [target], replace(new, words=new.words if entry.value or entry.detail else title), request)


def _whole_name(target: Target, new: Phrase, request: str) -> Target:
    """A new name takes the place of a whole name, of which the request may give one word, or only its title."""
    if not (target.span and new.words.istitle() and " " in new.words and " " not in target.words) or target.kind:
        return target
    text, line = Target(target.node).words, enclosing(target, whole_line=True)
    is_title = expression(rf"{regex.escape(target.words)} is\b").search(request) and target.words.islower()
    names = (Span(*found.span()) for found in regex.finditer(r"(?<=\p{Ll} )\p{Lu}\w+(?: \p{Lu}\w+)+", text))
    inside = Span(target.span.start, target.span.end + 2 * bool(is_title))
    own = (name for name in names if name.meets(inside) and regex.search(r"\b\p{Ll}|^With", line.of(text)))
    return replace(target, span=next(own, target.span))


def set_words(editing: Editing, part: Phrase | None, new: Phrase, request: str) -> bool:
    """With no part, new words take the place of those most like them."""
    document = editing.document
    if expression(rf"\bby {regex.escape(new.words)}").search(request) and not regex.search(r"\p{L}{3}", new.words):
        raise UnsureError(f"What should it come to, when changed by {new.words}?")
    old = expression(r",? (?:instead of|rather than|not)(?: just)? ([^,!?]+)$").search(request)
    if old and new.words not in old[1] and matching(document, regex.escape(old[1])):
        # These are the very words that are to go.
        part, new = Phrase(Label.PART, old[1], is_quoted=True), replace(new, words=new.words.removesuffix(old[0]))
    tag = named_tag(part.words) if part and not part.is_quoted else None
    if tag and (tag.role or tag is Tag.CODE) and not document.tagged(tag):
        return add(editing, part, new, request)
    if tag and not new.is_quoted and expression(rf"\b(?:an?|some) {regex.escape(new.words)}").search(request):
        # As in "give the title a halo", which tells of a thing and gives no words.
        return False
    is_named = part and (part.is_quoted or _stated(part.words, document.language) or _has_figure(part.words))
    is_whole = tag and not _stated(new.words, document.language)
    if not (is_named or is_whole or (part and new.is_quoted)) and _set_facts(editing, part, new, request):
        return True
    stated = {} if new.is_quoted or is_named or tag else _stated(new.words, document.language)
    is_fact = _has_figure(new.words) or facts(new.words)
    is_spelling = part and not new.is_quoted and expression(r"\b(?:mis)?spel|\btypo").search(request)
    if is_spelling and part and not matching(document, regex.escape(part.words)):
        # A spelling mends some words, and never replaces a whole text.
        part = None
    targets = find(editing, part, request) if part else [] if is_fact else alike(document, new.words)
    if stated and not all(one.kind for one in targets):
        raise UnsureError(f"I see no {next(iter(stated))} for that on this design. Which words should change?")
    if len({one.words for one in targets}) > 1:
        raise UnsureError(f"Which of those should read “{new.words}”?")
    if len(targets) == 1 and targets[0].node.tag is Tag.ITEM_TITLE and not new.is_quoted:
        return _set_item(editing, targets[0], new, request)
    number = expression(r"(?:(?:number|no\.?) )?(\d+)").fullmatch(new.words)
    if number and targets and not targets[0].kind and len(figures := regex.findall(r"\d+", targets[0].words)) == 1:
        # A new house number leaves the street as it is.
        new = replace(new, words=targets[0].words.replace(figures[0], number[1]))
    return rewrite(editing, [_whole_name(one, new, request) for one in targets], new, request)
