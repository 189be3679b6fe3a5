"""Writing to a corpus's index, in the writer's own transaction. Keywords work at commit; vectors follow in a job."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from uuid import UUID

from pgvector import HalfVector

from makeready.background import bulk_steps, one_by_one
from makeready.db.jobs import enqueue
from makeready.db.pool import Connection
from makeready.models.embedding import Vector
from makeready.search.corpus import Corpus
from makeready.search.sketch import sketch
from makeready.search.spaces import Space
from makeready.search.terms import spelled, terms

EMBED_JOB = "embed"

_FEW = 50


@dataclass(frozen=True)
class Item:
    id: UUID
    scope: UUID
    """Fixed for as long as the item is indexed."""
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """What filters and facets see."""
    language: str | None = None
    meaning: str | None = None
    """The text to embed, where that is not `text`."""
    name: str | None = None
    """A name that is unique in the scope for good. With one, results do not depend on the random id."""


@dataclass(frozen=True)
class Entry:
    """An item as the engine stores it."""

    item: Item
    terms: str
    length: int
    text_hash: bytes

    @classmethod
    def of(cls, item: Item) -> "Entry":
        found = terms(item.text, item.language)
        return cls(item, spelled(found), len(found), text_hash(item.meaning or item.text))


def text_hash(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


async def index_items(
    connection: Connection, corpus: Corpus, workspace_id: UUID, items: Sequence[Item | Entry]
) -> None:
    """Adds the items or brings them up to date. A text that the workspace has a vector for is not embedded again."""
    async with bulk_steps.turn() if len(items) > _FEW else nullcontext():
        await _write_entries(connection, corpus, workspace_id, items)


async def _write_entries(
    connection: Connection, corpus: Corpus, workspace_id: UUID, items: Sequence[Item | Entry]
) -> None:
    entries = await one_by_one(lambda item: item if isinstance(item, Entry) else Entry.of(item), items)
    if not entries:
        return
    changed = await connection.fetchval(
        f"""
        WITH written AS (
            INSERT INTO {corpus.table("entries")} AS entry
                (workspace_id, item_id, scope, key, length, text_hash, metadata, terms, text)
            SELECT $1, item_id, scope, key, length, text_hash, metadata::jsonb, terms, text
            FROM unnest(
                $2::uuid[], $3::uuid[], $4::bigint[], $5::int[], $6::bytea[], $7::text[], $8::text[], $9::text[]
            ) AS given (item_id, scope, key, length, text_hash, metadata, terms, text)
            ORDER BY item_id
            ON CONFLICT (item_id) DO UPDATE
            SET length = excluded.length, text_hash = excluded.text_hash, metadata = excluded.metadata,
                terms = excluded.terms, text = excluded.text
            WHERE (entry.text_hash, entry.metadata, entry.terms)
                <> (excluded.text_hash, excluded.metadata, excluded.terms)
            RETURNING 1
        )
        SELECT count(*) FROM written
        """,
        workspace_id,
        [entry.item.id for entry in entries],
        [entry.item.scope for entry in entries],
        [int.from_bytes(text_hash(entry.item.name or str(entry.item.id))[:8], signed=True) for entry in entries],
        [entry.length for entry in entries],
        [entry.text_hash for entry in entries],
        [json.dumps(dict(entry.item.metadata)) for entry in entries],
        [entry.terms for entry in entries],
        [entry.item.meaning or entry.item.text for entry in entries],
    )
    if changed:
        await enqueue_embedding(connection, corpus.name, workspace_id)


async def enqueue_embedding(
    connection: Connection, corpus_name: str, workspace_id: UUID, delay: timedelta = timedelta(0)
) -> None:
    payload = {"corpus": corpus_name, "workspace": str(workspace_id)}
    await enqueue(connection, EMBED_JOB, payload, workspace_id=workspace_id, delay=delay, once=True)


async def remove_items(connection: Connection, corpus: Corpus, item_ids: Sequence[UUID]) -> None:
    """For items that stay in their table, such as archived ones. Deleting an item's row does this by itself."""
    await connection.execute(f"DELETE FROM {corpus.table('entries')} WHERE item_id = ANY ($1)", item_ids)


async def store_vectors(
    connection: Connection, corpus: Corpus, space: Space, vectors: Mapping[UUID, tuple[bytes, Vector]]
) -> list[UUID]:
    """Stores each unit vector whose item still lacks one and still has the text with that hash. Returns those items.

    An entry that is being edited is skipped rather than waited for, since the editor may want another of ours next.
    """
    rows = await connection.fetch(
        f"""
        WITH current AS MATERIALIZED (
            SELECT entry.*, given.embedding, given.bits
            FROM unnest($2::uuid[], $3::bytea[], $4::halfvec[], $5::varbit[]) AS given (id, text_hash, embedding, bits),
            LATERAL (
                SELECT item_id, workspace_id, scope, key, metadata FROM {corpus.table("entries")}
                WHERE item_id = given.id AND text_hash = given.text_hash
                FOR SHARE SKIP LOCKED
            ) AS entry
        ), done AS (
            DELETE FROM {corpus.table("backlog")} WHERE space = $1 AND item_id = ANY (ARRAY(
                SELECT item_id FROM {corpus.table("backlog")}
                WHERE space = $1 AND item_id = ANY (ARRAY(SELECT item_id FROM current))
                ORDER BY item_id FOR UPDATE))
            RETURNING item_id
        ), lacking AS (
            SELECT * FROM current WHERE item_id IN (SELECT item_id FROM done)
        ), sketched AS (
            INSERT INTO {corpus.table("sketches")} (workspace_id, scope, key, space, bits, metadata)
            SELECT workspace_id, scope, key, $1, bits, metadata FROM lacking
        )
        INSERT INTO {corpus.table("vectors")} (item_id, workspace_id, scope, key, space, embedding)
        SELECT item_id, workspace_id, scope, key, $1, embedding FROM lacking
        RETURNING item_id, workspace_id
        """,
        space.id,
        list(vectors),
        [digest for digest, _ in vectors.values()],
        [HalfVector(vector) for _, vector in vectors.values()],
        await one_by_one(sketch, (vector for _, vector in vectors.values())),
    )
    stored = [row["item_id"] for row in rows]
    if corpus.embedded_job and stored:
        payload = {"workspace": str(rows[0]["workspace_id"]), "space": space.id, "items": list(map(str, stored))}
        await enqueue(connection, corpus.embedded_job, payload)
    return stored


async def read_vectors(
    connection: Connection, corpus: Corpus, space: Space, item_ids: Sequence[UUID]
) -> dict[UUID, Vector]:
    rows = await connection.fetch(
        f"""
        SELECT entry.item_id, stored.embedding FROM {corpus.table("entries")} AS entry, LATERAL (
            SELECT embedding FROM {corpus.table("vectors")}
            WHERE scope = entry.scope AND key = entry.key AND space = $2 OFFSET 0
        ) AS stored
        WHERE entry.item_id = ANY ($1)
        """,
        item_ids,
        space.id,
    )
    return {row["item_id"]: row["embedding"].to_numpy().astype("float32") for row in rows}
