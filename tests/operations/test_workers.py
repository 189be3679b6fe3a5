import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager
from multiprocessing import forkserver
from uuid import UUID

import asyncpg
import psutil
import pytest

from makeready.access.permissions import LIBRARY
from makeready.conversations.replies.replying import give_up_reply, write_reply
from makeready.errors import LimitError
from makeready.generations.attempt import Attempt, start_attempt
from makeready.isolation import open_isolation
from makeready.search.backlog import embed_job
from makeready.settings import Settings
from makeready.worker import _workshop, running_worker
from tests.access.calls import mutate
from tests.conftest import TEST_SETTINGS
from tests.conversations.chat import MESSAGE, SEND, begin
from tests.support.clients import eventually
from tests.support.generations import SMALL, events, result, start
from tests.support.server import running_server

GREY_ON_WHITE = {"colors": {"background": "#ffffff", "text": "#bbbbbb"}, **SMALL}
PAGE = """query($first: Int) { projects(first: $first) { nodes { title generations { nodes {
  status svg project { id } references { pattern { id externalId content } }
  iterations { number svg violations { check } } } } } } }"""


@pytest.fixture(scope="module")
async def idle(postgres):
    """A server whose worker each test starts when it is ready."""
    settings = Settings(database_url=await postgres.stocked_database(), shutdown_seconds=0, **TEST_SETTINGS)
    async with running_server(settings, worker=False) as server:
        yield server


async def test_one_tenants_backlog_does_not_hold_up_anothers(idle):
    busy, other = await idle.user(), await idle.user()
    for _ in range(5):
        await start(busy, variants=8, **SMALL)
    late = await start(other, **SMALL)
    async with running_worker(idle.services):
        await events(other, late)
    ahead = await idle.sql(
        "SELECT FROM makeready.generations WHERE workspace_id = $2"
        " AND started_at < (SELECT started_at FROM makeready.generations WHERE id = $1)",
        UUID(late),
        busy.workspace_id,
    )
    assert len(ahead) <= 2
    await idle.sql("DELETE FROM makeready.workspaces WHERE id = $1", busy.workspace_id)


async def test_a_reply_sleeps_until_the_one_before_it_has_ended_even_by_being_given_up(idle):
    async def due():
        query = "SELECT run_at <= now() FROM makeready_private.jobs WHERE payload ->> 'reply_id' = $1"
        return [row[0] for row in await idle.sql(query, second)]

    user = await idle.user()
    asked = {"conversationId": await begin(user), "content": "Hello"}
    first, second = [(await user(SEND, input=asked))["reply"]["id"] for _ in range(2)]
    await idle.sql("DELETE FROM makeready_private.jobs WHERE name = 'reply'")
    await write_reply(_workshop(idle.services), None, UUID(second))
    assert await due() == [False]
    await give_up_reply(idle.database, UUID(first), "Its worker stopped while running it.")
    assert await due() == [True]
    assert "could not finish this reply. Its worker stopped" in (await user(MESSAGE, id=first))["content"]


async def test_texts_whose_job_is_given_up_show_as_failed_and_can_be_retried(idle):
    user = await idle.user()
    await mutate(user, "patternsUpsert", patterns=[{"externalId": "a", "content": "A heron"}])
    await embed_job(idle.services.embeddings).give_up({"corpus": "pattern", "workspace": str(user.workspace_id)}, "No.")
    assert await user("{ indexing { pending failed } }") == {"pending": 0, "failed": 1}
    await user("mutation { indexingRetry(input: {}) { __typename } }")
    assert await user("{ indexing { pending failed } }") == {"pending": 1, "failed": 0}


async def test_a_generation_taken_over_continues_from_its_last_stored_iteration(idle, monkeypatch):
    user, stored, record = await idle.user(), asyncio.Event(), Attempt.record_iteration

    async def record_and_hang(*arguments, **named):
        await record(*arguments, **named)
        stored.set()
        await asyncio.Future()

    generation = await start(user, **GREY_ON_WHITE)
    with monkeypatch.context() as patch:
        patch.setattr(Attempt, "record_iteration", record_and_hang)
        async with running_worker(idle.services):
            await stored.wait()
    iterations = "SELECT * FROM makeready.refinement_audit_logs WHERE generation_id = $1 ORDER BY iteration_number"
    (first,) = await idle.sql(iterations, UUID(generation))
    async with running_worker(idle.services):
        resumed, undisturbed = await result(user, generation), await result(user, await start(user, **GREY_ON_WHITE))
    assert (await idle.sql(iterations, UUID(generation)))[0] == first
    assert len(resumed["iterations"]) > 1
    assert (resumed["iterations"], resumed["svg"]) == (undisturbed["iterations"], undisturbed["svg"])


@pytest.mark.parametrize("mishap", ["superseded", "timed out"])
async def test_a_generation_outlives_a_late_start_by_a_former_holder_and_a_slow_database(idle, monkeypatch, mishap):
    user, record = await idle.user(), Attempt.record_intent

    async def meet_it_once(attempt, *arguments):
        monkeypatch.undo()
        if mishap == "timed out":
            raise asyncpg.QueryCanceledError
        await start_attempt(idle.database, attempt.generation.id)
        await record(attempt, *arguments)

    monkeypatch.setattr(Attempt, "record_intent", meet_it_once)
    async with running_worker(idle.services):
        assert (await result(user, await start(user, **SMALL)))["status"] == "COMPLETED"


async def test_a_page_of_fifty_projects_takes_as_many_statements_as_a_page_of_one(idle, monkeypatch):
    user = await idle.user()
    async with running_worker(idle.services):
        model = await result(user, await start(user, **GREY_ON_WHITE))
    for _ in range(49):
        await idle.sql(
            """
            WITH project AS (
                INSERT INTO makeready.projects (workspace_id, title) VALUES ($2, 'Copy') RETURNING id
            ), generation AS (
                INSERT INTO makeready.generations
                SELECT (jsonb_populate_record(
                    model, jsonb_build_object('id', gen_random_uuid(), 'project_id', project.id))).*
                FROM makeready.generations AS model, project WHERE model.id = $1 RETURNING id
            ), iterations AS (
                INSERT INTO makeready.refinement_audit_logs
                SELECT (jsonb_populate_record(
                    model, jsonb_build_object('id', gen_random_uuid(), 'generation_id', generation.id))).*
                FROM makeready.refinement_audit_logs AS model, generation WHERE generation_id = $1
            )
            INSERT INTO makeready.generation_references
            SELECT (jsonb_populate_record(model, jsonb_build_object('generation_id', generation.id, 'pattern_id',
                (SELECT id FROM makeready.design_patterns WHERE model.rank IS NOT NULL AND workspace_id = $3
                 ORDER BY random() LIMIT 1)))).*
            FROM makeready.generation_references AS model, generation WHERE generation_id = $1
            """,
            UUID(model["id"]),
            user.workspace_id,
            LIBRARY,
        )

    statements, as_actor = [], idle.database.as_actor

    @asynccontextmanager
    async def logged(actor_id):
        async with as_actor(actor_id) as connection:
            with connection.query_logger(lambda logged: statements.append(logged.query)):
                yield connection

    monkeypatch.setattr(idle.database, "as_actor", logged)
    counts = {}
    for size in (1, 50):
        statements.clear()
        projects = (await user(PAGE, first=size))["nodes"]
        made = [generation for project in projects for generation in project["generations"]["nodes"]]
        assert len(made) == size
        assert all(len(one["iterations"]) > 1 for one in made)
        assert all(one["references"][0]["pattern"] for one in made)
        # asyncpg asks about each array type once a connection.
        counts[size] = len([query for query in statements if "makeready" in query])
    assert 0 < counts[1] == counts[50] <= 10, counts


async def test_a_child_has_its_memory_limit_with_the_fork_server_and_once_its_socket_is_gone(monkeypatch, tmp_path):
    for is_forked in (True, False):
        async with open_isolation(Settings(processes=1, process_megabytes=512)) as isolation:
            assert (await isolation.run(os.getppid) != os.getpid()) == (is_forked and sys.platform == "linux")
            await isolation.run(exec, "bytes(400 << 20)")
            if sys.platform == "linux":
                with pytest.raises(LimitError, match="512 MB"):
                    await isolation.run(exec, "bytes(600 << 20)")
        monkeypatch.setattr(forkserver._forkserver, "_forkserver_address", str(tmp_path / "removed"))


async def test_a_child_killed_while_idle_is_replaced():
    async with open_isolation(Settings(processes=1)) as isolation:
        child = await isolation.run(os.getpid)
        os.kill(child, signal.SIGKILL)

        async def reaped():
            return not psutil.pid_exists(child)

        await eventually(reaped)
        assert await isolation.run(os.getpid) != child
        with pytest.raises(LimitError, match="crashed"):
            await isolation.run(os._exit, 9)
