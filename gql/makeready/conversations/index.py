"""Messages as a corpus of the search engine. Each conversation is a scope, so a search reads only the caller's."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from makeready.access.permissions import Permission, require
from makeready.conversations.end_users import belongs_to, checked_end_user
from makeready.conversations.message import Message
from makeready.conversations.sessions import readable_conversation
from makeready.db.pool import Connection
from makeready.errors import NotFoundError
from makeready.inputs import checked_moment
from makeready.search.corpus import Bind, Corpus, Selection
from makeready.search.indexing import Item, index_items

YEARS = range(1, 10_000)
"""Imported histories mark an unknown time with the calendar's first or last day."""

MESSAGES = Corpus(
    "message",
    items="makeready.message_keys",
    # An answer seldom repeats the words of its question, and a speaker's point often spans two of their
    # turns. So each turn borrows from the two before it and the two after it.
    neighbours="""
        SELECT key.id, beside.id FROM makeready.message_keys AS key, LATERAL (
            SELECT id FROM makeready.message_keys
            WHERE conversation_id = key.conversation_id AND position BETWEEN key.position - 2 AND key.position + 2
                AND position <> key.position OFFSET 0
        ) AS beside
        WHERE key.id = ANY ($1)
    """,
    neighbour_share=0.5,
    reranked=30,
)


def as_item(message: Message) -> Item:
    text = f"{message.author}: {message.content}" if message.author else message.content
    metadata = {"role": message.role.value.upper()} | ({"author": message.author} if message.author else {})
    return Item(message.id, message.conversation_id, text, metadata, name=str(message.position))


# Another's reply may quote a document that has been restricted since it was indexed.
_READABLE = "EXISTS (SELECT FROM makeready.messages WHERE (id, created_at) = (item.id, item.created_at) OFFSET 0)"


async def select_messages(
    connection: Connection,
    workspace_id: UUID | None,
    conversation_id: UUID | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    *,
    end_user: str | None,
    shared: bool = True,
) -> Selection:
    """One conversation, or all of the caller's in a workspace, by default with those that others have shared.

    Without a conversation, only the end user's are taken, and with no end user only those that have none.
    """
    checked_end_user(end_user)
    since, until = checked_moment(since, "since", YEARS), checked_moment(until, "until", YEARS)
    scopes: Sequence[UUID]
    if conversation_id:
        conversation = await readable_conversation(connection, conversation_id)
        if end_user not in (None, conversation["end_user"]):
            raise NotFoundError(f"This end user has no conversation {conversation_id}.", ("conversation_id",))
        scopes = [conversation_id]
    else:
        scopes = await connection.fetchval(
            f"""
            SELECT ARRAY(
                SELECT id FROM makeready.conversations
                WHERE id = ANY ((SELECT makeready_private.permitted_conversations('conversations.read'))::uuid[])
                    AND workspace_id = $1 AND archived_at IS NULL AND ($2 OR user_id = makeready.actor_id())
                    AND {belongs_to(end_user, "$3")}
                ORDER BY id)
            """,
            await require(connection, workspace_id, Permission.CONVERSATIONS_READ),
            shared,
            end_user,
        )

    theirs = shared and await connection.fetchval(
        "SELECT EXISTS (SELECT FROM makeready.conversations WHERE id = ANY ($1) AND user_id <> makeready.actor_id())",
        scopes,
    )

    def where(bind: Bind) -> str:
        bounds = ((">=", since), ("<", until))
        tests = [f"item.created_at {test} {bind(at, 'timestamptz')}" for test, at in bounds if at]
        return " AND ".join([*tests, _READABLE] if theirs else tests)

    return Selection(tuple(scopes), where if since or until or theirs else None)


async def index_messages(connection: Connection, messages: Sequence[Message]) -> None:
    """Of one conversation. A reply that quotes a restricted document stays out, as counts would reveal it."""
    cited = [passage_id for message in messages for passage_id in message.citations]
    open_to_all = (
        await connection.fetch(
            "SELECT passage.id FROM makeready.passages AS passage"
            " JOIN makeready.documents ON documents.id = document_id"
            " WHERE passage.id = ANY ($1) AND role_ids = '{}'",
            cited,
        )
        if cited
        else []
    )
    quotable = {row["id"] for row in open_to_all}
    items = [as_item(message) for message in messages if message.complete and quotable >= set(message.citations)]
    if items:
        await index_items(connection, MESSAGES, messages[0].workspace_id, items)
