"""What one workspace holds up is held until the test ends, so another's call either gets past it or never returns."""

import asyncio
import os
import time
from functools import partial

import psutil
import pytest

from makeready.api.fields.patterns import PatternInput
from makeready.background import in_background
from makeready.fairness import party
from makeready.generations import exports
from makeready.isolation import open_isolation
from makeready.settings import Settings
from tests.documents.operations import UPDATE, publish
from tests.support.clients import eventually
from tests.support.endless import run_for_ever
from tests.support.generations import SMALL, generate

UPSERT = (
    "mutation($patterns: [PatternInput!]!) { patternsUpsert(input: {patterns: $patterns}) { userErrors { field } } }"
)


async def test_calls_that_wait_for_a_lock_leave_connections_for_others(server, user):
    async def pool_is_as_full_as_they_can_make_it():
        return len(await server.sql("SELECT DISTINCT pid FROM pg_locks WHERE NOT granted")) >= 6

    document, other = (await publish(user, text="Logos need room."))["document"]["id"], await server.user()
    async with server.database.as_owner() as publisher, asyncio.timeout(20):
        await publisher.execute("SELECT FROM makeready.documents WHERE id = $1 FOR UPDATE", document)
        updates = asyncio.gather(*(user(UPDATE, input={"id": document, "title": f"Guide {n}"}) for n in range(12)))
        await eventually(pool_is_as_full_as_they_can_make_it)
        assert await other("{ projects { nodes { id } } }") == {"nodes": []}
        assert (await server.http.get("/readyz")).status_code == 200
    assert [update["userErrors"] for update in await updates] == [[]] * 12


async def test_other_tasks_run_while_a_long_list_becomes_objects(user, monkeypatch):
    async def tick():
        while True:
            ticks.append(None)
            await asyncio.sleep(0)

    def noting(self, **fields):
        seen.add(len(ticks))
        build(self, **fields)

    ticks, seen, build = [], set(), PatternInput.__init__
    monkeypatch.setattr(PatternInput, "__init__", noting)
    patterns = [{"externalId": str(number), "content": ""} for number in range(500)]
    async with in_background(tick()):
        refused = await user(UPSERT, patterns=patterns)
    assert [error["field"][1] for error in refused["userErrors"]] == [str(number) for number in range(500)]
    assert len(seen) > 3


async def test_long_work_holds_up_neither_short_work_nor_another_workspaces_long_work():
    async def flood(run):
        party.set("loud")
        await asyncio.gather(*(run(time.sleep, 600) for _ in range(4)))

    async with open_isolation(Settings(processes=1)) as isolation, asyncio.timeout(60):
        floods = asyncio.gather(flood(isolation.run_long), flood(isolation.run))
        await asyncio.sleep(0.01)
        short, long = await asyncio.gather(isolation.run(os.nice, 0), isolation.run_long(os.nice, 0))
        assert long > short or short == 19
        floods.cancel()
        with pytest.raises(asyncio.CancelledError):
            await floods


@pytest.mark.parametrize("asked_by", ["url", "size"])
async def test_an_export_stops_when_its_client_has_gone(server, user, monkeypatch, tmp_path, asked_by):
    async def maker():
        return (note := tmp_path / "pid").exists() and note.read_text()

    async def stopped():
        return not psutil.pid_exists(pid)

    design = (await generate(user, **SMALL))["id"]
    query = "query($id: ID!) { generation(id: $id) { export(format: PNG) { %s } } }"
    url = (await user(query % "url", id=design))["export"]["url"]
    monkeypatch.setattr(exports, "export", partial(run_for_ever, tmp_path / "pid"))
    fetch = asyncio.create_task(server.http.get(url) if asked_by == "url" else user(query % "size", id=design))
    pid = int(await eventually(maker))
    fetch.cancel()
    await eventually(stopped, 20)
