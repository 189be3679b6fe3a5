"""Reads a chat message with no language model. Whatever is not clearly a request is left alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from makeready.design.brief import Brief
from makeready.design.document.document import Document
from makeready.design.document.operations import MAX_OPERATIONS, Operation
from makeready.design.formats import FORMATS, Canvas
from makeready.design.typeset import plain
from makeready.language.briefs.canvas import mentioned_canvas, stated_canvas
from makeready.language.colors import colors_named
from makeready.language.edits.changes import add, remove, set_words
from makeready.language.edits.editing import Editing
from makeready.language.edits.requests import NEW_WORDS, Label, Phrase, Request, read_requests
from makeready.language.edits.styling import hold, restyle
from makeready.language.edits.targets import UnsureError, named_tag
from makeready.language.english import words_of
from makeready.language.facts import facts
from makeready.language.limits import MAX_PROMPT_LENGTH
from makeready.language.meaning import Embed
from makeready.language.vocabulary import expression

_NO_DESIGN = Document.model_construct()  # type: ignore[call-arg]
_MOST_REQUESTS = 24
_LONGEST_REQUEST = 300
_SURE, _SURE_TO_LOSE_WORDS = 0.5, 0.8
_LOSING = (Label.REMOVE, Label.WORDS, Label.TITLE, Label.VENUE)
_REPEATABLE = (Label.SIZE, Label.WORDS, Label.ADDED, Label.COLOR, Label.PLACE)
_OPPOSITES = ((Label.LARGER, Label.SMALLER), (Label.DARKER, Label.LIGHTER), (Label.REMOVE, Label.WORDS))
_BARE_FORMATS = {key: key.replace("-", "[ -]") for key in FORMATS} | {
    "story": "stor(?:y|ies)",
    "instagram-post": "square",
    "linkedin-banner": "linked ?in",
    "facebook-cover": "facebook",
    "x-header": "twitter",
}
"""In a brief "story" or "square" may be the subject, but as a new size it can only be a format."""
_DICTATION = r"^(add an? \w+: )([^\"“'\n]+)$"
"""What follows the colon is as good as quoted."""
_POLITE = r"(?:(?:hi|hello|hey|ok|okay|thanks|sorry|oh|also|and|please|actually)\b[\s,.!]*)*"
_QUESTION = (
    r"(?:(?:what|how)(?! about)|which|why|when|where|who|is|are|does|do (?:we|i|you)|should|may|tell me|explain)\b"
)


@dataclass(frozen=True)
class NewDesign:
    prompt: str


@dataclass(frozen=True)
class Revision:
    """Changes to the current design, other sizes of it, or both."""

    operations: tuple[Operation, ...] = ()
    summary: str = ""
    """The operations in words, to complete "Revising the design:"."""
    canvases: tuple[Canvas, ...] = ()
    unread: tuple[str, ...] = ()
    """The requests of the message that nothing was made of."""


@dataclass(frozen=True)
class Undo:
    """Back to the design that the current one was made from."""


@dataclass(frozen=True)
class Unsure:
    """The message asks for a change, but not plainly enough. Nothing is changed."""

    question: str
    is_unread: bool = False
    """Whether its words were not understood at all, so that a language model might do better."""


def is_question(text: str) -> bool:
    """A request that is only put as a question is not one."""
    is_request = expression(r"\b(?:(?:can|could|would|will) (?:you|we(?! use)|it|the)|(?:how|what) about)\b").search(
        text
    )
    is_asked = text.endswith("?") and len(text.split()) > 4 and not is_request
    return is_asked or bool(expression(f"{_POLITE}{_QUESTION}").match(text))


def _canvas(words: str) -> Canvas | None:
    bare = (FORMATS[key].canvas for key, name in _BARE_FORMATS.items() if expression(rf"\b{name}\b").search(words))
    return stated_canvas(Brief(prompt=words)) or mentioned_canvas(words) or next(bare, None)


def _paired(request: Request) -> Iterator[tuple[list[Phrase], Phrase]]:
    """Each change with the parts that it is for: all of them, unless parts and changes take turns."""
    asked = (phrase for phrase in request.phrases if phrase.label is not Label.OTHER)
    runs = [list(run) for _, run in groupby(asked, lambda phrase: phrase.label is Label.PART)]
    if len(runs) == 3 and runs[1][0].label is Label.PART and runs[1][1:] and runs[0][0].label is not runs[2][0].label:
        # As in "remove the date and the logo is too big".
        runs[1:2] = runs[1][:-1], runs[1][-1:]
    step = 2 if len(runs) % 2 == 0 else len(runs)
    for start in range(0, len(runs), step):
        own = [phrase for run in runs[start : start + step] for phrase in run]
        parts = [phrase for phrase in own if phrase.label is Label.PART]
        # "It's a bit dark, lighten it" asks once.
        changes = {(one.label, one.words * (one.label in _REPEATABLE)): one for one in own if one not in parts}
        # A dish is found by its old name, so its new price comes before its new name.
        yield from ((parts, one) for one in sorted(changes.values(), key=lambda one: not facts(one.words)))


def _make(editing: Editing, parts: list[Phrase], change: Phrase, request: str) -> bool:
    part = parts[-1] if parts else None
    match change.label:
        case Label.SMALLER if part and colors_named(part.words):
            return remove(editing, part)
        case Label.REMOVE:
            return bool(parts) and all(remove(editing, one) for one in parts)
        case Label.LOCK | Label.UNLOCK | Label.SHOW:
            return bool(parts) and all(hold(editing, one, change.label) for one in parts)
        case Label.WORDS:
            return set_words(editing, part, change, request)
        case Label.TITLE if not (part or expression(r"\b(?:it|this|event|show)\b").search(request)):
            # Something else is being renamed.
            return False
        case Label.TITLE | Label.VENUE:
            return set_words(editing, part or Phrase(Label.PART, change.label), change, request)
        case Label.ADDED:
            # "Put 7pm as the time" and "where it says X put Y" name words that are there, and add none.
            is_there = part and not named_tag(part.words) and expression(r"\bas the\b|\bwhere it\b").search(request)
            return set_words(editing, part, change, request) if is_there else add(editing, part, change)
    return all(restyle(editing, one, change, request) for one in (*parts[:-1], part))


def _revision(requests: list[Request], document: Document) -> Revision | Unsure | None:
    editing, canvases, unread = Editing(document), list[Canvas](), list[str]()
    for place, request in enumerate(requests):
        if len(request.of(Label.OTHER)) == len(request.phrases):
            continue
        if editing.subject and all(one.label is Label.COLOR for one in request.phrases):
            # As in "make the title smaller and dark red".
            request = replace(request, phrases=(Phrase(Label.PART, editing.subject), *request.phrases))
        trial, changes = replace(editing), list(_paired(request))
        sizes = {one: canvas for _, one in changes if one.label is Label.SIZE and (canvas := _canvas(one.words))}
        is_sure = all(
            one.chance > (_SURE_TO_LOSE_WORDS if one.label in _LOSING else _SURE)
            for one in request.phrases
            if one.label is not Label.OTHER
        )
        if any(
            one.label in NEW_WORDS and not one.is_quoted and following.chance < _SURE_TO_LOSE_WORDS
            for one, following in pairwise(request.phrases)
            if following.label is Label.OTHER
        ):
            return Unsure("Where do the new words end? Put them in quotation marks.", is_unread=True)
        is_plain = changes and is_sure and len(request.said) <= _LONGEST_REQUEST and place < _MOST_REQUESTS
        is_torn = any(
            (one.label, other.label) in _OPPOSITES and own == others
            for own, one in changes
            for others, other in changes
        )
        if (
            is_plain
            and not is_torn
            and all(one in sizes or _make(trial, parts, one, request.said) for parts, one in changes)
        ):
            editing = replace(trial, subject=next((part.words for part in request.of(Label.PART)), ""))
            canvases += sizes.values()
        else:
            unread.append(request.said)
    if editing.operations or canvases:
        operations, summary = editing.operations[:MAX_OPERATIONS], ", ".join(dict.fromkeys(editing.said))
        return Revision(operations, summary, tuple(dict.fromkeys(canvases)), tuple(unread))
    return Unsure(f"I do not know how to do this: “{unread[0][:80]}”.", is_unread=True) if unread else None


def understand(text: str, document: Document | None, embed: Embed) -> NewDesign | Revision | Undo | Unsure | None:
    """`document` is the current design, if there is one. Raises InvalidError for an impossible size."""
    if len(text := text.strip()) > MAX_PROMPT_LENGTH or not words_of(text):
        return None
    requests = list(read_requests(expression(_DICTATION).sub(r"\1“\2”", plain(text)), embed))
    kinds = {one.label for request in requests for one in request.phrases if one.chance > _SURE} - {Label.OTHER}
    if Label.BRIEF in kinds:
        return NewDesign(text)
    if kinds == {Label.UNDO}:
        return Undo()
    try:
        wish = _revision(requests, document or _NO_DESIGN)
    except UnsureError as unsure:
        wish = Unsure(str(unsure))
    is_idle = isinstance(wish, Unsure) and (document is None or (wish.is_unread and is_question(text)))
    return None if is_idle else wish
