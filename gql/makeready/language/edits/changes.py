"""Changes of words: setting, removing and adding them."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from makeready.design.document import operations as op
from makeready.design.document.content import items_in
from makeready.design.document.nodes import Repeat, Tag, Text
from makeready.language.briefs.items import read_item
from makeready.language.colors import colors_named
from makeready.language.edits.editing import Editing
from makeready.language.edits.requests import Phrase
from makeready.language.edits.rewording import replaced, without
from makeready.language.edits.targets import Target, UnsureError, alike, facts_of, find, item_of, named_tag, only
from makeready.language.english import sentence_case
from makeready.language.facts import Kind, facts
from makeready.language.vocabulary import expression


def _last_first(editing: Editing, targets: list[Target]) -> Iterator[Target]:
    """So that changing one fact does not move those before it in the same text."""
    for target in sorted(targets, key=lambda one: -(one.span.start if one.span else 0)):
        if node := editing.document.by_id.get(target.node.id):
            yield replace(target, node=node)


def _stated(words: str, language: str | None) -> dict[Kind, str]:
    """The facts of words that are nothing but facts, as "6 May at 8pm" is."""
    if expression(r"free|\d+(?:[.,]\d\d)?").fullmatch(words):
        return {Kind.PRICE: words}
    found, rest = facts(words, language), words
    for span, _ in reversed(found):
        rest = rest[: span.start] + rest[span.end :]
    stated = {kind: span.of(words) for span, kind in found}
    return (
        stated
        if len(stated) == len(found) and expression(r"(?:\W|at|on|off|start|end|from|until)*").fullmatch(rest)
        else {}
    )


def _rewrite(editing: Editing, targets: list[Target], new: Phrase, request: str) -> bool:
    for target in _last_first(editing, targets):
        if target.node.tag is Tag.CODE:
            return editing.do(op.SetText(node=target.node.id, text=new.words), f"the QR code for “{new.words}”")
        if not isinstance(target.node, Text):
            return False
        words = new.words
        if target.kind and (ends := regex.fullmatch(r"(.+?)( ?[-–] ?| to )(.+)", target.words)):
            # Only one end of a range may be meant.
            is_one_end = not regex.search(r"[-–]| (?:to|till?|until) ", words)
            if is_one_end and expression(r"\b(?:end|finish|clos|until|till?\b)").search(request):
                words = f"{ends[1]}{ends[2]}{words}"
            elif is_one_end and expression(r"\b(?:start|open|begin|kick)").search(request):
                words = f"{words}{ends[2]}{ends[3]}"
        text = replaced(target, words, editing.document, new.is_quoted)
        said = f"“{target.words}” becomes “{words}”" if target.span else f"the {target.node.noun} reads “{text}”"
        editing.reword(target.node, text, said)
    return bool(targets)


def set_words(editing: Editing, part: Phrase | None, new: Phrase, request: str) -> bool:
    """With no part, a new fact takes the place of the one of its kind, and other words that of those most like them."""
    tag = named_tag(part.words) if part and not part.is_quoted else None
    if tag and (tag.role or tag is Tag.CODE) and not editing.document.tagged(tag):
        return add(editing, part, new)
    stated = {} if new.is_quoted else _stated(new.words, editing.document.language)
    targets = (
        find(part, editing.document)
        if part
        else []
        if stated or facts(new.words)
        else alike(editing.document, new.words)
    )
    names_it = len(stated) == 1 and targets and all(one.kind or facts(one.words) for one in targets)
    if tag and len(stated) == 1:
        # "Change the offer to 30%" means its figure.
        own = [one for one in facts_of(editing.document, next(iter(stated)), "") if one.node.tag is tag]
        targets = own if len(own) == 1 else targets
    elif stated and not (tag or names_it or (part and (part.is_quoted or regex.search(r"\d", part.words)))):
        # In "make the soup £7" the soup stays, and only says which price is meant.
        which = part.words if part and not any(one.kind for one in targets) else ""
        for kind, words in stated.items():
            found = facts_of(editing.document, kind, "email" * ("@" in words[1:]), which)
            _rewrite(
                editing, only(found, f"{kind} for “{which}”" if which else kind), replace(new, words=words), request
            )
        return True
    if len({one.words for one in targets}) > 1 and not all(one.span for one in targets):
        raise UnsureError(f"Which of those should read “{new.words}”?")
    return _rewrite(editing, targets, new, request)


def remove(editing: Editing, part: Phrase) -> bool:
    if not part.is_quoted and (colors := colors_named(part.words)):
        return editing.do(op.Restyle(avoided=tuple(colors[:8])), f"no {part.words.lower()}")
    if not part.is_quoted and expression("icons?").fullmatch(part.words):
        return editing.do(op.Restyle(icons=()), "no icons")
    targets = find(part, editing.document)
    for target in _last_first(editing, targets):
        node, item = target.node, item_of(editing.document, target.node)
        if item and node.tag is Tag.ITEM_TITLE and not (target.span and part.is_quoted):
            editing.do(op.Remove(node=item.id), f"“{Target(node).words}” off the list")
        elif isinstance(node, Text) and (text := without(target, editing.document)):
            editing.reword(node, text, f"no “{target.words}”")
        else:
            editing.document = editing.document.changed(lambda own, gone=node.id: None if own.id == gone else own)  # type: ignore[misc]
            editing.do(op.Remove(node=node.id), f"no “{Target(node).words}”" if target.span else f"no {node.noun}")
    return bool(targets)


def add(editing: Editing, part: Phrase | None, words: Phrase) -> bool:
    """Words for which no part is named go in the details, or in the list if they have a price."""
    document = editing.document
    new = words.words if words.is_quoted else sentence_case(words.words, document.language)
    entries = regex.split(r"(?<=\d)(?:,? and|,) ", new)
    is_item = document.tagged(Tag.LIST) and all([kind for _, kind in facts(one)] == [Kind.PRICE] for one in entries)
    tag = (named_tag(part.words) if part else None) or (Tag.LIST if is_item else Tag.DETAILS)
    own = document.tagged(tag)
    if tag is Tag.LIST and own and isinstance(own[0], Repeat):
        items = items_in(own[0])
        more = (read_item(regex.sub(r" (?:for|at) (?=\p{Sc})", " ", one), document.language) for one in entries)
        longer = (*items, *(item.but(section=items[-1].section) for item in more))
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
