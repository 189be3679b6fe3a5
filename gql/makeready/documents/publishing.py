"""Publishes documents: each is read in a child process and stored in a transaction of its own."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict, astuple, dataclass, field, replace
from datetime import UTC, datetime
from enum import Enum
from pathlib import PurePath
from uuid import UUID, uuid4

from makeready.background import bulk_steps, one_by_one
from makeready.blobs import Blobs
from makeready.db.pool import Connection, Row
from makeready.documents.details import MAX_TITLE, Changes, Details, checked
from makeready.documents.index import BATCH, index_document, scope_for
from makeready.documents.library import describe, in_force, restore
from makeready.documents.passages import Window
from makeready.documents.preparing import HOSTED_WINDOW, LOCAL_WINDOW, Prepared, prepare
from makeready.documents.readers import Format, check_size
from makeready.documents.succession import describe_standing, is_same_document, starting_moment
from makeready.documents.versions import read_excerpts, versions_to_compare
from makeready.errors import ConflictError, InvalidError, LimitError
from makeready.inputs import checked_moment, checked_text
from makeready.isolation import Isolation
from makeready.search.spaces import active_space

MAX_DOCUMENTS = 500
MAX_EXTERNAL_ID = 500


class Outcome(Enum):
    CREATED = "created"
    NEW_VERSION = "new version"
    UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class Draft:
    """A document as its publisher gives it. Text that came without a file has no `file_name`."""

    external_id: str | None
    content: bytes
    file_name: str | None = None
    format: Format | None = None
    effective_from: datetime | None = None
    changes: Changes = field(default_factory=dict)
    named_after_file: bool = False
    """Nobody chose `external_id`, so it is no proof that a document which has it is an earlier edition of this."""


@dataclass(frozen=True, slots=True)
class Publication:
    outcome: Outcome
    document: Row
    version: Row
    summary: str
    """What happened, and from when."""


@dataclass(frozen=True, slots=True)
class Publisher:
    """Publishes into a workspace where the caller is already known to hold `documents.write`."""

    blobs: Blobs
    isolation: Isolation
    transaction: Callable[[], AbstractAsyncContextManager[Connection]]
    workspace_id: UUID
    window: Window

    async def publish(self, draft: Draft) -> Publication:
        draft = _checked(draft)
        try:
            check_size(len(draft.content))
            prepared = await self.isolation.run_long(
                prepare, draft.content, draft.file_name, draft.changes.get("title"), self.window, draft.format
            )
        except (InvalidError, LimitError) as error:
            raise InvalidError(error.message, ("file" if draft.file_name else "text",)) from None
        # The original is stored outside any transaction, and only once it is known to be needed.
        blob_id = None
        while True:
            async with self.transaction() as connection:
                if publication := await _store(connection, self.workspace_id, draft, prepared, blob_id):
                    return publication
            blob_id = await self.blobs.put(self.workspace_id, draft.content)


async def window_for(connection: Connection) -> Window:
    space = await active_space(connection)
    return LOCAL_WINDOW if space.embedding_model.provider == "local" else HOSTED_WINDOW


def _checked(draft: Draft) -> Draft:
    external_id = str(uuid4()) if draft.external_id is None else draft.external_id
    moment = draft.effective_from
    checked_moment(moment, "effective_from")
    return replace(
        draft,
        external_id=checked_text(external_id, ("external_id",), limit=MAX_EXTERNAL_ID),
        file_name=None if draft.file_name is None else checked_text(draft.file_name, ("file", "name"), limit=255),
        # It keeps its own zone, in which midnight stands for a whole day.
        effective_from=moment and moment.replace(tzinfo=moment.tzinfo or UTC),
        changes=checked(draft.changes),
    )


async def _store(
    connection: Connection, workspace_id: UUID, draft: Draft, prepared: Prepared, blob_id: UUID | None
) -> Publication | None:
    """None, with nothing written, if a new version is due and there is no blob for it yet."""
    # The plans that a connection keeps date from when these tables were empty.
    await connection.execute("SET LOCAL enable_seqscan = off")
    await connection.execute(
        "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", f"document {workspace_id} {draft.external_id}"
    )
    document = await connection.fetchrow(
        "SELECT * FROM makeready.documents WHERE workspace_id = $1 AND external_id = $2 FOR NO KEY UPDATE",
        workspace_id,
        draft.external_id,
    )
    changes = draft.changes
    if document and (blob_id or not document["deleted_at"]):
        document = await restore(connection, document)
        start = await starting_moment(connection, document["id"], draft.effective_from)
        for moment in dict.fromkeys((draft.effective_from, start)):
            same = await _same_version(connection, document["id"], prepared.digest, moment)
            if same and await _was_read_alike(connection, same, prepared):
                summary = f"This content was published before. {await describe_standing(connection, same)}"
                return Publication(Outcome.UNCHANGED, await describe(connection, document, changes), same, summary)
        if draft.named_after_file:
            await _check_kinship(connection, document, prepared)
        draft = replace(draft, effective_from=start)
    if blob_id is None:
        return None
    if document is None:
        outcome, document = Outcome.CREATED, await _create(connection, workspace_id, draft, prepared)
    else:
        if prepared.title and await _takes_title_of_file(connection, document, draft.effective_from):
            changes = {"title": prepared.title, **changes}
        outcome, document = Outcome.NEW_VERSION, await describe(connection, document, changes)
    version = await _add_version(connection, document, draft, prepared, blob_id)
    await index_document(connection, document, version["id"])
    return Publication(outcome, document, version, await describe_standing(connection, version))


async def _check_kinship(connection: Connection, document: Row, prepared: Prepared) -> None:
    _, last = await versions_to_compare(connection, document["id"], None, None)
    earlier, later = (
        "\n".join(f"{excerpt.context} {excerpt.text}" for excerpt in excerpts)
        for excerpts in ((await read_excerpts(connection, last["id"])).values(), prepared.excerpts)
    )
    if not is_same_document((last["title"], prepared.title), earlier, later):
        raise InvalidError(
            f"The document {document['title']!r} came from a file of this name, and has little in common with this one."
            " Give --id-prefix to keep both, or --replace if this is its next version."
        )


async def _same_version(
    connection: Connection, document_id: UUID, digest: bytes, moment: datetime | None
) -> Row | None:
    """The version that already says this at that time. Going back to an earlier text is a new version."""
    return await connection.fetchrow(
        f"""
        SELECT * FROM makeready.document_versions AS version
        WHERE document_id = $1 AND digest = $2 AND (
            ({in_force("version", "coalesce($3, clock_timestamp())")})
            OR ($3 IS NULL AND effective_from > clock_timestamp())
            OR (effective_from > $3 AND effective_until IS DISTINCT FROM effective_from AND NOT EXISTS (
                SELECT FROM makeready.document_versions
                WHERE document_id = $1 AND effective_from < version.effective_from))
        )
        ORDER BY effective_from LIMIT 1
        """,
        *(document_id, digest, moment),
    )


async def _was_read_alike(connection: Connection, version: Row, prepared: Prepared) -> bool:
    """The same file makes a new version if it now reads differently, as it does once OCR is installed."""
    stored = (await read_excerpts(connection, version["id"])).values()
    before, now = ("".join("".join(one.text for one in some).split()) for some in (stored, prepared.excerpts))
    return before == now


async def _takes_title_of_file(connection: Connection, document: Row, moment: datetime | None) -> bool:
    """A title that nobody chose follows the file's own from version to version, but not back into history."""
    return bool(
        await connection.fetchval(
            "SELECT bool_or(title = $2) AND NOT bool_or(effective_from > $3 AND effective_from <= now()) IS TRUE"
            " FROM makeready.document_versions WHERE document_id = $1",
            *(document["id"], document["title"], moment),
        )
    )


async def _create(connection: Connection, workspace_id: UUID, draft: Draft, prepared: Prepared) -> Row:
    title = prepared.title or PurePath(draft.file_name or "").stem or str(draft.external_id)
    details = Details(title[:MAX_TITLE], language=prepared.language).changed(draft.changes)
    document = await connection.fetchrow(
        """
        INSERT INTO makeready.documents
            (workspace_id, external_id, scope, title, category, tags, source, language, metadata, role_ids)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING RETURNING *
        """,
        *(workspace_id, draft.external_id, await scope_for(connection, workspace_id, details, None), *astuple(details)),
    )
    if document is None:
        raise ConflictError(f"The externalId {draft.external_id!r} is not available. Choose another.", ("external_id",))
    return document


async def _add_version(connection: Connection, document: Row, draft: Draft, prepared: Prepared, blob_id: UUID) -> Row:
    (inserted,) = await connection.fetch(
        """
        INSERT INTO makeready.document_versions (
            workspace_id, document_id, number, effective_from, digest, title, blob_id, file_name, media_type, size,
            page_count, passage_count, warnings, ocr_pages)
        SELECT $1, $2, coalesce(max(number), 0) + 1, coalesce($3, clock_timestamp()),
            $4, $5, $6, $7, $8, $9, $10, $11, $12, $13
        FROM makeready.document_versions WHERE document_id = $2
        RETURNING id
        """,
        *(document["workspace_id"], document["id"], draft.effective_from, prepared.digest, prepared.title, blob_id),
        *(draft.file_name, prepared.format.value, len(draft.content), prepared.page_count, len(prepared.excerpts)),
        *(prepared.warnings, prepared.ocr_pages),
    )
    for start in range(0, len(prepared.excerpts), BATCH):
        async with bulk_steps.turn():
            excerpts = await one_by_one(asdict, prepared.excerpts[start : start + BATCH])
            await connection.execute(
                """
                INSERT INTO makeready.passages (
                    workspace_id, document_id, version_id, position, section, heading_path, clause, page, text, context)
                SELECT $1, $2, $3, given.* FROM jsonb_to_recordset($4)
                    AS given (position int, section int, heading_path text[], clause text, page int, text text,
                        context text)
                """,
                *(document["workspace_id"], document["id"], inserted["id"]),
                [fields | {"position": at} for at, fields in enumerate(excerpts, start)],
            )
    # Read again for the end date that the trigger has set.
    (version,) = await connection.fetch("SELECT * FROM makeready.document_versions WHERE id = $1", inserted["id"])
    return version
