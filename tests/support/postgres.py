"""Databases for tests, on the embedded server or on the one that TEST_POSTGRES_URL names.

They are shaped like hosted Supabase, the strictest place that we run: the owner is no superuser, and pgvector lives in
a schema called `extensions`.
"""

import os
import shutil
import tempfile
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

from makeready.db.embedded import EmbeddedServer, embedded_server
from makeready.db.migrations import migrate
from makeready.db.pool import connect, open_database
from makeready.patterns.library import load_library
from makeready.patterns.starters import starter_patterns
from makeready.search.embeddings import open_embeddings
from makeready.settings import Settings

OWNER = "app_owner"
_DURABILITY = ("fsync", "full_page_writes", "wal_init_zero")


async def execute(url, *statements):
    connection = await connect(url)
    try:
        for statement in statements:
            await connection.execute(statement)
    finally:
        await connection.close()


def create_role(name, attributes=""):
    """Roles belong to the cluster, so an external server may have them from an earlier run."""
    return f"DO $$ BEGIN CREATE ROLE {name} {attributes}; EXCEPTION WHEN duplicate_object THEN NULL; END $$"


@dataclass(frozen=True)
class ExternalServer:
    """A superuser's URL for a throwaway server that lets every role in without a password."""

    superuser_url: str

    def url(self, database=None, user=None):
        parts = urlsplit(self.superuser_url)
        netloc = f"{user}@{parts.netloc.rpartition('@')[2]}" if user else parts.netloc
        return parts._replace(netloc=netloc, path=f"/{database}" if database else parts.path).geturl()


@dataclass(frozen=True)
class Postgres:
    server: EmbeddedServer | ExternalServer
    databases: list[str] = field(default_factory=list)
    template: str = field(default_factory=lambda: f"migrated_{uuid4().hex}")

    async def prepare(self):
        await execute(self.server.url(), create_role(OWNER, "LOGIN CREATEROLE"))
        await migrate(await self.empty_database(self.template))

    async def empty_database(self, name=None, owner=OWNER):
        """The owner's URL for a database that has pgvector and nothing of ours."""
        name = await self._create(name, f"OWNER {owner}")
        await execute(
            self.server.url(name),
            f"CREATE SCHEMA extensions AUTHORIZATION {owner}",
            "CREATE EXTENSION vector SCHEMA extensions",
        )
        return self.server.url(name, owner)

    async def migrated_database(self):
        return await self._copy(self.template)

    async def stocked_database(self):
        """Migrated, and with the starter patterns that a server would otherwise embed as it starts."""
        if (stocked := f"{self.template}_stocked") not in self.databases:
            url, settings = await self._copy(self.template, stocked), Settings(embedding_provider="local")
            async with open_database(url, settings) as database, open_embeddings(database, settings) as embeddings:
                await load_library(embeddings, starter_patterns())
        return await self._copy(stocked)

    async def _copy(self, template, name=None):
        name = await self._create(name, f"OWNER {OWNER} TEMPLATE {template} STRATEGY file_copy")
        return self.server.url(name, OWNER)

    async def drop(self, url):
        """Autovacuum goes on visiting a database that is left, and the disk on writing it."""
        await execute(self.server.url(), f"DROP DATABASE IF EXISTS {urlsplit(url).path[1:]} WITH (FORCE)")

    async def _create(self, name, options):
        name = name or f"test_{uuid4().hex}"
        await execute(self.server.url(), f"CREATE DATABASE {name} {options}")
        self.databases.append(name)
        return name


def _memory_folder():
    """Where there is one with room. Making and removing a database is a thousand files, which is slow on a disk."""
    return "/dev/shm" if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 8 << 30 else None


@asynccontextmanager
async def running_postgres():
    if url := os.environ.get("TEST_POSTGRES_URL"):
        postgres = Postgres(ExternalServer(url))
        try:
            yield postgres
        finally:
            await execute(url, *(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)" for name in postgres.databases))
        return
    folder = Path(tempfile.mkdtemp(prefix="makeready-test-", dir=_memory_folder()))
    try:
        async with embedded_server(folder, Settings().cache_dir) as server:
            await execute(server.url(), *(f"ALTER SYSTEM SET {name} = off" for name in _DURABILITY))
            await execute(server.url(), "SELECT pg_reload_conf()")
            yield Postgres(server)
    finally:
        shutil.rmtree(folder)
