import gc
import multiprocessing
import os
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright

from makeready.db.pool import open_database
from makeready.isolation import PRELOADED
from makeready.settings import Settings
from tests.support.browser import LEAN_CHROMIUM
from tests.support.postgres import running_postgres
from tests.support.programs import need_program
from tests.support.server import running_server

# A developer's own settings must never point the tests at their database or their paid accounts.
for name in list(os.environ):
    if name.startswith(("MAKEREADY_", "OPENAI_", "PINECONE_")) and name != "MAKEREADY_CACHE_DIR":
        del os.environ[name]

# Polling is too slow here to rescue a notification that went missing.
TEST_SETTINGS = {"processes": 1, "poll_seconds": 600}

# One fork server, started by the first test that needs a child, serves every server and the manual's commands.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
multiprocessing.set_forkserver_preload(["makeready.api.server", "makeready.cli.batch", *PRELOADED])


def pytest_collection_finish():
    """Spares each later collection of garbage the walk through everything imported."""
    gc.freeze()


@pytest.fixture(scope="session")
async def postgres():
    async with running_postgres() as postgres:
        await postgres.prepare()
        yield postgres


@pytest.fixture
async def database_url(postgres):
    """A migrated database of the test's own."""
    yield (url := await postgres.migrated_database())
    await postgres.drop(url)


@pytest.fixture
async def database(database_url):
    async with open_database(database_url, Settings()) as database:
        yield database


@pytest.fixture(scope="session")
async def server(postgres):
    """The server that most tests share. Each keeps apart by having its own users."""
    async with running_server(Settings(database_url=await postgres.stocked_database(), **TEST_SETTINGS)) as server:
        yield server


@pytest.fixture
async def user(server):
    return await server.user()


@pytest.fixture(scope="session")
async def browser():
    program = need_program("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=LEAN_CHROMIUM)
        yield browser
        await browser.close()


@pytest.fixture
async def start_server(postgres):
    """Starts a server with other settings, on a database of its own unless `database_url` is among them."""
    async with AsyncExitStack() as stack:

        async def start(worker=True, **settings):
            if not settings.get("database_url"):
                own_model = any(name.startswith("embedding_") for name in settings)
                new_database = postgres.migrated_database if own_model else postgres.stocked_database
                settings["database_url"] = await new_database()
                stack.push_async_callback(postgres.drop, settings["database_url"])
            return await stack.enter_async_context(running_server(Settings(**TEST_SETTINGS | settings), worker))

        yield start
