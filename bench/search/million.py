"""A million patterns with synthetic vectors, beside the 100,000 real ones."""

import itertools
import time
from pathlib import Path
from statistics import mean

from bench.search import library, scale
from bench.site import Site, User, open_site
from bench.stopwatch import Stopwatch

SIZE = 1_000_000
QUERIES = 40
BUILD_MEMORY = "2GB"
"""An HNSW index that outgrows maintenance_work_mem is built on disk, many times slower."""


def synthetic(data: Path, real: library.Library) -> library.Library:
    vectors, generated = library.blends(real.vectors, SIZE), itertools.islice(library.generated_texts(data), SIZE)
    texts = [f"{text} {number}" for number, (_, text) in enumerate(generated)]
    return library.Library(texts, library.labelled(["generated"] * SIZE, vectors), vectors)


async def loaded(site: Site, shelf: library.Library) -> User:
    user = await site.user("scale")
    ((count,),) = await site.sql(
        "SELECT count(*) FROM makeready.design_patterns WHERE workspace_id = $1", user.workspace_id
    )
    async with site.services.database.connection() as connection:
        await connection.execute(f"ALTER SYSTEM SET maintenance_work_mem = '{BUILD_MEMORY}'")
        await connection.execute("SELECT pg_reload_conf()")
    started = time.perf_counter()
    await site.load(user, scale.as_patterns(shelf, range(count, SIZE)))
    stored = time.perf_counter()
    await site.graph_built()
    print(f"Stored {SIZE - count:,} in {stored - started:.0f} s; the index took {time.perf_counter() - stored:.0f} s.")
    await site.settle()
    ((size,),) = await site.sql("SELECT pg_size_pretty(pg_database_size(current_database()))")
    print(f"The database takes {size}.\n", flush=True)
    return user


async def run(data: Path, work: Path) -> None:
    real, texts = library.load(data, work / "cache"), library.queries(data)
    shelf, vectors = synthetic(data, real), library.embedded(texts, work / "cache")
    async with open_site(work / "1m") as large:
        user = await loaded(large, shelf)
        async with open_site(work / "100k") as small:
            other = await scale.loaded(small, real, library.SIZE)
            print("| Filter | Recall@10 | Short pages | Leg, wall | At 100,000 | Ratio | CPU | At 100,000 | Ratio |")
            similarities = vectors @ shelf.vectors.T
            for name in scale.FILTERS:
                recalls, short, watches = [], 0, (Stopwatch(), Stopwatch())
                cases = scale.cases(name, shelf, similarities)
                for at, contains, _ in cases[QUERIES:]:  # Other queries, to warm both databases.
                    for site, asker in ((large, user), (small, other)):
                        await scale.vector_leg(site, asker, vectors[at], contains, Stopwatch(), first_use=True)
                for at, contains, exact in cases[:QUERIES]:
                    condition = {"contains": contains} if contains else None
                    found = await user.search(texts[at], mode="SEMANTIC", filter=condition, starters=False)
                    recalls.append(len(exact.intersection(found)) / 10)
                    short += len(found) < 10
                    for site, asker, watch in zip((large, small), (user, other), watches, strict=True):
                        await scale.vector_leg(site, asker, vectors[at], contains, watch, first_use=True)
                print(f"| {name} | {mean(recalls):.3f} | {short} | {watches[0].against(watches[1])} |", flush=True)
            watches, pids = (Stopwatch(), Stopwatch()), [await site.process_ids() for site in (large, small)]
            short_queries = library.short_queries(200)
            for text, asker in itertools.product(short_queries[:100], (user, other)):
                await asker.search(text)
            for text in short_queries[100:]:
                for asker, processes, watch in zip((user, other), pids, watches, strict=True):
                    with watch.lap(*processes):
                        await asker.search(text)
            print(f"| A whole hybrid request, common words | | | {watches[0].against(watches[1])} |")
