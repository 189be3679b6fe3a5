import io
import json
import zipfile
from datetime import timedelta
from uuid import UUID, uuid4

from makeready.access.catalogue import read_catalogue
from makeready.access.erasure import delete_account, purge
from makeready.events.log import NewEvent, append_events
from tests.access.calls import PASSWORD, mutate, outcome, sign_in, sign_up, whoami
from tests.access.world import World

WORKSPACE_EXPORT = "query($id: ID) { workspaceExportUrl(workspaceId: $id) }"
LATER_TABLES = """
    CREATE TABLE makeready.notebooks (
        id uuid PRIMARY KEY, workspace_id uuid NOT NULL REFERENCES makeready.workspaces ON DELETE CASCADE,
        user_id uuid NOT NULL REFERENCES makeready.actors ON DELETE CASCADE, deleted_at timestamptz,
        UNIQUE (workspace_id, id));
    CREATE TABLE makeready.notes (
        workspace_id uuid NOT NULL, notebook_id uuid NOT NULL, year integer, text text,
        FOREIGN KEY (workspace_id, notebook_id) REFERENCES makeready.notebooks (workspace_id, id) ON DELETE CASCADE
    ) PARTITION BY LIST (year);
    CREATE TABLE makeready_private.notes_1 PARTITION OF makeready.notes FOR VALUES IN (1);
    GRANT SELECT ON makeready.notebooks, makeready.notes TO authenticated
"""


async def traces(server, *needles):
    """The tables in which any column of any row holds one of the needles."""
    async with server.database.as_owner() as connection:
        views = await connection.fetch("SELECT schemaname || '.' || matviewname FROM pg_matviews")
        patterns = [f"%{needle}%" for needle in needles]
        return {
            name
            for name in [*await read_catalogue(connection), *(view[0] for view in views)]
            if await connection.fetchval(f"SELECT true FROM {name} AS item WHERE item::text ILIKE ANY ($1)", patterns)
        }


async def exported(user):
    return await unzipped(user.http, (await user("{ viewer { exportUrl } }"))["exportUrl"])


async def unzipped(http, url):
    response = await http.get(url)
    assert response.status_code == 200, response.text
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    return {name: archive.read(name) for name in archive.namelist()}


def rows_of(files, table):
    return [json.loads(line) for line in files[f"{table}.jsonl"].splitlines()]


async def test_an_export_holds_all_of_an_account_and_its_deletion_leaves_nothing(start_server):
    server = await start_server(worker=False)
    user = await server.user()
    world = World(server, user, user.workspace_id)
    await world.populate()
    needles = (user.id, user.email, user.workspace_id, "regatta", world.seeds["generation"])
    held = await traces(server, *needles)
    assert {f"makeready_private.pattern_{part}" for part in ("vectors", "postings")} <= held

    files = await exported(user)
    filled = {f"makeready.{name.removesuffix('.jsonl')}" for name, content in files.items() if content}
    assert {name for name in held if name.startswith("makeready.")} <= filled
    assert b"<svg" in files[f"files/{rows_of(files, 'assets')[0]['blob_id']}"]
    assert {row["workspace_id"] for row in rows_of(files, "design_patterns")} == {str(user.workspace_id)}
    assert [row["id"] for row in rows_of(files, "actors")] == [str(user.id)]

    assert await outcome(mutate(user, "accountDelete")) == "CONFLICT"
    await mutate(user, "memberRemove", userId=world.seeds["colleague"])
    link = (await user("{ viewer { exportUrl } }"))["exportUrl"]
    async with world.working():
        await mutate(user, "accountDelete")
    assert await traces(server, *needles) == set()
    assert await outcome(whoami(user)) == "UNAUTHENTICATED"
    assert (await server.http.get(link)).status_code == 403


async def test_a_team_keeps_its_work_but_no_trace_of_a_deleted_account(server, user, cheap_hashes):
    team = await server.team(user)
    token = (await mutate(user, "invitationCreate", "token", workspaceId=team, role="admin"))["token"]
    email, tokens = await sign_up(server, invitationToken=token)
    leaver = server.client(tokens["accessToken"])
    leaver_id = await whoami(leaver)
    await mutate(user, "invitationCreate", role="viewer", email=email)
    await mutate(user, "projectCreate", workspaceId=team, title="Not theirs")
    await mutate(leaver, "projectCreate", workspaceId=team, title="Theirs")
    await mutate(leaver, "apiKeyCreate", workspaceId=team, name="Theirs", role="viewer")
    assert [row["title"] for row in rows_of(await exported(leaver), "projects")] == ["Theirs"]

    assert await outcome(mutate(leaver, "accountDelete", password="a guess")) == "INVALID"
    await mutate(leaver, "accountDelete", password=PASSWORD)
    assert await traces(server, leaver_id, email) == set()
    assert len((await user("query($id: ID) { projects(workspaceId: $id) { nodes { id } } }", id=team))["nodes"]) == 2
    assert await outcome(sign_in(server, email)) == "INVALID"


async def test_the_operators_deletion_hands_a_team_to_its_most_senior_member(server, user):
    team, alone = await server.team(user), await server.team(user)
    await server.member(team, "viewer")
    admin = await server.member(team, "admin")
    await server.member(user.workspace_id, "admin")
    await delete_account(server.database, user.id, hand_over=True)
    found = await admin("query($id: ID) { workspace(id: $id) { viewerRole { name } } }", id=team)
    assert found["viewerRole"]["name"] == "owner"
    assert await traces(server, user.id, user.workspace_id, alone) == set()


async def test_the_purge_takes_only_what_was_deleted_before_the_retention_period(server, user):
    old_team, new_team = await server.team(user), await server.team(user)
    key = await server.api_key(user, "viewer", old_team)
    old, new, live = [
        (await mutate(user, "projectCreate", "project { id }", title="A"))["project"]["id"] for _ in "abc"
    ]
    for kind, deleted in (("workspace", (old_team, new_team)), ("project", (old, new))):
        for one in deleted:
            await mutate(user, f"{kind}Delete", id=one)
        await server.sql(
            f"UPDATE makeready.{kind}s SET deleted_at = now() - interval '31 days' WHERE id = $1", deleted[0]
        )
    await purge(server.services.identity, timedelta(days=30))
    assert await traces(server, old_team, key.id) == set()
    left = await server.sql("SELECT id FROM makeready.projects WHERE workspace_id = $1", user.workspace_id)
    assert {row["id"] for row in left} == {UUID(new), UUID(live)}
    assert await outcome(mutate(user, "workspaceRestore", id=new_team)) == "OK"
    trail = await user("query($id: ID) { auditTrail(subjectId: $id, first: 1) { nodes { action } } }", id=old)
    assert trail["nodes"] == [{"action": "PURGE"}]


async def test_tables_that_come_later_are_exported_purged_and_erased(start_server):
    server = await start_server(worker=False)
    owner = await server.user()
    team = await server.team(owner)
    user = await server.member(team, "editor")
    kept, purged, others = uuid4(), uuid4(), uuid4()
    async with server.database.as_owner() as connection:
        await connection.execute(LATER_TABLES)
        for notebook, author in ((kept, user), (purged, user), (others, owner)):
            await connection.execute("INSERT INTO makeready.notebooks VALUES ($1, $2, $3)", notebook, team, author.id)
            await connection.execute("INSERT INTO makeready.notes VALUES ($1, $2, 1, 'A note')", team, notebook)
            await append_events(connection, team, NewEvent("noted", [notebook], private=True))
        await connection.execute("UPDATE makeready.notebooks SET deleted_at = now() WHERE id = $1", purged)

    await purge(server.services.identity, timedelta(0))
    assert await traces(server, purged) == set()
    assert [row["notebook_id"] for row in rows_of(await exported(user), "notes")] == [str(kept)]
    await mutate(user, "accountDelete")
    assert await traces(server, kept, user.id) == set()
    assert {"makeready.notes", "makeready.events"} <= await traces(server, others)
