"""Keeps the search index true to a document: its scope, its passages' entries, and what filters see."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID, uuid5

from makeready.background import one_by_one
from makeready.db.pool import Connection, Row
from makeready.documents.details import Details, with_ancestors
from makeready.errors import InvalidError, NotFoundError
from makeready.search.corpus import Corpus
from makeready.search.indexing import Entry, Item, index_items, read_vectors, remove_items, store_vectors
from makeready.search.spaces import active_space
from makeready.search.terms import stemmer_for

PASSAGES = Corpus("passage", items="makeready_private.passage_periods", reranker_share=0.7)
BATCH = 250
"""Passages a statement, so that a long document stays within the statement timeout."""


async def scope_for(connection: Connection, workspace_id: UUID, details: Details, before: Details | None) -> UUID:
    """The scope of documents with these readers and this stemmer, once the caller is known to be among the readers."""
    # A role that has been deleted since may stay listed.
    if added := set(details.role_ids) - set(before.role_ids if before else ()):
        known = await connection.fetch(
            "SELECT id FROM makeready.roles WHERE id = ANY ($1) AND coalesce(workspace_id, $2) = $2",
            added,
            workspace_id,
        )
        if unknown := added - {row["id"] for row in known}:
            raise NotFoundError(f"This workspace has no role {min(unknown)}.", ("role_ids",))
    stemmer = stemmer_for(details.language)
    scope = uuid5(workspace_id, " ".join([stemmer, *map(str, details.role_ids)]))
    await connection.execute(
        "INSERT INTO makeready_private.document_scopes VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        *(scope, workspace_id, details.role_ids, stemmer),
    )
    if details.role_ids and await connection.fetchval(
        "SELECT makeready.actor_id() IS NOT NULL"
        " AND $1 <> ALL (makeready_private.permitted_document_scopes('documents.write'))",
        scope,
    ):
        raise InvalidError("These roles would lock you out of the document. Include your own role.", ("role_ids",))
    return scope


async def index_document(
    connection: Connection, document: Row, version_id: UUID | None = None, *, moved: bool = False
) -> None:
    """Indexes one version, or all. `moved` says that the scope has changed; the vectors then move along."""
    versions = await connection.fetch(
        "SELECT id, number, passage_count FROM makeready.document_versions"
        " WHERE document_id = $1 AND id = coalesce($2, id) ORDER BY number",
        document["id"],
        version_id,
    )
    for version in versions:
        for start in range(0, version["passage_count"], BATCH):
            passages = await connection.fetch(
                "SELECT * FROM makeready.passages WHERE version_id = $1 AND position >= $2 AND position < $3",
                *(version["id"], start, start + BATCH),
            )
            items = _items(document, version["number"], passages)
            if moved:
                await _move(connection, document["workspace_id"], await one_by_one(Entry.of, items))
            else:
                await index_items(connection, PASSAGES, document["workspace_id"], items)


async def unindex_document(connection: Connection, document_id: UUID) -> None:
    rows = await connection.fetch(
        "SELECT passage.id FROM makeready.document_versions AS version"
        " JOIN makeready.passages AS passage ON passage.version_id = version.id WHERE version.document_id = $1",
        document_id,
    )
    for start in range(0, len(rows), BATCH):
        await remove_items(connection, PASSAGES, [row["id"] for row in rows[start : start + BATCH]])


async def _move(connection: Connection, workspace_id: UUID, entries: Sequence[Entry]) -> None:
    ids, space = [entry.item.id for entry in entries], await active_space(connection)
    vectors = await read_vectors(connection, PASSAGES, space, ids)
    await remove_items(connection, PASSAGES, ids)
    await index_items(connection, PASSAGES, workspace_id, entries)
    kept = {entry.item.id: (entry.text_hash, vectors[entry.item.id]) for entry in entries if entry.item.id in vectors}
    await store_vectors(connection, PASSAGES, space, kept)


def _items(document: Row, version_number: int, passages: Sequence[Row]) -> list[Item]:
    built_in: dict[str, Any] = {
        "$externalId": document["external_id"],
        "$category": with_ancestors(document["category"]),
        "$tags": document["tags"],
        "$source": document["source"],
        "$language": document["language"],
    }
    items = []
    for passage in passages:
        given = {name: value for name, value in (built_in | {"$clause": passage["clause"]}).items() if value}
        item = Item(
            passage["id"],
            document["scope"],
            "\n".join([*dict.fromkeys([document["title"], *passage["heading_path"]]), passage["text"]]),
            document["metadata"] | given,
            document["language"],
            meaning=f"{passage['context']}\n{passage['text']}".strip(),
            name=f"{version_number} {passage['position']} {document['external_id']}",
        )
        items.append(item)
    return items
