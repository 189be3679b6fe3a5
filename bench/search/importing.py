"""An import through the API, embedding included, against the least that any importer must do."""

import asyncio
import os
import tempfile
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from bench.search import baseline, library
from bench.site import Site, open_site
from makeready.models import local

SIZE = int(os.environ.get("BENCH_IMPORT_SIZE", library.SIZE))


@dataclass
class Cost:
    wall: float = 0.0
    cpu: float = 0.0

    @asynccontextmanager
    async def of(self, *processes: psutil.Process):
        wall, cpu = time.perf_counter(), sum(map(cpu_seconds, processes))
        yield
        self.wall += time.perf_counter() - wall
        self.cpu += sum(map(cpu_seconds, processes)) - cpu


def cpu_seconds(root: psutil.Process) -> float:
    """Of a process and its children, living or not."""
    total = 0.0
    for process in (root, *root.children(recursive=True)):
        try:
            times = process.cpu_times()
        except psutil.NoSuchProcess:
            continue
        total += times.user + times.system + times.children_user + times.children_system
    return total


async def postmaster(site: Site) -> psutil.Process:
    return psutil.Process((await site.sql("SELECT pg_backend_pid()"))[0][0]).parent()


async def run(data: Path, work: Path) -> None:
    shelf = library.load(data, work / "cache")
    ids, texts, metadata = list(map(str, range(SIZE))), shelf.texts[:SIZE], shelf.metadata[:SIZE]
    patterns = [
        {"externalId": name, "content": text, "metadata": fields}
        for name, text, fields in zip(ids, texts, metadata, strict=True)
    ]
    ours, theirs = Cost(), Cost()
    with tempfile.TemporaryDirectory(dir=work) as folder:
        async with open_site(Path(folder)) as site:
            user, postgres = await site.user("importer"), await postmaster(site)

            async def embed_plainly(texts: list[str]) -> list[np.ndarray]:
                async with theirs.of():
                    started = time.process_time()
                    vectors = await asyncio.to_thread(lambda: list(map(local.embed, texts)))
                    theirs.cpu += time.process_time() - started
                return vectors

            # Half of the baseline runs before ours and half after, so that a drift in the machine's load hits both.
            vectors = await embed_plainly(texts[: SIZE // 2])
            async with ours.of(site.server, postgres):
                await user.write(patterns)
                await site.graph_built()
            peak = peak_memory(site.server)
            vectors += await embed_plainly(texts[SIZE // 2 :])
            async with theirs.of(postgres), site.services.database.as_owner() as connection:
                await baseline.create(connection, "patterns")
                await baseline.copy(connection, "patterns", ids, texts, metadata, vectors)
                await baseline.build_index(connection, "patterns")
    print(f"| Importing {SIZE:,} | Wall, s | CPU, s |\n| --- | --- | --- |")
    print(f"| `patternsUpsert`, until all is embedded and indexed | {ours.wall:.0f} | {ours.cpu:.0f} |")
    print(f"| Embedding, COPY and building the index | {theirs.wall:.0f} | {theirs.cpu:.0f} |")
    print(f"| Ratio | {ours.wall / theirs.wall:.2f}× | {ours.cpu / theirs.cpu:.2f}× |")
    print(f"\nThe server's peak memory: {peak / 2**20:.0f} MB")


def peak_memory(process: psutil.Process) -> int:
    """Linux keeps the high-water mark of a process's resident memory."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024
