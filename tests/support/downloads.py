"""Fetches at once what the tests would otherwise stop to fetch, one thing at a time."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from makeready.db.embedded import embedded_server
from makeready.models.cross_encoder import relevance
from makeready.models.local import embed
from makeready.settings import Settings
from tests.support.bucket import seaweed_programs
from tests.support.npm import CLIENTS, SHOP, installed_packages


async def _programs():
    with tempfile.TemporaryDirectory() as folder:
        async with embedded_server(Path(folder), Settings().cache_dir):
            await seaweed_programs()


async def main():
    projects = (CLIENTS, SHOP) if shutil.which("npm") else ()
    await asyncio.gather(
        asyncio.to_thread(embed, "test"),
        asyncio.to_thread(relevance, "a", "test"),
        *(asyncio.to_thread(installed_packages, project) for project in projects),
        _programs(),
    )


if __name__ == "__main__":
    asyncio.run(main())
