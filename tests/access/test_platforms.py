"""Platform keys and their customers, and a workspace's export and erasure."""

from datetime import UTC, datetime, timedelta

import pytest

from makeready.access.erasure import purge
from makeready.access.plans import Metric
from makeready.access.subscriptions import Terms, assign_plan, define_plan
from tests.access.calls import mutate, outcome
from tests.access.test_erasure import WORKSPACE_EXPORT, rows_of, traces, unzipped
from tests.access.world import World
from tests.conversations.chat import add, begin
from tests.support.generations import SMALL, generate

CUSTOMERS = (
    """query($id: String, $metadata: JSON) { workspaces(externalId: $id, metadata: $metadata) { nodes { name } } }"""
)
USAGE = "query($id: ID) { usage(workspaceId: $id) { generations { used quota } } }"
SPENT = """query($id: ID!, $since: DateTime!, $until: DateTime!) {
  workspace(id: $id) { spending(since: $since, until: $until) { generations } } }"""
SEARCH = """query($id: ID) {
  patternSearch(input: { query: "regatta", mode: KEYWORD }, workspaceId: $id) { nodes { id externalId } } }"""


async def new_key(server, user, **input):
    made = await mutate(user, "platformKeyCreate", "secret apiKey { id platform }", name="Shop", **input)
    assert made["apiKey"]["platform"]
    return server.client(made["secret"]), made["apiKey"]["id"]


@pytest.fixture
async def key(server, user):
    return (await new_key(server, user))[0]


async def customer(key, name="Acme", **input):
    return (await mutate(key, "workspaceCreate", "workspace { id }", name=name, **input))["workspace"]["id"]


async def names(key, **variables):
    return [node["name"] for node in (await key(CUSTOMERS, **variables))["nodes"]]


def design(key, workspace):
    return outcome(mutate(key, "generationCreate", workspaceId=workspace, prompt="A sale", **SMALL))


async def put_on_plan(server, user, generations=None, workspaces=None):
    async with server.database.as_owner() as connection:
        await define_plan(connection, user.id.hex, {Metric.GENERATIONS: generations}, workspaces)
        await assign_plan(connection, user.workspace_id, Terms(user.id.hex))


async def test_a_platform_key_reaches_its_customers_and_nothing_of_its_makers(server, user, key):
    team = await server.team(user)
    await customer(key, externalId="acme", metadata={"tier": "gold", "seats": 5})
    await customer(key, "Bolt", externalId="bolt")
    assert await names(key) == ["Bolt", "Acme"]
    assert await names(key, id="acme") == await names(key, metadata={"tier": "gold"}) == ["Acme"]
    assert await outcome(customer(key, externalId="acme")) == "CONFLICT"
    assert await names(key) == ["Bolt", "Acme"]
    assert [await design(key, one) for one in (user.workspace_id, team, None)] == [
        "NOT_FOUND",
        "NOT_FOUND",
        "FORBIDDEN",
    ]
    assert await outcome(new_key(server, key, workspaceId=user.workspace_id)) == "NOT_FOUND"
    assert await outcome(new_key(server, await server.member(team, "admin"), workspaceId=team)) == "FORBIDDEN"


async def test_a_new_key_takes_over_and_a_revoked_one_has_nothing(server, user):
    old, old_id = await new_key(server, user)
    acme = await customer(old)
    new, _ = await new_key(server, user)
    await customer(old, "Bolt")
    await mutate(user, "apiKeyRevoke", id=old_id)
    assert await outcome(names(old)) == "UNAUTHENTICATED"
    assert (await names(new), await design(new, acme)) == (["Bolt", "Acme"], "OK")
    assert await server.sql("SELECT FROM makeready.members WHERE actor_id = $1", old_id) == []


async def test_a_customers_own_owner_can_neither_shed_the_platform_nor_change_its_terms(server, user):
    key, key_id = await new_key(server, user)
    acme = await customer(key, externalId="acme")
    owner = await server.member(acme, "owner")
    assert await outcome(mutate(owner, "memberRemove", workspaceId=acme, userId=key_id)) == "NOT_FOUND"
    assert await outcome(mutate(owner, "apiKeyRevoke", id=key_id)) == "NOT_FOUND"
    assert await outcome(mutate(owner, "customerUpdate", id=acme, sharesPatterns=True)) == "FORBIDDEN"
    assert await outcome(mutate(owner, "workspaceUpdate", id=acme, externalId="bolt")) == "FORBIDDEN"
    assert await names(key, id="acme") == ["Acme"]


async def test_customers_share_the_platforms_plan_within_limits_of_their_own(server, user, key):
    await put_on_plan(server, user, generations=3)
    acme, bolt = await customer(key), await customer(key)
    assert await outcome(mutate(key, "customerUpdate", id=acme, generations=4)) == "QUOTA_EXCEEDED"
    await mutate(key, "customerUpdate", id=acme, generations=1)
    assert [await design(key, one) for one in (acme, acme, bolt, bolt, bolt)] == [
        "OK",
        "QUOTA_EXCEEDED",
        "OK",
        "OK",
        "QUOTA_EXCEEDED",
    ]
    assert (await key(USAGE, id=acme))["generations"] == {"used": 1, "quota": 1}
    await mutate(key, "workspaceErase", id=bolt)
    assert (await key(USAGE))["generations"] == (await user(USAGE))["generations"] == {"used": 3, "quota": 3}


async def test_the_plan_limits_live_workspaces(server, user, key):
    await put_on_plan(server, user, workspaces=1)
    acme = await customer(key)
    assert await outcome(customer(key)) == await outcome(customer(user)) == "QUOTA_EXCEEDED"
    await mutate(key, "workspaceDelete", id=acme)
    await customer(key)
    assert await outcome(mutate(key, "workspaceRestore", id=acme)) == "QUOTA_EXCEEDED"


async def test_usage_is_read_for_any_past_span_and_outlasts_the_purge(server, user, key):
    acme, now = await customer(key), datetime.now(UTC)
    then = now - timedelta(days=500)
    await design(key, acme)
    for _ in range(2):
        old = "INSERT INTO makeready_private.usage_records VALUES (DEFAULT, $1, 'generations', 10, $2)"
        await server.sql(old, acme, then)
    await purge(server.services.identity, timedelta(days=30))
    day = timedelta(days=1)
    for workspace in (acme, user.workspace_id):
        spans = ((then - day, then + day), (now - day, now + day), (then + day, now - day))
        spent = [
            await key(SPENT, id=workspace, since=since.isoformat(), until=until.isoformat()) for since, until in spans
        ]
        assert [one["spending"]["generations"] for one in spent] == [20, 1, 0]


async def test_one_library_serves_all_of_a_platforms_customers_and_nobody_else(server, user, key):
    library, acme = await customer(key, "Library"), await customer(key)
    boxes = [{"role": "headline", "x": 0.1, "y": 0.1, "width": 0.8, "height": 0.3}]
    pattern = {
        "externalId": "house",
        "content": "Regatta banner",
        "layout": {"width": 1, "height": 1, "elements": boxes},
    }
    await mutate(key, "patternsUpsert", workspaceId=library, patterns=[pattern])
    editor, outsider = await server.member(acme, "editor"), await server.platform_key(await server.user())
    assert (await editor(SEARCH, id=acme))["nodes"] == []

    await mutate(key, "customerUpdate", id=library, sharesPatterns=True)
    (found,) = (await editor(SEARCH, id=acme))["nodes"]
    made = await generate(editor, "Regatta banner", workspaceId=acme, **SMALL)
    assert made["references"][0]["pattern"] == found
    assert await outcome(mutate(editor, "patternDelete", id=found["id"])) == "NOT_FOUND"
    assert (await editor(SEARCH))["nodes"] == (await outsider(SEARCH, id=await customer(outsider)))["nodes"] == []


async def test_a_platform_is_not_deleted_from_under_its_customers(server, user):
    team = await server.team(user)
    key, _ = await new_key(server, user, workspaceId=team)
    acme = await customer(key)
    for mutation, input in (("workspaceDelete", {"id": team}), ("workspaceErase", {"id": team}), ("accountDelete", {})):
        assert await outcome(mutate(user, mutation, **input)) == "CONFLICT"
    await mutate(key, "workspaceDelete", id=acme)
    await mutate(user, "workspaceErase", id=team)
    assert await server.sql("SELECT FROM makeready.workspaces WHERE id = $1", acme) == []


async def test_a_workspace_exports_whole_and_its_erasure_leaves_nothing(start_server):
    server = await start_server(worker=False)
    user = await server.user()
    key = await server.platform_key(user)
    acme, other = await customer(key), await customer(key)
    author = await server.member(acme, "owner")
    world = World(server, author, acme)
    await world.populate(without=("plan",))
    await add(key, shared := await begin(key, workspaceId=acme), "Said through the key")
    await mutate(key, "conversationUpdate", id=shared, shared=True)
    await add(key, await begin(key, workspaceId=other), "Said for another")
    needles = (acme, "regatta", "through the key", world.seeds["generation"])
    held = await traces(server, *needles)

    files = await unzipped(server.http, await author(WORKSPACE_EXPORT, id=acme))
    filled = {f"makeready.{name.removesuffix('.jsonl')}" for name, content in files.items() if content}
    assert {name for name in held if name.startswith("makeready.")} <= filled
    assert "Said through the key" in [row["content"] for row in rows_of(files, "messages")]
    blobs = await server.sql("SELECT id FROM makeready_private.blobs WHERE workspace_id = $1", acme)
    assert {f"files/{row['id']}" for row in blobs} == {name for name in files if name.startswith("files/")}
    assert not [name for name, content in files.items() if other.encode() in content or b"for another" in content]

    async with world.working():
        await mutate(key, "workspaceErase", id=acme)
    assert await traces(server, *needles) == set()
    assert "makeready.messages" in await traces(server, "for another")
