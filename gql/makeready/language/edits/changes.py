"""Changes words once they are found: rewrites them, removes them, or adds more."""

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
from makeready.language.edits.requests import Phrase
from makeready.language.edits.rewording import replaced, without
from makeready.language.edits.targets import (
    Target,
    UnsureError,
    enclosing,
    find,
    item_of,
    named_tag,
)
from makeready.language.english import sentence_case
from makeready.language.facts import Kind, facts
from makeready.language.vocabulary import expression


def _last_first(editing: Editing, targets: list[Target]) -> Iterator[Target]:
    """So that changing one fact does not move those before it in the same text."""
    for target in sorted(targets, key=lambda one: -(one.span.start if one.span else 0)):
        if node := editing.document.by_id.get(target.node.id):
            yield replace(target, node=node)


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


def rewrite(editing: Editing, targets: list[Target], new: Phrase, request: str) -> bool:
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


def list_entry(words: str, language: str | None) -> Item:
    return read_item(regex.sub(r" (?:for|at) (?=\p{Sc}?\d[\d.:,]* ?(?i:[ap]m)?$)", " ", words), language)


def _is_entry(document: Document, words: str) -> bool:
    """Whether it has a name, and a value of the kind that the list's entries have."""
    kinds = {kind for own in document.tagged(Tag.ITEM_VALUE) for _, kind in facts(Target(own).words)}
    entry = list_entry(words, document.language)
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
            return rewrite(editing, [replace(beside, kind=None)], replace(words, words=both), request)
    new = words.words if words.is_quoted else sentence_case(words.words, document.language)
    entries = regex.split(r"(?<=\d)(?:,? and|,) ", new)
    is_item = document.tagged(Tag.LIST) and all(_is_entry(document, one) for one in entries)
    tag = (named_tag(part.words) if part else None) or (Tag.LIST if is_item else Tag.DETAILS)
    own = document.tagged(tag)
    if tag is Tag.LIST and own and isinstance(own[0], Repeat):
        items = items_in(own[0])
        longer = (*items, *(list_entry(one, document.language).but(section=items[-1].section) for one in entries))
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
