"""Changes of words: setting, removing and adding them."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from makeready.design.brief import Item
from makeready.design.document import operations as op
from makeready.design.document.content import items_in
from makeready.design.document.document import Document
from makeready.design.document.nodes import Repeat, Tag, Text
from makeready.language.briefs.items import read_item
from makeready.language.colors import colors_named
from makeready.language.edits.editing import Editing
from makeready.language.edits.requests import Label, Phrase
from makeready.language.edits.rewording import replaced, without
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
from makeready.language.english import is_known, repeats, sentence_case, stems
from makeready.language.facts import Kind, facts
from makeready.language.spans import Span
from makeready.language.vocabulary import expression


def _last_first(editing: Editing, targets: list[Target]) -> Iterator[Target]:
    """So that changing one fact does not move those before it in the same text."""
    for target in sorted(targets, key=lambda one: -(one.span.start if one.span else 0)):
        if node := editing.document.by_id.get(target.node.id):
            yield replace(target, node=node)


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


def _fitted(target: Target, words: str, request: str) -> str:
    """A new date or time, with what is to stay of the old one: the other end of a range, or the day of the week."""
    ending = expression(r"\b(?:end|extend|finish|clos|last|deadline|(?:until|till?|through|by)\b)")
    is_start = expression(r"\b(?:start|begin|kick)").search(request)
    is_end = ending.search(request) and not is_start
    if regex.search(r"[-–]| (?:to|till?|until) ", words):
        return words
    if ends := regex.fullmatch(r"(.+?)( ?[-–] ?| to )(.+)", target.words):
        is_start = is_start or expression(r"\bopen").search(request)
        return f"{ends[1]}{ends[2]}{words}" if is_end else f"{words}{ends[2]}{ends[3]}" if is_start else words
    is_moved = expression(r"\b(?:postpon|mov|push|put|delay)").search(request)
    if is_end and not (is_moved or ending.search(enclosing(target, whole_line=True).of(Target(target.node).words))):
        raise UnsureError(f"Should “{words}” replace “{target.words}”, or be added as the end?")
    day = regex.match(r"(\p{L}+day),? ", target.words)
    return day[0] + words if day and day[1].lower() in request.lower() and "day" not in words.lower() else words


def _rewrite(editing: Editing, targets: list[Target], new: Phrase, request: str) -> bool:
    for target in _last_first(editing, targets):
        if target.node.tag is Tag.CODE:
            return editing.do(op.SetText(node=target.node.id, text=new.words), f"the QR code for “{new.words}”")
        if not isinstance(target.node, Text):
            return False
        words = _fitted(target, new.words, request) if target.kind in (Kind.DATE, Kind.TIME) else new.words
        text = replaced(target, words, editing.document, new.is_quoted)
        said = f"“{target.words}” becomes “{words}”" if target.span else f"the {target.node.noun} reads “{text}”"
        editing.reword(target.node, text, said)
    return bool(targets)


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
        _rewrite(editing, only(targets, next(iter(stated), "figure")), replace(new, words=words), request)
    return True


def _set_item(editing: Editing, target: Target, new: Phrase, request: str) -> bool:
    """An entry is called by its last word, so "the soup" is all of "Tomato soup"."""
    item, entry = item_of(editing.document, target.node), _entry(new.words, editing.document.language)
    said, title = regex.escape(target.words), entry.title
    if target.span and expression(rf"\b(?:the|today['’]s) {said}\b").search(request):
        is_kind = expression(rf"{said}(?: is|['’]s)\b").search(request) and not repeats(target.words, title)
        target, title = Target(target.node), f"{title} {target.words}" if is_kind else title
    values = [Target(own) for own in (item.children if item else ()) if own.tag is Tag.ITEM_VALUE]
    if entry.value and not entry.detail and _rewrite(editing, values, replace(new, words=entry.value), request):
        return _rewrite(editing, [target], replace(new, words=title), request)
    return _rewrite(editing, [target], replace(new, words=new.words if entry.value or entry.detail else title), request)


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
    return _rewrite(editing, [_whole_name(one, new, request) for one in targets], new, request)


def remove(editing: Editing, part: Phrase, request: str) -> bool:
    if not part.is_quoted and (colors := colors_named(part.words)):
        return editing.do(op.Restyle(avoided=tuple(colors[:8])), f"no {part.words.lower()}")
    if not part.is_quoted and expression("icons?").fullmatch(part.words):
        return editing.do(op.Restyle(icons=()), "no icons")
    targets = find(editing, part, request)
    if expression(r"\b(?:line|sentence)\b").search(request):
        targets = [replace(one, span=enclosing(one)) if one.span else one for one in targets]
    for target in _last_first(editing, targets):
        node, item = target.node, item_of(editing.document, target.node)
        if item and node.tag is Tag.ITEM_TITLE and not (target.span and part.is_quoted):
            editing.do(op.Remove(node=item.id), f"“{Target(node).words}” off the list")
        elif isinstance(node, Text) and (text := without(target, editing.document, part.is_quoted)):
            editing.reword(node, text, f"no “{target.words}”")
        else:
            editing.do(op.Remove(node=node.id), f"no “{Target(node).words}”" if target.span else f"no {node.noun}")
    return bool(targets)


def _entry(words: str, language: str | None) -> Item:
    return read_item(regex.sub(r" (?:for|at) (?=\p{Sc}?\d[\d.:,]* ?(?i:[ap]m)?$)", " ", words), language)


def _is_entry(document: Document, words: str) -> bool:
    """Whether it has a name, and a value of the kind that the list's entries have."""
    kinds = {kind for own in document.tagged(Tag.ITEM_VALUE) for _, kind in facts(Target(own).words)}
    entry = _entry(words, document.language)
    return not entry.detail and any(kind in (kinds or {Kind.PRICE}) for _, kind in facts(entry.value or ""))


def add(editing: Editing, part: Phrase | None, words: Phrase, request: str) -> bool:
    """Words for which no part is named go in the details, or in the list if they are like its entries."""
    document = editing.document
    if (
        part
        and not named_tag(part.words)
        and (side := expression(r"\b(?:(after)|before|in front of)\b").search(request))
    ):
        for beside in find(editing, part, request)[:1]:
            both = f"{beside.words} {words.words}" if side[1] else f"{words.words} {beside.words}"
            return _rewrite(editing, [replace(beside, kind=None)], replace(words, words=both), request)
    new = words.words if words.is_quoted else sentence_case(words.words, document.language)
    entries = regex.split(r"(?<=\d)(?:,? and|,) ", new)
    is_item = document.tagged(Tag.LIST) and all(_is_entry(document, one) for one in entries)
    tag = (named_tag(part.words) if part else None) or (Tag.LIST if is_item else Tag.DETAILS)
    own = document.tagged(tag)
    if tag is Tag.LIST and own and isinstance(own[0], Repeat):
        items = items_in(own[0])
        longer = (*items, *(_entry(one, document.language).but(section=items[-1].section) for one in entries))
        return editing.do(op.SetItems(items=longer), f"“{new}” on the list")
    if not (tag.role or tag is Tag.CODE):
        return False
    if not own:
        said = "a QR code for" if tag is Tag.CODE else f"the {tag.noun} reads"
        return editing.do(op.Add(tag=tag, content=new), f"{said} “{new}”")
    if tag not in (Tag.DETAILS, Tag.LEGAL) or not isinstance(last := own[-1], Text):
        raise UnsureError(f"The design already has a {tag.noun}. Should I change it to “{new}”? If so, say that.")
    joint = "\n" if tag is Tag.DETAILS else " · "
    return editing.reword(last, last.text + joint + new, f"“{new}” added to the {tag.noun}")
