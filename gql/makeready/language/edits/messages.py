"""Reads a chat message with no language model. Whatever is not clearly a request is left alone."""

from dataclasses import dataclass, replace

from makeready.design.brief import Brief
from makeready.design.document.document import Document
from makeready.design.document.operations import MAX_OPERATIONS, Operation
from makeready.design.formats import FORMATS, Canvas
from makeready.design.typeset import plain
from makeready.language.briefs.canvas import mentioned_canvas, stated_canvas
from makeready.language.colors import colors_named
from makeready.language.edits.changes import add, remove
from makeready.language.edits.editing import Editing
from makeready.language.edits.pairing import paired, trails_off
from makeready.language.edits.replacing import set_words
from makeready.language.edits.requests import Label, Phrase, Request, read_requests
from makeready.language.edits.styling import hold, restyle
from makeready.language.edits.targets import UnsureError, named_tag, respelt
from makeready.language.english import words_of
from makeready.language.limits import MAX_PROMPT_LENGTH
from makeready.language.meaning import Embed
from makeready.language.vocabulary import expression

_NO_DESIGN = Document.model_construct()  # type: ignore[call-arg]
_MOST_REQUESTS = 24
_LONGEST_REQUEST = 300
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
_RENAMING = r"(?=.*\b(?:it|this|event|show)\b).*(?:call|nam|titl|head)"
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


def _make(editing: Editing, parts: list[Phrase], change: Phrase, request: str) -> bool:
    parts = [one if one.is_quoted else replace(one, words=respelt(editing.document, one.words)) for one in parts]
    part = parts[-1] if parts else None
    match change.label:
        case Label.SMALLER if part and colors_named(part.words):
            return remove(editing, part, request)
        case Label.REMOVE:
            return bool(parts) and all(remove(editing, one, request) for one in parts)
        case Label.LOCK | Label.UNLOCK | Label.SHOW:
            return bool(parts) and all(hold(editing, one, change.label) for one in parts)
        case Label.WORDS:
            return set_words(editing, part, change, request)
        case Label.TITLE if not (part or expression(_RENAMING).search(request)):
            # It may be something else that is renamed.
            return set_words(editing, None, change, request)
        case Label.TITLE | Label.VENUE:
            return set_words(editing, part or Phrase(Label.PART, change.label), change, request)
        case Label.ADDED:
            # "Put 7pm as the time" and "where it says X put Y" name words that are there, and add none.
            is_there = part and not named_tag(part.words) and expression(r"\bas the\b|\bwhere it\b").search(request)
            return set_words(editing, part, change, request) if is_there else add(editing, part, change, request)
    return all(restyle(editing, one, change, request) for one in (*parts[:-1], part))


def _revision(requests: list[Request], editing: Editing) -> Revision | Unsure | None:
    canvases, unread = list[Canvas](), list[str]()
    for place, request in enumerate(requests):
        if len(request.of(Label.OTHER)) == len(request.phrases):
            continue
        if editing.subject and all(one.label is Label.COLOR for one in request.phrases):
            # As in "make the title smaller and dark red".
            request = replace(request, phrases=(Phrase(Label.PART, editing.subject), *request.phrases))
        if trails_off(request):
            return Unsure("Where do the new words end? Put them in quotation marks.", is_unread=True)
        trial = replace(editing)
        changes = (
            paired(request, editing.document)
            if len(request.said) <= _LONGEST_REQUEST and place < _MOST_REQUESTS
            else []
        )
        sizes = {one: canvas for _, one in changes if one.label is Label.SIZE and (canvas := _canvas(one.words))}
        # In "a tall one for stories" the format says it all.
        changes = [(parts, one) for parts, one in changes if one in sizes or not (sizes and one.label is Label.SIZE)]
        if changes and all(one in sizes or _make(trial, parts, one, request.said) for parts, one in changes):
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
    kinds = {one.label for request in requests for one in request.phrases if one.is_sure} - {Label.OTHER}
    if Label.BRIEF in kinds:
        return NewDesign(text)
    if kinds == {Label.UNDO}:
        return Undo()
    try:
        wish = _revision(requests, Editing(document or _NO_DESIGN, embed))
    except UnsureError as unsure:
        wish = Unsure(str(unsure))
    is_idle = isinstance(wish, Unsure) and (document is None or (wish.is_unread and is_question(text)))
    return None if is_idle else wish
