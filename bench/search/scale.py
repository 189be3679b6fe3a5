"""Recall and speed at 100,000 patterns. Each of our samples is taken next to one of the baseline's."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import numpy as np

from bench import beir
from bench.search import baseline, library
from bench.site import Site, User, open_site
from bench.stopwatch import Stopwatch
from makeready.patterns.library import searchable
from makeready.patterns.pattern import PatternInput
from makeready.patterns.store import PATTERNS
from makeready.search import kept_sketches
from makeready.search.engine import ROUNDS, matching_for, steer_planner
from makeready.search.filters import Contains
from makeready.search.request import Meaning, Mode, Question, Request
from makeready.search.survey import take_survey
from makeready.search.vector_leg import nearest

QUERIES = 200
TIMED = 50
FILTERS = {
    "none": lambda at: {},
    "random 100%": lambda at: {"all": True},
    "random 10%": lambda at: {"tenth": at % 10},
    "random 1%": lambda at: {"hundredth": at % 100},
    "random 0.1%": lambda at: {"thousandth": at},
    "topic 10%": lambda at: {"food": True},
    "topic 3%": lambda at: {"cancer": True},
}


def as_patterns(shelf: library.Library, places: range) -> Iterator[PatternInput]:
    for at in places:
        vector = shelf.vectors[at].tolist()
        yield PatternInput(external_id=str(at), content=shelf.texts[at], metadata=shelf.metadata[at], embedding=vector)


async def loaded(site: Site, shelf: library.Library, size: int) -> User:
    """The user whose workspace holds the first `size` patterns. They are loaded once, with their cached vectors."""
    user, database = await site.user("scale"), site.services.database
    if (await site.sql("SELECT to_regclass('baseline.patterns')"))[0][0]:
        return user
    await site.load(user, as_patterns(shelf, range(size)))
    async with database.as_owner() as connection:
        await baseline.create(connection, "patterns")
        columns = [list(map(str, range(size))), shelf.texts[:size], shelf.metadata[:size], shelf.vectors[:size]]
        await baseline.copy(connection, "patterns", *columns)
        await baseline.build_index(connection, "patterns")
    await site.graph_built()
    await site.settle()
    return user


async def plain_query(site: Site, vector: np.ndarray, contains: dict, watch: Stopwatch) -> list[str]:
    sql = baseline.NEAREST.format(table="baseline.patterns", where="WHERE metadata @> $2" if contains else "")
    async with site.services.database.as_owner() as connection:
        await connection.execute("SET LOCAL enable_seqscan = off")
        with watch.lap(connection.get_server_pid()):
            rows = await connection.fetch(sql, vector, *([contains] if contains else []))
    return [row["id"] for row in rows]


async def vector_leg(
    site: Site, user: User, vector: np.ndarray, contains: dict, watch: Stopwatch, *, first_use: bool = False
) -> None:
    """The leg as a request runs it: as the user, at the first round's depth, with the survey that chooses its plan."""
    meaning = Meaning(await site.services.embeddings.active_space(), vector)
    question = Question(Request("", Mode.SEMANTIC, Contains(contains) if contains else None), meaning)
    async with site.services.database.as_actor(user.id) as connection:
        matching = matching_for(PATTERNS, await searchable(connection, None), question)
        await steer_planner(connection)
        if first_use:
            kept_sketches.forget(matching, meaning)
        with watch.lap(connection.get_server_pid()):
            await nearest(connection, matching, await take_survey(connection, matching, ()), meaning, ROUNDS[0])


def cases(name: str, shelf: library.Library, similarities: np.ndarray) -> list[tuple[int, dict, set[str]]]:
    """Each query's number, its filter, and the ten patterns that an exact scan finds."""
    (field,) = FILTERS[name](0) or ["all"]
    column = np.array([row.get(field, -1) for row in shelf.metadata])
    found = []
    for at, row in enumerate(similarities):
        contains = FILTERS[name](at)
        kept = column == contains.get(field, True)
        # A query is outside a topic if none of its ten nearest texts is in it.
        if not (field in library.TOPICS and kept[np.argpartition(-row, 10)[:10]].any()):
            rows = np.flatnonzero(kept)
            found.append((at, contains, set(map(str, rows[np.argpartition(-row[rows], 10)[:10]]))))
        if len(found) == QUERIES:
            break
    return found


async def filtered(site: Site, user: User, shelf: library.Library, texts: list[str], vectors: np.ndarray) -> None:
    print("| Filter | Recall@10 | Short pages | Baseline's recall | Leg, wall | Plain, wall | Ratio", end=" ")
    print("| Leg, CPU | Plain, CPU | Ratio | A filter's first use, wall | Ratio |\n" + "| --- " * 12 + "|")
    similarities, few_at_once = vectors @ shelf.vectors.T, asyncio.Semaphore(6)

    async def judge(at: int, contains: dict, exact: set[str]) -> tuple[float, bool, float]:
        async with few_at_once:
            condition = {"contains": contains} if contains else None
            ours = await user.search(texts[at], mode="SEMANTIC", filter=condition, starters=False)
            theirs = await plain_query(site, vectors[at], contains, Stopwatch())
        return len(exact.intersection(ours)) / 10, len(ours) < 10, len(exact.intersection(theirs)) / 10

    for name in FILTERS:
        asked, leg, plain = cases(name, shelf, similarities), Stopwatch(), Stopwatch()
        recall, short, theirs = zip(*await asyncio.gather(*(judge(*case) for case in asked)), strict=True)
        for at, contains, _ in asked[-TIMED:]:  # So that the filters are in use, with other queries than those timed.
            await vector_leg(site, user, vectors[at], contains, Stopwatch())
        for at, contains, _ in asked[:TIMED]:
            await plain_query(site, vectors[at], {}, plain)
            await vector_leg(site, user, vectors[at], contains, leg)
        first, beside_first = Stopwatch(), Stopwatch()
        for at, contains, _ in asked[TIMED : 2 * TIMED]:
            await plain_query(site, vectors[at], {}, beside_first)
            await vector_leg(site, user, vectors[at], contains, first, first_use=True)
        print(f"| {name} | {mean(recall):.3f} | {sum(short)} | {mean(theirs):.2f} | {leg.against(plain)}", end=" ")
        print(f"| {median(first.wall):.1f} | {median(first.wall) / median(beside_first.wall):.1f}× |", flush=True)


async def whole_requests(sites: list[Site], users: list[User], label: str, texts: list[str], cache: Path) -> None:
    """Each of the texts is new to both servers, so each request embeds its query."""
    small, large, plain = Stopwatch(), Stopwatch(), Stopwatch()
    processes = [await site.process_ids() for site in sites]
    for text, vector in zip(texts, library.embedded(texts, cache), strict=True):
        await plain_query(sites[1], vector, {}, plain)
        for user, pids, watch in zip(users, processes, (small, large), strict=True):
            with watch.lap(*pids):
                await user.search(text)
    print(f"| {label}: 100,000 patterns against the plain query | {large.against(plain)} |")
    print(f"| {label}: 100,000 patterns against 10,000 | {large.against(small)} |", flush=True)


async def run(data: Path, work: Path) -> None:
    cache = work / "cache"
    shelf, mixed = library.load(data, cache), library.queries(data)
    short = {
        "Screen queries": list(dict.fromkeys(beir.queries(data / "screen-queries").values())),
        "Common words": library.short_queries(200)[100:],
    }
    async with open_site(work / "10k") as small, open_site(work / "100k") as large:
        users = await asyncio.gather(loaded(small, shelf, 10_000), loaded(large, shelf, library.SIZE))
        # With other queries than those timed. A cold baseline would flatter us.
        for text, vector in zip(mixed, library.embedded(mixed, cache), strict=True):
            await plain_query(large, vector, {}, Stopwatch())
            await asyncio.gather(*(user.search(f"{text} design") for user in users))
        print("| Hybrid request | Wall | Other, wall | Ratio | CPU | Other, CPU | Ratio |\n" + "| --- " * 7 + "|")
        for label, texts in short.items():
            await whole_requests([small, large], users, label, texts, cache)
        print()
        await filtered(large, users[1], shelf, mixed, library.embedded(mixed, cache))
