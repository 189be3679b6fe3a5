"""python -m bench.capacity: what one design costs in processor time and in storage, and so what 100,000 a day do."""

import asyncio
import tempfile
from pathlib import Path

import psutil

from bench.bystanders import calls
from bench.site import Site, open_site

DESIGNS = 30
A_DAY = 100_000
_TABLES = """
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relkind = 'r' AND relnamespace IN ('makeready'::regnamespace, 'makeready_private'::regnamespace)
"""


async def _used(site: Site) -> dict[str, float]:
    def seconds(processes: list[psutil.Process]) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    ((size, log),) = await site.sql(f"SELECT ({_TABLES})::float, (pg_current_wal_lsn() - '0/0')::float")
    backends = [psutil.Process(pid) for pid in (await site.process_ids())[1:]]
    return {
        "Child processes, CPU seconds": seconds(site.server.children(recursive=True)),
        "The API and worker process, CPU seconds": seconds([site.server]),
        "Postgres, CPU seconds": seconds(backends),
        "Tables and indexes, MB": size / 1e6,
        "Write-ahead log, MB": log / 1e6,
    }


async def main() -> None:
    with tempfile.TemporaryDirectory(prefix="makeready-bench-") as folder:
        async with open_site(Path(folder)) as site:
            user = await site.user("designer")
            await asyncio.gather(*(calls.design(user, seed=seed) for seed in range(6)))
            before = await _used(site)
            for seed in range(DESIGNS):
                await calls.design(user, seed=100 + seed)
            print(f"| | One design | {A_DAY:,} |\n| --- | --- | --- |")
            for name, after in (await _used(site)).items():
                each = (after - before[name]) / DESIGNS
                print(f"| {name} | {each:.3f} | {each * A_DAY:,.0f} |")


asyncio.run(main())
