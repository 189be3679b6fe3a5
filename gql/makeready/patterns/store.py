"""Writing and reading patterns. Every write keeps the search index in step, in the same transaction."""

import json
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from makeready.access.permissions import LIBRARY, Permission, require
from makeready.db.paging import Page, fetch_page
from makeready.db.pool import Connection, Row
from makeready.errors import ForbiddenError, InvalidError, NotFoundError
from makeready.models.embedding import unit
from makeready.patterns.pattern import PatternInput, parse_pattern
from makeready.search.corpus import Bind, Corpus
from makeready.search.filters import Filter, filter_sql
from makeready.search.indexing import Item, index_items, remove_items, store_vectors, text_hash
from makeready.search.spaces import active_space

PATTERNS = Corpus("pattern", items="makeready.design_patterns")


async def upsert_patterns(connection: Connection, workspace_id: UUID, patterns: Sequence[PatternInput]) -> list[UUID]:
    """Each pattern's id, in order. A known external id is replaced, and restored if it was deleted; the last one wins.

    Raises InvalidError, with the pattern's position as its field, for an embedding of the wrong size.
    """
    latest = {pattern.external_id: pattern for pattern in patterns}
    rows = await connection.fetch(
        """
        INSERT INTO makeready.design_patterns AS pattern (workspace_id, external_id, content, metadata, layout)
        SELECT $1, external_id, content, metadata::jsonb, layout::jsonb
        FROM unnest($2::text[], $3::text[], $4::text[], $5::text[]) AS given (external_id, content, metadata, layout)
        ORDER BY external_id
        ON CONFLICT (workspace_id, external_id) DO UPDATE
        SET content = excluded.content, metadata = excluded.metadata, layout = excluded.layout,
            updated_at = now(), deleted_at = NULL
        WHERE (pattern.content, pattern.metadata, pattern.layout, pattern.deleted_at)
            IS DISTINCT FROM (excluded.content, excluded.metadata, excluded.layout, NULL)
        RETURNING id, external_id
        """,
        workspace_id,
        list(latest),
        [pattern.content for pattern in latest.values()],
        [json.dumps(pattern.metadata) for pattern in latest.values()],
        [pattern.layout.model_dump_json() if pattern.layout else None for pattern in latest.values()],
    )
    ids: dict[str, UUID] = {row["external_id"]: row["id"] for row in rows}
    changed = [
        Item(pattern_id, workspace_id, latest[name].content, latest[name].metadata, name=name)
        for name, pattern_id in ids.items()
    ]
    await index_items(connection, PATTERNS, workspace_id, changed)
    if unchanged := list(latest.keys() - ids.keys()):
        query = """
            SELECT name, (SELECT id FROM makeready.design_patterns WHERE workspace_id = $1 AND external_id = name)
            FROM unnest($2::text[]) AS name
        """
        ids |= {row["name"]: row["id"] for row in await connection.fetch(query, workspace_id, unchanged)}
    if any(pattern.embedding for pattern in patterns):
        await _store_embeddings(connection, patterns, ids)
    return [ids[pattern.external_id] for pattern in patterns]


async def _store_embeddings(connection: Connection, patterns: Sequence[PatternInput], ids: Mapping[str, UUID]) -> None:
    space = await active_space(connection)
    vectors = {}
    for position, pattern in enumerate(patterns):
        if pattern.embedding is None:
            continue
        if len(pattern.embedding) != space.dimensions:
            raise InvalidError(
                f"The embedding of {pattern.external_id!r} has {len(pattern.embedding):,} dimensions, but the stored"
                f" vectors come from {space}. Leave it out, or move to its model with `makeready reembed`.",
                (position, "embedding"),
            )
        vectors[ids[pattern.external_id]] = (text_hash(pattern.content), unit(pattern.embedding))
    await store_vectors(connection, PATTERNS, space, vectors)


async def find_patterns(connection: Connection, ids: Sequence[UUID]) -> dict[UUID, Row]:
    """Those that the caller may see. A deleted one is seen only by those who may restore it."""
    rows = await connection.fetch("SELECT * FROM makeready.design_patterns WHERE id = ANY ($1)", ids)
    return {row["id"]: row for row in rows}


async def list_patterns(
    connection: Connection, workspace_id: UUID, condition: Filter | None, deleted: bool, page: Page
) -> list[Row]:
    bind = Bind()
    query = (
        f"SELECT * FROM makeready.design_patterns WHERE workspace_id = {bind(workspace_id, 'uuid')}"
        f" AND deleted_at IS {'NOT NULL' if deleted else 'NULL'}"
        f" AND ({filter_sql(condition, 'metadata', bind) if condition else 'true'})"
    )
    return await fetch_page(connection, page, query, *bind.values)


async def update_pattern(connection: Connection, pattern_id: UUID, changes: Mapping[str, Any]) -> None:
    """Changes any of content, metadata and layout."""
    row = await _lock_for_writing(connection, pattern_id)
    if row["deleted_at"]:
        raise InvalidError("This pattern is deleted. Restore it first.", ("id",))
    stored = {name: row[name] for name in ("external_id", "content", "metadata", "layout")}
    await upsert_patterns(connection, row["workspace_id"], [parse_pattern({**stored, **changes})])


async def delete_pattern(connection: Connection, pattern_id: UUID) -> None:
    """The row stays until it is purged, but its vectors and postings go now."""
    await _lock_for_writing(connection, pattern_id)
    await connection.execute(
        "UPDATE makeready.design_patterns SET deleted_at = coalesce(deleted_at, now()) WHERE id = $1", pattern_id
    )
    await remove_items(connection, PATTERNS, [pattern_id])


async def restore_pattern(connection: Connection, pattern_id: UUID) -> None:
    row = await _lock_for_writing(connection, pattern_id)
    await connection.execute("UPDATE makeready.design_patterns SET deleted_at = NULL WHERE id = $1", pattern_id)
    item = Item(pattern_id, row["workspace_id"], row["content"], row["metadata"], name=row["external_id"])
    await index_items(connection, PATTERNS, row["workspace_id"], [item])


async def _lock_for_writing(connection: Connection, pattern_id: UUID) -> Row:
    query = "SELECT * FROM makeready.design_patterns WHERE id = $1"
    if row := await connection.fetchrow(f"{query} FOR NO KEY UPDATE", pattern_id):
        return row
    if row := await connection.fetchrow(query, pattern_id):
        if row["workspace_id"] == LIBRARY:
            raise ForbiddenError("A starter pattern cannot be changed. Write a copy of your own with patternsUpsert.")
        await require(connection, row["workspace_id"], Permission.PATTERNS_WRITE)
    raise NotFoundError(f"There is no pattern {pattern_id}.", ("id",))
