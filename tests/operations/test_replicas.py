"""A primary and a real streaming replica, in a cluster of their own."""

import asyncio
import signal
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from prometheus_client import REGISTRY

from makeready.db import replicas
from makeready.db.embedded import embedded_server
from makeready.db.pool import connect
from makeready.diagnosis import diagnose
from makeready.patterns.pattern import PatternInput
from makeready.patterns.store import upsert_patterns
from makeready.search import kept_sketches
from makeready.settings import Settings
from tests.access.calls import mutate, outcome
from tests.conftest import TEST_SETTINGS
from tests.support.clients import eventually
from tests.support.postgres import execute
from tests.support.replica import running_replica
from tests.support.server import running_server

SEARCH = """query($words: String!, $workspace: ID) {
  patternSearch(input: { query: $words, mode: KEYWORD }, workspaceId: $workspace, starters: false) {
    totalCount nodes { content } } }"""


@pytest.fixture(scope="module")
async def cluster():
    with tempfile.TemporaryDirectory(prefix="makeready-test-") as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(replicas, "_LAG_REST_SECONDS", 0)
        patch.setattr(replicas, "_OUTAGE_REST_SECONDS", 0)
        async with embedded_server(Path(folder), Settings().cache_dir) as primary, running_replica(primary) as standby:
            settings = Settings(database_url=primary.url(), replica_urls=[standby.server.url()], **TEST_SETTINGS)
            async with running_server(settings, worker=False) as server:
                yield server, standby


@pytest.fixture
async def user(cluster):
    user = await cluster[0].user()
    await write(user, "A heron")
    await eventually(lambda: by_replica(user))
    return user


def served():
    return REGISTRY.get_sample_value("makeready_heavy_reads_total", {"server": "replica"}) or 0


def write(user, content):
    return mutate(user, "patternsUpsert", patterns=[{"externalId": content, "content": content}])


async def found(user, words, **variables):
    page = await user(SEARCH, words=words, **variables)
    assert page["totalCount"] == len(page["nodes"])
    return [node["content"] for node in page["nodes"]]


async def by_replica(user):
    before = served()
    assert await found(user, "heron") == ["A heron"]
    return served() == before + 2


@asynccontextmanager
async def replay_paused(standby):
    await execute(standby.server.url(), "SELECT pg_wal_replay_pause()")
    connection = await connect(standby.server.url())
    await eventually(lambda: connection.fetchval("SELECT pg_get_wal_replay_pause_state() = 'paused'"))
    try:
        yield
    finally:
        await connection.execute("SELECT pg_wal_replay_resume()")
        await connection.close()


async def test_the_replica_serves_under_the_same_policies(cluster, user):
    async def count(reader):
        async with reader.transaction() as connection:
            query = "SELECT pg_is_in_recovery(), count(*) FROM makeready.design_patterns WHERE workspace_id = $1"
            return tuple(await connection.fetchrow(query, user.workspace_id))

    server, _ = cluster
    stranger = await server.user()
    await eventually(lambda: by_replica(user))
    assert [await server.services.replicas.read(one.id, count) for one in (user, stranger)] == [(True, 1), (True, 0)]


async def test_a_caller_reads_their_own_writes_however_far_the_replica_lags(cluster, user):
    for number in range(10):
        await write(user, f"Kite{number}")
        assert await found(user, f"kite{number}") == [f"Kite{number}"]
    async with replay_paused(cluster[1]):
        await write(user, "An osprey")
        before = served()
        assert await found(user, "osprey") == ["An osprey"]
        assert served() == before
    await eventually(lambda: by_replica(user))


async def test_sketches_kept_from_a_replica_follow_the_callers_writes(cluster, user, monkeypatch):
    async def nearest(expected):
        before = served()
        page = await user(SEARCH.replace("KEYWORD", "SEMANTIC"), words="bird")
        assert {node["content"] for node in page["nodes"]} == expected
        return served() == before + 2

    monkeypatch.setattr(kept_sketches, "FEWEST", 1)
    written = set()
    for name in ("A heron", "A kite", "An osprey", "A wren"):
        pattern = PatternInput(external_id=name, content=name, embedding=[1.0] * 384)
        async with cluster[0].database.as_actor(user.id) as connection:
            await upsert_patterns(connection, user.workspace_id, [pattern])
        written.add(name)
        await eventually(lambda: nearest(written))


async def test_a_removed_member_finds_nothing_though_the_replica_has_not_heard(cluster, user):
    server, standby = cluster
    member = await server.member(user.workspace_id, "viewer")
    await eventually(lambda: by_replica(user))
    assert await found(member, "heron", workspace=user.workspace_id) == ["A heron"]
    async with replay_paused(standby):
        await server.sql("DELETE FROM makeready.members WHERE actor_id = $1 AND role_id::text LIKE '%4'", member.id)
        assert await outcome(found(member, "heron", workspace=user.workspace_id)) != "OK"


async def test_a_replica_that_hangs_is_passed_over(cluster, user, monkeypatch):
    monkeypatch.setattr(replicas, "_ANSWER_SECONDS", 0.2)
    cluster[1].send(signal.SIGSTOP)
    try:
        assert not await by_replica(user)
    finally:
        cluster[1].send(signal.SIGCONT)


async def test_a_replica_killed_in_the_middle_of_a_search_loses_no_answer(cluster, user):
    _, standby = cluster
    gate = await connect(standby.server.url())
    # A read-only server takes no strong locks of its own, so the primary's is replayed there.
    async with cluster[0].database.as_owner() as primary:
        await primary.execute("LOCK makeready_private.pattern_postings; SELECT pg_switch_wal()")
        await eventually(lambda: gate.fetchval("SELECT count(*) FROM pg_locks WHERE mode = 'AccessExclusiveLock'"))
        search = asyncio.create_task(found(user, "heron"))
        await eventually(lambda: gate.fetchval("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        standby.send(signal.SIGKILL)
        gate.terminate()
    assert await search == ["A heron"]
    await standby.start()
    await eventually(lambda: by_replica(user))


async def test_the_doctor_tells_a_replica_from_any_other_database(cluster, database_url):
    server, standby = cluster
    settings = server.services.settings.model_copy(update={"replica_urls": (standby.server.url(), database_url)})
    finding = next(one for one in [one async for one in diagnose(settings)] if one.topic == "Replicas")
    assert (finding.verdict, finding.detail[:37]) == ("problem", "Replica 2: It is no streaming replica")
