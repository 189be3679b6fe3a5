"""Nearest neighbours under any conditions, by one of two plans.

The graph plan walks the HNSW index, and is believed only if enough of the query's own neighbourhood meets the
conditions. The scan plan ranks every matching sketch and measures the best exactly, so it always fills the page.
"""

from uuid import UUID

from pgvector import HalfVector

from makeready.db.pool import Connection, Row
from makeready.search import graphs, kept_sketches
from makeready.search.corpus import Bind
from makeready.search.matching import Matching, among
from makeready.search.request import Meaning
from makeready.search.sketch import sketch
from makeready.search.survey import Survey

EFFORT = 250
_MOST_EFFORT = 1_000
_SPARE_CANDIDATES = 250
_MOST_DELETED = 10
"""How many of the spare candidates may have been deleted since their sketches were read."""


async def nearest(
    connection: Connection, matching: Matching, survey: Survey, meaning: Meaning, depth: int
) -> list[UUID]:
    """The nearest `depth` items, or all that have a vector if there are fewer."""
    if meaning.nearest is not None:
        return await _read_back(connection, matching, meaning, depth)
    if survey.matching > graphs.LARGEST_SCAN:
        effort = max(EFFORT, round(2 * depth / survey.share))
        if effort <= _MOST_EFFORT and len(found := await _walk(connection, matching, meaning, depth, effort)) == depth:
            return found
    return await _scan(connection, matching, survey, meaning, depth)


async def _walk(connection: Connection, matching: Matching, meaning: Meaning, depth: int, effort: int) -> list[UUID]:
    bind = Bind()
    space = meaning.space
    conditional = matching.filter or matching.needs_entry
    # The index is partial and on an expression, so the space and its size must be literals. The planner may think it
    # cheaper to sort every vector, so sorting is off while it plans this statement, which then turns it on again.
    sql = f"""
        SELECT item_id FROM (
            SELECT item_id, scope, key FROM {matching.corpus.table("vectors")} WHERE space = {space.id}
            ORDER BY embedding::halfvec({space.dimensions}) <#> {bind(HalfVector(meaning.vector), "halfvec")}
            LIMIT {_MOST_EFFORT}
        ) AS near
        WHERE (SELECT set_config('enable_sort', 'on', true)) = 'on' AND scope = ANY ({matching.scopes(bind)})
            AND {f"EXISTS {matching.lookup('near', '', matching.entry(bind))}" if conditional else "true"}
        LIMIT {depth}
    """
    prepare = f"""
        SELECT set_config('hnsw.ef_search', $2, true), set_config('enable_sort', 'off', true) WHERE {graphs.IS_BUILT}
    """
    if not await connection.fetchval(prepare, graphs.graph_name(matching.corpus, space), str(effort)):
        return []
    return [row["item_id"] for row in await connection.fetch(sql, *bind.values)]


async def _scan(connection: Connection, matching: Matching, survey: Survey, meaning: Meaning, depth: int) -> list[UUID]:
    # The more rows compete, the more of them the sketches' error lets in ahead of a true neighbour.
    count = depth + max(_SPARE_CANDIDATES, depth // 2) + round(survey.matching / 150)
    if kept_sketches.worth_using(matching, survey, meaning):
        places, keys = await kept_sketches.nearest_sketches(connection, matching, survey, meaning, count)
        bind = Bind()
        rows = await _measure(connection, matching, meaning, matching.given(places, keys, bind), depth, bind)
        if (rows[0]["found"] if rows else 0) >= len(keys) - _MOST_DELETED and len(rows) == min(depth, len(keys)):
            return [row["item_id"] for row in rows]
        kept_sketches.forget(matching, meaning)
    bind = Bind()
    candidates = f"{_ranked(matching, survey, meaning, bind)} LIMIT {bind(count, 'int')}"
    return [row["item_id"] for row in await _measure(connection, matching, meaning, candidates, depth, bind)]


def _ranked(matching: Matching, survey: Survey, meaning: Meaning, bind: Bind) -> str:
    """A query for the scope and key of every match, in the order of their sketches."""
    table, scopes, space = matching.corpus.table, matching.scopes(bind), meaning.space
    tests = [matching.indexed("sketch", scopes, survey.items, survey.share, bind), f"(space = {space.id}) IS TRUE"]
    if anchors := _rarest_required_terms(matching, survey):
        having = f"scope = ANY ({scopes}) AND term = ANY ({bind(anchors, 'text[]')})"
        tests.append(among("sketch", f"SELECT key FROM {table('postings')} WHERE {having}"))
    ranked = f"""
        SELECT scope, key FROM {table("readable_sketches")} AS sketch WHERE {" AND ".join(tests)}
        ORDER BY bits <~> {bind(sketch(meaning.vector), "bit(1024)")}, key
    """
    if matching.needs_entry:
        passes = matching.lookup("ranked", "", f"{matching.wording(bind)} AND {matching.visible(bind)}")
        ranked = f"SELECT * FROM ({ranked} OFFSET 0) AS ranked WHERE EXISTS {passes}"
    return ranked


async def _measure(
    connection: Connection, matching: Matching, meaning: Meaning, candidates: str, depth: int, bind: Bind
) -> list[Row]:
    """The nearest of the candidates by their vectors, each with how many of those were `found`."""
    return await connection.fetch(
        f"""
        SELECT item_id, count(*) OVER () AS found FROM ({candidates}) AS near, LATERAL (
            SELECT item_id, embedding <#> {bind(HalfVector(meaning.vector), "halfvec")} AS distance
            FROM {matching.corpus.table("vectors")}
            WHERE scope = near.scope AND key = near.key AND space = {meaning.space.id} OFFSET 0
        ) AS stored
        ORDER BY distance, key LIMIT {depth}
        """,
        *bind.values,
    )


def _rarest_required_terms(matching: Matching, survey: Survey) -> list[str]:
    """Terms of which every match must have one: the rarest word of a phrase, in each of its spellings."""

    def frequency(term: str) -> float:
        return survey.frequencies.get(term, survey.items)

    choices = [sorted({min(spelling, key=frequency) for spelling in phrase}) for phrase in matching.query.required]
    return min(choices, key=lambda terms: sum(map(frequency, terms)), default=[])


async def _read_back(connection: Connection, matching: Matching, meaning: Meaning, depth: int) -> list[UUID]:
    similarities = meaning.nearest or {}
    bind = Bind()
    rows = await connection.fetch(
        f"SELECT item_id FROM {matching.corpus.table('entries')} AS entry"
        f" WHERE item_id = ANY ({bind(list(similarities), 'uuid[]')})"
        f" AND (scope = ANY ({matching.scopes(bind)}) AND {matching.entry(bind)}) IS TRUE ORDER BY key",
        *bind.values,
    )
    return sorted((row["item_id"] for row in rows), key=lambda item_id: -similarities[item_id])[:depth]
