"""A user's or a workspace's data as a ZIP: `<table>.jsonl` for each table and `files/<blob_id>` for each file.

Every export reads as whoever asked for it, so it holds nothing that the policies would not show them.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import IO
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

from makeready.access.catalogue import ACTORS, WORKSPACES, Table, read_catalogue, with_dependants
from makeready.access.permissions import require
from makeready.blobs import Blobs
from makeready.db.pool import Connection, Database
from makeready.errors import ForbiddenError, NotFoundError

_BLOBS = "makeready_private.blobs"
_BATCH = 100
_IS_OWNER = """EXISTS (
    SELECT FROM makeready.members JOIN makeready.roles ON roles.id = role_id
    WHERE members.workspace_id = {} AND actor_id = makeready.actor_id()
        AND roles.name = 'owner' AND roles.workspace_id IS NULL)"""
# A shared conversation's archive also has the replies that quote restricted documents, and no policy looks into a file.
_GETS_FILES = {"makeready.conversations": f"user_id = makeready.actor_id() OR {_IS_OWNER.format('item.workspace_id')}"}


async def export_account(database: Database, blobs: Blobs, user_id: UUID, output: IO[bytes]) -> None:
    """Their personal workspace, and what they made in others with all that belongs to it."""
    tables = await _readable_tables(database)
    async with database.as_actor(user_id) as connection:
        home = await require(connection, None, None)
    await _write_archive(database, user_id, blobs, tables, _theirs(tables, user_id, home), output)


async def export_workspace(
    database: Database, blobs: Blobs, actor_id: UUID, workspace_id: UUID, output: IO[bytes]
) -> None:
    """All that an owner can read of it, which leaves out the conversations that others have not shared."""
    async with database.as_actor(actor_id) as connection:
        await require_whole(connection, workspace_id)
    tables, own = await _readable_tables(database), f"workspace_id = '{workspace_id}'"
    conditions = {name: own for name, table in tables.items() if "workspace_id" in table.column_types}
    people = f"home_workspace_id = '{workspace_id}' OR id IN (SELECT actor_id FROM makeready.members WHERE {own})"
    conditions |= {WORKSPACES: f"id = '{workspace_id}'", ACTORS: people}
    await _write_archive(database, actor_id, blobs, tables, conditions, output)


async def require_whole(connection: Connection, workspace_id: UUID | None) -> UUID:
    workspace_id = await require(connection, workspace_id, None)
    if not await connection.fetchval(f"SELECT {_IS_OWNER.format('$1')}", workspace_id):
        raise ForbiddenError("Only an owner exports a whole workspace, since no other role reads every document.")
    return workspace_id


async def export_rows(
    database: Database, blobs: Blobs, actor_id: UUID, roots: Mapping[str, str], output: IO[bytes]
) -> None:
    """The rows that meet a SQL condition for their table, with all that belongs to them."""
    tables = await _readable_tables(database)
    await _write_archive(database, actor_id, blobs, tables, with_dependants(tables, roots), output)


async def _readable_tables(database: Database) -> dict[str, Table]:
    async with database.as_owner() as connection:
        return {name: table for name, table in (await read_catalogue(connection)).items() if table.readable}


async def _write_archive(
    database: Database,
    actor_id: UUID,
    blobs: Blobs,
    tables: Mapping[str, Table],
    conditions: Mapping[str, str],
    output: IO[bytes],
) -> None:
    files: set[UUID] = set()
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        async with database.as_actor(actor_id) as connection:
            await connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            for name, condition in conditions.items():
                with archive.open(f"{name.partition('.')[2]}.jsonl", "w", force_zip64=True) as lines:
                    files |= await _write_rows(connection, tables[name], condition, lines)
        for blob_id in sorted(files):
            with suppress(NotFoundError):  # It has been purged since.
                await asyncio.to_thread(archive.writestr, f"files/{blob_id}", await blobs.get(blob_id))


def _theirs(tables: Mapping[str, Table], user_id: UUID, home: UUID) -> dict[str, str]:
    roots = {}
    for table in tables.values():
        tests = [f"{key.columns[0]} = '{user_id}'" for key in table.references if key.parent == ACTORS]
        if "workspace_id" in table.column_types:
            tests.append(f"workspace_id = '{home}'")
        if tests:
            roots[table.name] = " OR ".join(tests)
    # These two are added last, so that nothing is taken for theirs only because they belong to its workspace.
    return with_dependants(tables, roots) | {ACTORS: f"id = '{user_id}'", WORKSPACES: "true"}


async def _write_rows(connection: Connection, table: Table, condition: str, lines: IO[bytes]) -> set[UUID]:
    """Returns the files that the rows refer to."""
    blob_columns = [key.columns[key.parent_columns.index("id")] for key in table.references if key.parent == _BLOBS]
    # Fetched in batches from a cursor, since a workspace's SVGs need not fit in memory.
    await connection.execute(
        "DECLARE exported NO SCROLL CURSOR FOR SELECT to_json(item)::text,"
        f" CASE WHEN {_GETS_FILES.get(table.name, 'true')} THEN ARRAY[{', '.join(blob_columns)}]::uuid[] END"
        f" FROM {table.name} AS item WHERE {condition}"
    )
    files: set[UUID] = set()
    while rows := await connection.fetch(f"FETCH {_BATCH} FROM exported"):
        await asyncio.to_thread(lines.write, "".join(f"{row[0]}\n" for row in rows).encode())
        files.update(blob_id for row in rows for blob_id in row[1] or () if blob_id)
    await connection.execute("CLOSE exported")
    return files
