"""Projects, idempotency, cancelling, deleting, and workers that die."""

import asyncio
from uuid import UUID

import pytest

from makeready.generations.attempt import MAX_FRUITLESS_STARTS, SupersededError, start_attempt
from makeready.generations.removal import delete_project, give_up_generation
from makeready.settings import Settings
from makeready.worker import run_generation
from tests.support.clients import GraphQLFailure, eventually
from tests.support.generations import GENERATE, RESULT, SMALL, events, start
from tests.support.server import running_server

PROJECT = "query($id: ID!) { project(id: $id) { title status generations { nodes { id } } } }"


@pytest.fixture(scope="module")
async def server(postgres):
    """It has no worker, so each test decides when a generation runs."""
    settings = Settings(database_url=await postgres.stocked_database(), processes=1)
    async with running_server(settings, worker=False) as server:
        yield server


async def change(user, mutation, kind, **input):
    payload = await user(
        f"mutation($input: {kind}!) {{ {mutation}(input: $input) {{ userErrors {{ code message }} }} }}", input=input
    )
    return [error["code"] for error in payload["userErrors"]]


async def new_project(user, title):
    created = await user("mutation($t: String!) { projectCreate(input: {title: $t}) { project { id } } }", t=title)
    return created["project"]["id"]


async def test_a_projects_status_follows_its_generations(server, user):
    project = await new_project(user, "Spring")
    assert await change(user, "projectUpdate", "ProjectUpdateInput", id=project, title="Summer") == []
    assert await user(PROJECT, id=project) == {"title": "Summer", "status": "DRAFT", "generations": {"nodes": []}}
    ids = [await start(user, projectId=project, **SMALL) for _ in range(3)]
    assert (await user(PROJECT, id=project))["status"] == "GENERATING"
    await asyncio.gather(*(run_generation(server.services, UUID(one)) for one in ids))
    found = await user(PROJECT, id=project)
    assert found["status"] == "COMPLETED"
    assert [node["id"] for node in found["generations"]["nodes"]] == ids[::-1]


async def test_projects_page_without_gaps_or_repeats(user):
    made = [await new_project(user, f"Number {number}") for number in range(5)]
    seen, after = [], None
    for more in (True, True, False):
        page = await user(
            "query($a: String) { projects(first: 2, after: $a) { nodes { id } pageInfo { hasNextPage endCursor } } }",
            a=after,
        )
        seen += [node["id"] for node in page["nodes"]]
        after = page["pageInfo"]["endCursor"]
        assert page["pageInfo"]["hasNextPage"] is more
    assert seen == made[::-1]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [("first: 101", "LIMIT_EXCEEDED"), ("first: -1", "BAD_USER_INPUT"), ('after: "nonsense"', "BAD_USER_INPUT")],
)
async def test_a_bad_page_is_refused(user, arguments, code):
    with pytest.raises(GraphQLFailure) as failure:
        await user(f"{{ projects({arguments}) {{ nodes {{ id }} }} }}")
    assert failure.value.code == code


async def test_an_idempotency_key_returns_the_first_result_even_in_a_race(server, user):
    ids = await asyncio.gather(*(start(user, idempotencyKey="once") for _ in range(6)))
    assert len(set(ids)) == 1
    assert len(await server.sql_as(user, "SELECT FROM makeready.projects")) == 1
    other = await user(GENERATE, input={"prompt": "Blues night", "idempotencyKey": "once"})
    assert [(error["code"], error["field"]) for error in other["userErrors"]] == [("CONFLICT", ["idempotencyKey"])]
    assert await start(await server.user(), idempotencyKey="once") != ids[0]


async def test_cancelling_ends_the_stream_and_fences_the_worker(server, user):
    generation_id = await start(user)
    attempt = await start_attempt(server.database, UUID(generation_id))
    assert await change(user, "generationCancel", "IdInput", id=generation_id) == []
    assert await change(user, "generationCancel", "IdInput", id=generation_id) == []
    with pytest.raises(SupersededError):
        await attempt.finish(None)
    await run_generation(server.services, UUID(generation_id))
    assert [event.get("status") for event in await events(user, generation_id)] == [None, "CANCELLED"]
    assert (await user(RESULT, id=generation_id))["project"]["status"] == "DRAFT"


async def test_a_finished_generation_cannot_be_cancelled(server, user):
    generation_id = await start(user, **SMALL)
    await run_generation(server.services, UUID(generation_id))
    assert await change(user, "generationCancel", "IdInput", id=generation_id) == ["CONFLICT"]


async def test_a_worker_that_was_taken_over_can_write_nothing(server, user):
    generation_id = await start(user, **SMALL)
    paused = await start_attempt(server.database, UUID(generation_id))
    await start_attempt(server.database, UUID(generation_id))
    with pytest.raises(SupersededError):
        await paused.record_references([])
    await paused.abandon("Too late.")
    await run_generation(server.services, UUID(generation_id))
    kinds = [event["__typename"] for event in await events(user, generation_id)]
    assert [kinds.count(kind) for kind in ("GenerationStarted", "PatternsRetrieved", "GenerationFinished")] == [1, 1, 1]
    assert (await user(RESULT, id=generation_id))["status"] == "COMPLETED"


async def test_a_generation_that_keeps_killing_workers_fails(server, user):
    generation_id = await start(user)
    attempts = [await start_attempt(server.database, UUID(generation_id)) for _ in range(MAX_FRUITLESS_STARTS + 1)]
    assert [attempt is None for attempt in attempts] == [False] * MAX_FRUITLESS_STARTS + [True]
    assert "workers in a row stopped" in (await user(RESULT, id=generation_id))["failureReason"]


async def test_a_generation_fails_when_its_user_loses_access(server, user):
    editor = await server.member(user.workspace_id, "editor")
    generation_id = await start(editor, workspaceId=user.workspace_id)
    await server.sql(
        "DELETE FROM makeready.members WHERE actor_id = $1 AND workspace_id = $2", editor.id, user.workspace_id
    )
    await run_generation(server.services, UUID(generation_id))
    assert "no longer" in (await user(RESULT, id=generation_id))["failureReason"]


async def test_a_deleted_project_comes_back_with_only_what_was_deleted_with_it(user):
    project = await new_project(user, "Spring")
    earlier, kept = [await start(user, projectId=project) for _ in range(2)]
    assert await change(user, "generationDelete", "IdInput", id=earlier) == []
    assert await change(user, "projectDelete", "IdInput", id=project) == []
    assert (await user(PROJECT, id=project), await user(RESULT, id=kept)) == (None, None)
    assert (await user("{ projects(deleted: true) { nodes { id } } }"))["nodes"] == [{"id": project}]
    assert await change(user, "generationRestore", "IdInput", id=kept) == ["CONFLICT"]
    assert await change(user, "projectRestore", "IdInput", id=project) == []
    assert (await user(PROJECT, id=project))["generations"]["nodes"] == [{"id": kept}]
    assert (await user(RESULT, id=kept))["status"] == "CANCELLED"


async def test_a_restore_that_races_its_projects_deletion_leaves_no_live_design_there(server, user):
    async def blocked():
        return await server.sql("SELECT FROM pg_locks WHERE NOT granted") or restoring.done()

    project = await new_project(user, "Spring")
    generation_id = await start(user, projectId=project)
    await change(user, "generationDelete", "IdInput", id=generation_id)
    async with server.database.as_actor(user.id) as connection:
        await delete_project(connection, UUID(project))
        restoring = asyncio.create_task(change(user, "generationRestore", "IdInput", id=generation_id))
        await eventually(blocked)
    assert await restoring == ["CONFLICT"]
    assert await user(RESULT, id=generation_id) is None


async def test_a_generation_whose_job_is_given_up_fails_and_says_why(server, user):
    generation_id = await start(user, **SMALL)
    await give_up_generation(server.database, UUID(generation_id), "Its worker stopped while running it.")
    assert (await events(user, generation_id))[-1]["status"] == "FAILED"
    assert "Its worker stopped" in (await user(RESULT, id=generation_id))["failureReason"]


async def test_another_user_can_neither_read_watch_nor_change_a_generation(server, user):
    generation_id, stranger = await start(user, **SMALL), await server.user()
    await run_generation(server.services, UUID(generation_id))
    project = (await user(RESULT, id=generation_id))["project"]["id"]
    assert await stranger(RESULT, id=generation_id) is None
    with pytest.raises(GraphQLFailure, match="There is no generation"):
        await events(stranger, generation_id)
    assert await change(stranger, "generationCancel", "IdInput", id=generation_id) == ["NOT_FOUND"]
    assert await change(stranger, "generationCreate", "GenerationCreateInput", prompt="x", projectId=project) == [
        "NOT_FOUND"
    ]
    for table in ("projects", "generations", "generation_references", "refinement_audit_logs", "events"):
        assert await server.sql_as(user, f"SELECT FROM makeready.{table}")
        assert await server.sql_as(stranger, f"SELECT FROM makeready.{table}") == []
