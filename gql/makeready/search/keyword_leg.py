"""BM25. The postings of the rarer terms choose the candidates, and each is then scored on all the terms."""

from collections.abc import Callable, Sequence
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from makeready.db.pool import Connection, Row
from makeready.search.corpus import Bind
from makeready.search.matching import Matching, among
from makeready.search.survey import K1, B, Survey

POSTINGS_BUDGET = 20_000
_SPARE_CANDIDATES = 400


def bm25(survey: Survey) -> Callable[[str, int], float]:
    """Scores an entry from its stored terms and length."""
    weights = [(f" {term} ", survey.rarity(term) * (K1 + 1)) for term in sorted(survey.frequencies)]

    def score(terms: str, length: int) -> float:
        damping = K1 * (1 - B + B * length / survey.average_length)
        return sum([weight * count / (count + damping) for term, weight in weights if (count := terms.count(term))])

    return score


async def best_by_keywords(connection: Connection, matching: Matching, survey: Survey, depth: int) -> list[UUID]:
    """The best `depth` items that have any of the terms, or all of them if there are fewer."""
    by_rarity = sorted(survey.frequencies, key=lambda term: (survey.frequencies[term], term))
    if not by_rarity:
        return []
    choosers = _within_budget(by_rarity, survey)
    if len(choosers) < len(by_rarity):
        # The more the unread terms weigh, the more they can change the order.
        unread = 1 - sum(map(survey.rarity, choosers)) / sum(map(survey.rarity, by_rarity))
        found = await _candidates(connection, matching, survey, choosers, depth + round(unread * _SPARE_CANDIDATES))
        if len(found) >= depth:
            return found[:depth]
    return await _candidates(connection, matching, survey, by_rarity, depth)


def _within_budget(by_rarity: Sequence[str], survey: Survey) -> Sequence[str]:
    spent = 0.0
    for taken, term in enumerate(by_rarity):
        spent += survey.frequencies[term]
        if taken and spent > POSTINGS_BUDGET:
            return by_rarity[:taken]
    return by_rarity


async def _candidates(
    connection: Connection, matching: Matching, survey: Survey, terms: Sequence[str], count: int
) -> list[UUID]:
    """The `count` matching items that score best on these terms, in the order of their score on all terms."""
    # A filter is tested on the best rows until enough have passed. If few will, listing those first is quicker.
    postings = sum(survey.frequencies[term] for term in terms)
    tests = min(postings, count / max(survey.share, 1e-9))
    narrow = matching.filter is not None and survey.share < 0.2 and survey.matching < 2 * tests
    scopes, keys = await _rank_postings(connection, matching, survey, terms, narrow)
    rows: list[Row] = []
    start, step = 0, count if narrow else round(count / max(survey.share, 0.05))
    while len(rows) < count and start < len(keys):
        bind = Bind()
        ranked = matching.given(scopes[start : start + step].tolist(), keys[start : start + step].tolist(), bind)
        entry = matching.lookup("ranked", "item_id, terms, length, text_hash", matching.entry(bind))
        sql = f"""
            SELECT entry.* FROM ({ranked}) AS ranked, LATERAL {entry} AS entry
            LIMIT {bind(count - len(rows), "int")}
        """
        rows += await connection.fetch(sql, *bind.values)
        start, step = start + step, 4 * step
    score = bm25(survey)
    rows.sort(key=lambda row: (-score(row["terms"], row["length"]), row["text_hash"]))
    return [row["item_id"] for row in rows]


async def _rank_postings(
    connection: Connection, matching: Matching, survey: Survey, terms: Sequence[str], narrow: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The scope's place and the key of every item with one of the terms, best first.

    The postings travel packed and are summed here, in about half the time that GROUP BY takes.
    """
    bind = Bind()
    table, scopes = matching.corpus.table, matching.scopes(bind)
    wanted, kept = matching.wanted(terms, bind)
    if narrow:
        passing = matching.indexed("entry", scopes, survey.items, survey.share, bind)
        kept += " AND " + among("posting", f"SELECT key FROM {table('readable_entries')} AS entry WHERE {passing}")
    rows = await connection.fetch(
        f"""
        SELECT place, wanted.term, packed.* FROM unnest({scopes}) WITH ORDINALITY AS scope (id, place),
        {wanted}, LATERAL (
            SELECT array_send(array_agg(key)) AS keys,
                array_send(array_agg(length * 32768::bigint + frequency)) AS sizes
            FROM {table("postings")} AS posting WHERE scope = scope.id AND {kept}
        ) AS packed WHERE keys IS NOT NULL
        """,
        *bind.values,
    )
    if not rows:
        return np.empty(0, np.int64), np.empty(0, np.int64)
    keys, sizes = (np.concatenate([_numbers(row[name]) for row in rows], dtype=np.int64) for name in ("keys", "sizes"))
    counts = [len(_numbers(row["keys"])) for row in rows]
    places = np.repeat([row["place"] for row in rows], counts)
    weights = np.repeat([survey.rarity(row["term"]) for row in rows], counts)
    frequencies, lengths = sizes & 32767, sizes >> 15
    scores = weights * frequencies / (frequencies + K1 * (1 - B + B * lengths / survey.average_length))
    # Two scopes may use the same key.
    order = np.argsort(items := keys ^ places)
    firsts = np.flatnonzero(np.concatenate(([True], np.diff(items[order]) != 0)))
    best = order[firsts][np.argsort(-np.add.reduceat(scores[order], firsts).round(9), kind="stable")]
    return places[best], keys[best]


def _numbers(array: bytes) -> NDArray[np.int64]:
    """A bigint[] in Postgres's binary form: a header of 20 bytes, then each number after its length."""
    return np.frombuffer(array, [("length", ">i4"), ("number", ">i8")], offset=20)["number"]
