import pytest
from argon2 import PasswordHasher, profiles

from makeready.access import hashing
from makeready.settings import Settings
from tests.access.world import World
from tests.support.server import running_server


@pytest.fixture
def cheap_hashes(monkeypatch):
    """Argon2 is slow on purpose. The operator's commands are tested with its real parameters."""
    monkeypatch.setattr(hashing, "_ARGON2", PasswordHasher.from_parameters(profiles.CHEAPEST))


@pytest.fixture(scope="package")
async def world(postgres):
    """On a server with no worker, so that nothing changes but what a test changes."""
    settings = Settings(database_url=await postgres.stocked_database(), processes=1)
    async with running_server(settings, worker=False) as server:
        author = await server.user()
        world = World(server, author, await server.team(author))
        await world.populate()
        yield world
