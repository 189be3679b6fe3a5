"""A library large enough for every plan, once the thresholds between plans are lowered."""

import asyncio
from uuid import UUID

import numpy as np
import pytest

from makeready.db.replicas import Reader
from makeready.models.embedding import unit
from makeready.patterns.pattern import PatternInput
from makeready.patterns.store import PATTERNS, delete_pattern, upsert_patterns
from makeready.search import engine, graphs, kept_sketches, keyword_leg
from makeready.search.corpus import Selection
from makeready.search.engine import search
from makeready.search.filters import Contains
from makeready.search.matching import Matching
from makeready.search.query import parse_query
from makeready.search.request import Meaning, Mode, Question, Request
from makeready.search.survey import Survey, take_survey
from makeready.search.vector_leg import nearest
from tests.support import patterns as api
from tests.support.clients import eventually

SIZE = 2_000
RANDOM = np.random.default_rng(0)
# Ten topics, each a cloud round its own centre, in a subspace as real embeddings are.
SUBSPACE = RANDOM.standard_normal((24, 384))
CENTRES = RANDOM.standard_normal((10, 24))
VECTORS = np.array([unit((CENTRES[at % 10] + 0.6 * RANDOM.standard_normal(24)) @ SUBSPACE) for at in range(SIZE)])
METADATA = [
    {"topic": at % 10, "upper": at % 10 > 4, "half": at // 10 % 2, "fiftieth": at // 10 % 50} for at in range(SIZE)
]
NEAR_TOPIC_0 = unit(CENTRES[0] @ SUBSPACE)


@pytest.fixture(scope="module")
async def user(server):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(graphs, "LARGEST_SCAN", 600)
        patch.setattr(graphs, "_QUIET", graphs._QUIET / 100)
        user = await server.user()
        patterns = [
            PatternInput(
                external_id=str(at),
                content=f"banner {'dark ' * (at % 3 == 0)}{'rare ' * (at % 400 == 0)}number{at}",
                metadata=METADATA[at],
                embedding=VECTORS[at].tolist(),
            )
            for at in range(SIZE)
        ]
        async with server.database.as_actor(user.id) as connection:
            user.ids = await upsert_patterns(connection, user.workspace_id, patterns)
        user.space = await server.services.embeddings.active_space()

        async def built():
            return (await server.sql(f"SELECT {graphs.IS_BUILT}", graphs.graph_name(PATTERNS, user.space)))[0][0]

        await eventually(built)
        await server.sql("ANALYZE makeready_private.pattern_entries, makeready_private.pattern_sketches")
        yield user


async def test_two_workers_build_an_index_once_whatever_the_servers_time_limit(server, user, monkeypatch):
    async def build(connection, *arguments):
        limits.append(await connection.fetchval("SHOW statement_timeout"))
        await real(connection, *arguments)

    limits, real, database = [], graphs._build, server.database
    monkeypatch.setattr(graphs, "_build", build)
    async with database.connection() as connection:
        name = await connection.fetchval("SELECT current_database()")
        await connection.execute(f"ALTER DATABASE {name} SET statement_timeout = '2min'")  # As on Supabase.
        await graphs.drop_graph(connection, PATTERNS, user.space)
    await asyncio.gather(*(graphs.build_graph(database, PATTERNS, user.space) for _ in range(2)))
    assert limits == ["0"]


async def test_the_legs_find_on_two_connections_what_they_find_on_one(server, user, monkeypatch):
    def spare():
        used.append(reader.spare())
        return used[-1]

    monkeypatch.setattr(engine, "_WORTH_TWO", 0)
    reader, used = Reader(server.database, user.id), []
    asked = PATTERNS, Selection((user.workspace_id,)), Question(Request("dark rare"), Meaning(user.space, NEAR_TOPIC_0))
    async with reader.transaction() as connection:
        assert (await search(connection, *asked, 10, spare=spare)).hits == (await search(connection, *asked, 10)).hits
    assert used and all(used)


def exact(user, contains, count):
    kept = [at for at in np.argsort(-(VECTORS @ NEAR_TOPIC_0)) if contains.items() <= METADATA[at].items()]
    return [user.ids[at] for at in kept[:count]]


async def run(server, user, request, size=10):
    """The ids found, and the plans of the statements that found them, as the restricted role."""
    meaning = None if request.mode is Mode.KEYWORD else Meaning(user.space, NEAR_TOPIC_0)
    async with server.database.as_actor(user.id) as connection:
        assert await connection.fetchval("SELECT current_user") == "makeready_app"
        explaining = Explaining(connection)
        results = await search(explaining, PATTERNS, Selection((user.workspace_id,)), Question(request, meaning), size)
        assert await connection.fetchval("SHOW enable_sort") == "on"
    return [hit.id for hit in results.hits], "\n".join(explaining.plans)


class Explaining:
    def __init__(self, connection):
        self.connection, self.plans = connection, []

    def __getattr__(self, name):
        return getattr(self.connection, name)

    async def fetch(self, sql, *arguments):
        self.plans += [row[0] for row in await self.connection.fetch(f"EXPLAIN {sql}", *arguments)]
        return await self.connection.fetch(sql, *arguments)


@pytest.mark.parametrize(
    ("contains", "index"),
    [
        ({}, "pattern_vectors_graph"),
        ({"half": 1}, "pattern_vectors_graph"),
        ({"upper": True}, "pattern_sketches"),
        ({"topic": 7}, "pattern_sketches_metadata"),
        ({"fiftieth": 3}, "pattern_sketches_metadata"),
        ({"fiftieth": 3, "topic": 2}, "pattern_sketches_metadata"),
    ],
)
async def test_any_filter_gives_the_nearest_matching_rows_through_an_index(server, user, contains, index):
    found, plans = await run(server, user, Request("x", Mode.SEMANTIC, Contains(contains) if contains else None))
    expected = exact(user, contains, 10)
    assert len(found) == len(expected)
    assert len(set(found) & set(expected)) >= len(expected) - 1
    assert index in plans
    assert "Seq Scan" not in plans


async def test_kept_sketches_follow_every_write_whatever_order_they_commit_in(server, user, monkeypatch):
    async def write(connection, name, metadata, vector=NEAR_TOPIC_0):
        pattern = PatternInput(external_id=name, content=name, metadata=metadata, embedding=vector.tolist())
        return (await upsert_patterns(connection, user.workspace_id, [pattern]))[0]

    async def found():
        """The ids, and whether the filter's rows had to be read."""
        ids, plans = await run(server, user, Request("x", Mode.SEMANTIC, Contains({"topic": 7})))
        assert "Seq Scan" not in plans
        return ids, "pattern_sketches_metadata" in plans

    scanned, _ = await found()
    monkeypatch.setattr(kept_sketches, "FEWEST", 50)
    assert [await found() for _ in range(3)] == [(scanned, True), (scanned, True), (scanned, False)]
    async with server.database.as_actor(user.id) as slow:
        late = await write(slow, "late", {"topic": 7})
        async with server.database.as_actor(user.id) as quick:
            early = await write(quick, "early", {"topic": 7}, unit(NEAR_TOPIC_0 + 0.1 * VECTORS[7]))
        assert await found() == ([early, *scanned[:9]], False)
    assert await found() == ([late, early, *scanned[:8]], False)

    async with server.database.as_actor(user.id) as connection:
        await write(connection, "late", {"topic": 8})
        await delete_pattern(connection, early)
    assert await found() == (scanned, False)

    async with server.database.as_actor(user.id) as connection:
        crowd = [await write(connection, f"crowd {at}", {"topic": 7}) for at in range(12)]
    assert set((await found())[0]) <= set(crowd)
    await server.sql("DELETE FROM makeready.design_patterns WHERE id = ANY ($1)", [*crowd, late, early])
    assert await found() == (scanned, True)


async def test_kept_sketches_serve_nobody_who_may_not_read_them_and_are_not_spoilt_by_them(server, user, monkeypatch):
    async def nearest_for(caller):
        async with server.database.as_actor(caller.id) as connection:
            return await nearest(connection, matching, survey, Meaning(user.space, NEAR_TOPIC_0), 3)

    monkeypatch.setattr(kept_sketches, "FEWEST", 50)
    matching = Matching(PATTERNS, Selection((user.workspace_id,)), parse_query(""), Contains({"topic": 4}))
    survey, stranger = Survey(SIZE, SIZE / 10, 3, {}), await server.user()
    assert [await nearest_for(one) for one in (stranger, user) * 3] == [[], exact(user, {"topic": 4}, 3)] * 3


async def test_the_graph_is_walked_even_when_statistics_make_sorting_look_cheap(server, user):
    # What an automatic ANALYZE leaves when it meets an import that has not committed yet.
    await server.sql(f"ANALYZE {PATTERNS.table('vectors')}")
    await server.sql(
        "SELECT pg_restore_relation_stats("
        "'schemaname', 'makeready_private', 'relname', 'pattern_vectors', 'reltuples', 50::real)"
    )
    _, plans = await run(server, user, Request("x", Mode.SEMANTIC))
    assert "pattern_vectors_graph" in plans


async def test_the_keyword_leg_reads_indexes_under_row_level_security(server, user):
    found, plans = await run(server, user, Request("dark", Mode.KEYWORD, Contains({"fiftieth": 3})), size=40)
    assert set(found) == {user.ids[at] for at in range(0, SIZE, 3) if METADATA[at]["fiftieth"] == 3}
    assert "Index Only Scan using pattern_postings_pkey" in plans
    assert "pattern_entries_metadata" in plans
    assert "Seq Scan" not in plans


async def test_rare_terms_choose_and_common_ones_still_score_and_fill_the_page(server, user, monkeypatch):
    unlimited, _ = await run(server, user, Request("rare dark banner", Mode.KEYWORD))
    assert set(unlimited[:2]) == {user.ids[0], user.ids[1200]}
    for budget in (1, 1_000):
        monkeypatch.setattr(keyword_leg, "POSTINGS_BUDGET", budget)
        found, _ = await run(server, user, Request("rare dark banner", Mode.KEYWORD))
        assert (found[:5], len(found)) == (unlimited[:5], 10)


async def test_a_rare_phrase_is_found_by_the_vector_leg_too(server, user):
    found, _ = await run(server, user, Request('"dark rare"', Mode.SEMANTIC))
    assert set(found) == {user.ids[0], user.ids[1200]}


async def test_sampled_statistics_are_close_to_the_truth(server, user):
    matching = Matching(PATTERNS, Selection((user.workspace_id,)), parse_query(""), Contains({"half": 0}))
    async with server.database.as_actor(user.id) as connection:
        survey = await take_survey(connection, matching, ["banner", "dark", "rare", "absent"])
    assert survey.items == pytest.approx(SIZE, rel=0.15)
    assert survey.share == pytest.approx(0.5, abs=0.12)
    assert survey.frequencies == pytest.approx({"banner": SIZE, "dark": SIZE / 3, "rare": 5}, rel=0.15)


@pytest.mark.parametrize("contains", [{}, {"upper": True}, {"fiftieth": 3}])
async def test_the_rpc_fills_its_count_past_the_graphs_default_of_forty(server, user, contains):
    query = "SELECT id FROM makeready.match_design_patterns($1, -1, 100, $2)"
    found = [row["id"] for row in await server.sql_as(user, query, NEAR_TOPIC_0, contains)]
    expected = exact(user, contains, 100)
    assert len(found) == len(expected)
    assert len(set(found) & set(expected)) >= 0.97 * len(expected)


@pytest.mark.parametrize("mode", ["HYBRID", "SEMANTIC", "KEYWORD"])
async def test_pages_have_no_gap_or_repeat_and_do_not_depend_on_their_size(user, mode):
    async def paged(size, limit):
        edges, after = [], None
        while len(edges) < limit:
            condition = {"field": "fiftieth", "lt": 11}
            page = await api.search(user, "dark banner", size, after, mode=mode, filter=condition)
            edges += page["edges"]
            if not page["pageInfo"]["hasNextPage"]:
                break
            assert len(page["edges"]) == size
            after = page["pageInfo"]["endCursor"]
        return edges

    whole = await paged(100, SIZE)
    assert sorted(UUID(edge["node"]["id"]) for edge in whole) == sorted(
        user.ids[at] for at in range(SIZE) if METADATA[at]["fiftieth"] < 11
    )
    scores = [edge["score"] for edge in whole]
    assert scores == sorted(scores, reverse=True)
    assert await paged(25, 75) == whole[:75]
