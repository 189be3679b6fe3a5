import asyncio
from unittest.mock import AsyncMock

import pytest

from makeready.db import poolers
from makeready.db.backup import back_up
from makeready.db.listener import open_listener
from makeready.db.migrations import migrate
from makeready.db.pool import open_database
from makeready.db.restore import restore
from makeready.settings import Settings
from tests.support.generations import SMALL, generate
from tests.support.pooler import keeps_statements, pooled, running_pooler
from tests.support.postgres import OWNER
from tests.support.programs import need_program


@pytest.fixture
async def pooler(postgres):
    async with running_pooler(need_program("pgbouncer"), postgres.server, OWNER, backends=3):
        yield


@pytest.mark.parametrize("listen_url", [False, True])
async def test_an_api_and_a_worker_run_through_a_transaction_pooler(pooler, database_url, start_server, listen_url):
    settings = {"database_url": pooled(database_url), "listen_url": database_url if listen_url else None}
    api, _ = await asyncio.gather(start_server(worker=False, **settings), start_server(**settings))
    assert (await api.http.get("/readyz")).json()["notifications"] == ("listening" if listen_url else "polling")

    users = [await api.user() for _ in range(3)]
    made = await asyncio.gather(*(generate(user, **SMALL) for user in users))
    assert [generation["status"] for generation in made] == ["COMPLETED"] * 3
    for user, generation in zip(users, made, strict=True):
        assert await user("{ generations { nodes { id } } }") == {"nodes": [{"id": generation["id"]}]}


async def test_migrations_backups_and_restores_run_through_it(pooler, postgres, tmp_path):
    url = pooled(await postgres.empty_database())
    assert sum(map(bool, await asyncio.gather(*(migrate(url) for _ in range(3))))) == 1
    written = await back_up(url, tmp_path / "backup.zip")
    assert await restore(pooled(await postgres.empty_database()), tmp_path / "backup.zip") == written


async def test_statements_are_cached_only_where_the_pooler_keeps_them(postgres, database_url, monkeypatch):
    program = need_program("pgbouncer")
    for kept in (False, True):
        if kept and not keeps_statements(program):
            # Within one transaction an older PgBouncer behaves like one that keeps them.
            monkeypatch.setattr(poolers, "_keeps_statements", AsyncMock(return_value=True))
        async with (
            running_pooler(program, postgres.server, OWNER, prepared_statements=kept),
            open_database(pooled(database_url), Settings()) as database,
            database.as_owner() as connection,
        ):
            assert database.session_url is None
            for number in range(120):
                await connection.fetchval(f"SELECT {number}")
            # Supavisor refuses a client's 101st.
            assert await connection.fetchval("SELECT count(*) FROM pg_prepared_statements") <= 100
            assert bool(await connection.fetchval("SELECT count(*) FROM pg_prepared_statements")) == kept


async def test_a_session_pooler_is_listened_through_with_few_connections(postgres, database_url):
    async with (
        running_pooler(need_program("pgbouncer"), postgres.server, OWNER, mode="session", backends=15),
        open_database(pooled(database_url), Settings()) as database,
        open_listener(database.session_url, database) as listener,
    ):
        assert listener.listening
        assert database.pool.get_max_size() == 4


async def test_a_transaction_keeps_our_name_where_the_pooler_gives_its_own(pooler, database_url):
    async with open_database(pooled(database_url), Settings(pool_size=2)) as database:
        async with database.connection() as connection:
            await connection.execute("SET application_name = 'Supavisor'")
        async with database.as_owner() as connection:
            assert await connection.fetchval("SHOW application_name") == "makeready"
