"""What a reply says and does."""

import textwrap
from dataclasses import dataclass
from uuid import UUID

from makeready.access.metered_chat import MeteredChat
from makeready.brands.citations import guidelines_of
from makeready.conversations.context import assemble
from makeready.conversations.memory import noted_from
from makeready.conversations.message import Message
from makeready.conversations.personas import read_personas
from makeready.conversations.pinecone.client import Pinecone
from makeready.conversations.replies.asking import Answer, Decision, DesignWish, answering_turns, deciding_turns
from makeready.conversations.replies.outcome import outcome
from makeready.conversations.replies.stream import Reply
from makeready.conversations.sessions import readable_conversation
from makeready.db.pool import Connection, Row
from makeready.design.brief import Brief, Copy
from makeready.design.document.document import Document
from makeready.design.formats import FORMATS, Canvas
from makeready.documents.answers import answering_passages
from makeready.errors import InvalidError
from makeready.generations.creation import create_generations
from makeready.generations.derivation import resize_generation, revise_generation
from makeready.generations.generation import Generation, read_generations
from makeready.generations.iterations import read_design
from makeready.generations.loop import Workshop
from makeready.generations.request import Request
from makeready.generations.submission import Placement
from makeready.language.edits.messages import NewDesign, Revision, Undo, Unsure, is_question, understand
from makeready.models.chat import ChatModel, ModelError
from makeready.models.local import embed

_BUDGET = 2000
_ABILITIES = (
    "I can make a design (“a poster for a jazz night”); change its words, dates, prices, sizes, colours or style"
    " (“change the time to 7pm”, “darker”); move its parts; resize it (“now as a story”);"
    " undo a change; remember colours that you like or avoid;"
    " and quote this workspace's documents when you ask a question."
)


@dataclass(frozen=True)
class Exchange:
    """A message and the reply that is being written to it."""

    workshop: Workshop
    pinecone: Pinecone | None
    asked: Message
    reply: Reply
    design: Generation | None
    """What "it" means."""


async def respond(exchange: Exchange) -> str | None:
    """Returns the words that the reply still lacks, or None if it has started a design and must wait for it."""
    workshop, reply, asked = exchange.workshop, exchange.reply, exchange.asked
    if made_id := reply.message.generation_id:
        async with workshop.database.as_actor(reply.user_id) as connection:
            made = next(iter(await read_generations(connection, [made_id])), None)
            return await outcome(connection, made, exchange.design)
    if reply.message.content:
        return " … I was interrupted. Please ask again."
    async with workshop.database.as_actor(reply.user_id) as connection:
        conversation = await readable_conversation(connection, asked.conversation_id)
        noted = await noted_from(connection, asked.id)
        document = (await read_design(connection, exchange.design))[0] if exchange.design else None
    wish: DesignWish | Answer | Unsure | None = await workshop.isolation.run(understand, asked.content, document, embed)
    note = f"Noted for your designs from now on: {'; '.join(noted).lower()}." if noted else ""
    if note and not (isinstance(wish, NewDesign) or (isinstance(wish, DesignWish) and document)):
        return note

    failure = ""
    if workshop.chat and (wish is None or (isinstance(wish, Unsure) and wish.is_unread)):
        try:
            if (wish := await _ask_model(exchange, workshop.chat, conversation["persona_id"], document)) == Answer():
                return ""
        except ModelError as error:
            failure = f"\n(The language model failed: {error}.)\n"
    if isinstance(wish, DesignWish):
        await _design(exchange, wish, note)
        return None
    if isinstance(wish, Unsure):
        return f"{failure}I changed nothing. {wish.question}" + f" {_ABILITIES}" * wish.is_unread
    asks = is_question(asked.content)
    if passages := await _cited(exchange):
        return failure + "\n\n".join(_quoted(passage, number) for number, passage in enumerate(passages, 1))
    unanswered = "I found nothing about that in this workspace's documents. " * asks
    return failure + unanswered + _ABILITIES + ("" if workshop.chat else " For anything else I need a language model.")


async def _ask_model(
    exchange: Exchange, model: ChatModel, persona_id: UUID, document: Document | None
) -> DesignWish | Answer:
    """An answer has been written by the time this returns."""
    shown = document.wording if document else None
    workshop, reply, asked = exchange.workshop, exchange.reply, exchange.asked
    chat, text = MeteredChat(model, workshop.database, reply.user_id, asked.workspace_id), asked.content
    window = await assemble(
        workshop.embeddings, exchange.pinecone, reply.user_id, asked.conversation_id, text, _BUDGET, asked.position
    )
    wish = (
        Answer()
        if is_question(text)
        else (await chat.fill(Decision, deciding_turns(window, shown, text))).wish(shown or Copy())
    )
    if isinstance(wish, Answer):
        async with workshop.database.as_actor(reply.user_id) as connection:
            persona = next(iter(await read_personas(connection, [persona_id])), None)
        passages = [f"{_place(passage)}: {passage['text']}" for passage in await _cited(exchange)]
        async with reply.dictation() as heard:
            await chat.write(answering_turns(window, persona, passages, text), heard)
    return wish


async def _cited(exchange: Exchange) -> list[Row]:
    workshop, reply, asked = exchange.workshop, exchange.reply, exchange.asked
    async with workshop.database.as_actor(reply.user_id) as connection:
        kit_id = exchange.design.request.brand_kit_id if exchange.design else None
        own = await guidelines_of(connection, asked.workspace_id, kit_id)
    text = asked.content
    asks = is_question(text) or text.rstrip().endswith("?")
    passages = await answering_passages(workshop.embeddings, reply.user_id, asked.workspace_id, text, own, asks=asks)
    await reply.cite([passage["id"] for passage in passages])
    return passages


def _quoted(passage: Row, number: int) -> str:
    return f"[{number}] “{passage['text']}” — {_place(passage)}"


def _place(passage: Row) -> str:
    headings = " > ".join(heading for heading in passage["heading_path"][-2:] if heading != passage["title"])
    clause, page = (passage[name] and f"{name} {passage[name]}" for name in ("clause", "page"))
    place = ", ".join(filter(None, (passage["title"], f"version {passage['number']}", clause, page)))
    return f"{place} ({headings})" if headings else place


async def _design(exchange: Exchange, wish: DesignWish, note: str) -> None:
    reply = exchange.reply
    async with exchange.workshop.database.as_actor(reply.user_id) as connection:
        await reply.hold(connection)
        generation, words = await _grant(connection, exchange, wish)
        await connection.execute(
            "UPDATE makeready.message_keys SET generation_id = $2 WHERE id = $1", reply.message.id, generation.id
        )
        await reply.write(connection, f"{note} {words}".lstrip())


async def _grant(connection: Connection, exchange: Exchange, wish: DesignWish) -> tuple[Generation, str]:
    if isinstance(wish, NewDesign):
        request, placement = Request(brief=Brief(prompt=wish.prompt)), Placement(exchange.asked.workspace_id)
        (started,) = await create_generations(connection, request, placement)
        return started, "Starting a new design."
    if (design := exchange.design) is None:
        raise InvalidError("There is no design in this conversation yet. Tell me what to make first.")
    if isinstance(wish, Undo):
        if not (design.parent_id and (parents := await read_generations(connection, [design.parent_id]))):
            raise InvalidError("This design has no earlier version.")
        return parents[0], "Back to the version before."
    if wish.operations and not wish.canvases:
        return await revise_generation(connection, design.id, wish.operations), _account_of(wish)
    first, *_ = await resize_generation(connection, design.id, wish.canvases, operations=wish.operations)
    return first, _account_of(wish)


def _account_of(revision: Revision) -> str:
    sentences = (
        ("Revising the design: {}.", revision.summary),
        ("Composing the design again: {}.", "; ".join(map(_described, revision.canvases))),
        ("I could not act on {}.", ", ".join(f"“{textwrap.shorten(clause, 80)}”" for clause in revision.unread[:5])),
    )
    return " ".join(sentence.format(words) for sentence, words in sentences if words)


def _described(canvas: Canvas) -> str:
    return f"{f'{FORMATS[canvas.format].name}, ' if canvas.format else ''}{canvas.width}×{canvas.height}"
