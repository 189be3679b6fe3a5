"""The sketches that a search's conditions keep, held in memory for the next search with the same conditions.

Postgres spends most of a scan on visiting rows, and ranking the same sketches here takes a tenth of that time.
Each use first asks for the rows written since the last, so it ranks what a scan would. Only deletions go unnoticed:
the caller reads its candidates back under the policies, and calls `forget` when many are gone.
"""

import asyncio
import hashlib
import time
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from cachetools import TLRUCache, TTLCache
from numpy.typing import NDArray

from makeready.db.pool import Connection
from makeready.search.corpus import Bind
from makeready.search.matching import Matching
from makeready.search.request import Meaning
from makeready.search.sketch import BITS, sketch
from makeready.search.survey import Survey

FEWEST = 1_500
MOST = 150_000

_MOST_CHANGES = 2_000
_KEPT_BYTES = 64 * 2**20
_KEPT_SECONDS = 600
_WORDS = BITS // 64
_PACKED = np.dtype([("place", ">i4"), ("key", ">i8"), ("length", ">i4"), ("bits", "<u8", _WORDS)])


@dataclass(frozen=True)
class _Sketches:
    places: NDArray[np.int64]
    """Each one's scope, as its place among the selection's."""
    keys: NDArray[np.int64]
    words: NDArray[np.uint64]
    """A row for each word of a sketch, so that a distance is a sum of rows."""
    horizon: int = 0
    """Every transaction before this one had ended when they were read."""
    expires_at: float = 0

    @classmethod
    def unpack(cls, packed: bytes | None) -> "_Sketches":
        rows = np.frombuffer(packed or b"", _PACKED)
        return cls(rows["place"].astype(np.int64), rows["key"].astype(np.int64), np.ascontiguousarray(rows["bits"].T))

    def changed(self, passing: "_Sketches", failing: "_Sketches") -> "_Sketches":
        rewritten = np.concatenate([passing.keys ^ passing.places, failing.keys ^ failing.places])
        stay = ~np.isin(self.keys ^ self.places, rewritten)
        return replace(
            self,
            places=np.concatenate([self.places[stay], passing.places]),
            keys=np.concatenate([self.keys[stay], passing.keys]),
            words=np.concatenate([self.words.compress(stay, axis=1), passing.words], axis=1),
        )

    def nearest(self, query: NDArray[np.uint64], count: int) -> tuple[list[int], list[int]]:
        distances = np.zeros(len(self.keys), np.uint16)
        for words, word in zip(self.words, query, strict=True):
            distances += np.bitwise_count(words ^ word)
        farthest = np.partition(distances, count)[count] if count < len(distances) else BITS
        near = np.flatnonzero(distances <= farthest)
        near = near[np.lexsort((self.keys[near], distances[near]))[:count]]
        return self.places[near].tolist(), self.keys[near].tolist()


# They expire even while in use, since a database that has failed over may count its transactions anew.
_kept: TLRUCache[Hashable, _Sketches] = TLRUCache(
    _KEPT_BYTES,
    ttu=lambda _, kept, now: kept.expires_at,
    getsizeof=lambda kept: max(len(kept.keys), FEWEST) * _PACKED.itemsize,
)
_seen: TTLCache[int, None] = TTLCache(10_000, _KEPT_SECONDS)


def worth_using(matching: Matching, survey: Survey, meaning: Meaning) -> bool:
    """Not the first time that it is asked, since reading the sketches out costs half as much again as a scan."""
    # Conditions on anything but scope and metadata may change with no write to a sketch, or differ between callers.
    if matching.needs_entry or not FEWEST <= survey.matching <= MOST:
        return False
    seen = (name := hash(_name(matching, meaning))) in _seen
    _seen[name] = None
    return seen


def forget(matching: Matching, meaning: Meaning) -> None:
    _kept.pop(name := _name(matching, meaning), None)
    _seen.pop(hash(name), None)


async def nearest_sketches(
    connection: Connection, matching: Matching, survey: Survey, meaning: Meaning, count: int
) -> tuple[list[int], list[int]]:
    """The scopes' places and the keys of the `count` nearest."""
    kept = _kept.get(name := _name(matching, meaning))
    current = kept and await _caught_up(connection, matching, meaning, kept)
    current = current or await _read(connection, matching, survey, meaning)
    if current.horizon and len(current.keys) <= 2 * MOST:
        _kept[name] = current
    query = np.frombuffer(sketch(meaning.vector).bytes, "<u8")
    if len(current.keys) < MOST // 10:
        return current.nearest(query, count)
    return await asyncio.to_thread(current.nearest, query, count)


def _name(matching: Matching, meaning: Meaning) -> Hashable:
    """The filter is there as a digest, since its values may be megabytes long and the cache counts only sketches."""
    digest = hashlib.sha256(ascii(matching.filter).encode()).digest()
    return matching.corpus.name, meaning.space.id, matching.selection.scopes, digest


def _horizon(matching: Matching, scopes: str) -> str:
    """0 if what is read must serve nobody else: the caller has just lost a scope, or has writes that may be undone."""
    return f"""CASE WHEN {scopes} <@ {matching.corpus.table("readable_scopes")}()
        AND pg_current_xact_id_if_assigned() IS NULL THEN pg_snapshot_xmin(pg_current_snapshot()) ELSE '0' END"""


def _packed(scopes: str) -> str:
    return f"string_agg(int4send(array_position({scopes}, scope)) || int8send(key) || varbit_send(bits), '')"


async def _read(connection: Connection, matching: Matching, survey: Survey, meaning: Meaning) -> _Sketches:
    bind = Bind()
    scopes = matching.scopes(bind)
    ((horizon, packed),) = await connection.fetch(
        f"""
        SELECT {_horizon(matching, scopes)}, {_packed(scopes)}
        FROM {matching.corpus.table("readable_sketches")} AS sketch
        WHERE {matching.indexed("sketch", scopes, survey.items, survey.share, bind)}
            AND (space = {meaning.space.id}) IS TRUE
        """,
        *bind.values,
    )
    return replace(_Sketches.unpack(packed), horizon=horizon, expires_at=time.monotonic() + _KEPT_SECONDS)


async def _caught_up(connection: Connection, matching: Matching, meaning: Meaning, kept: _Sketches) -> _Sketches | None:
    """None if reading them all again is the better way."""
    bind = Bind()
    scopes = matching.scopes(bind)
    # Rows from a backup bear the numbers of another server's transactions, which may lie far ahead.
    ((horizon, count, passing, failing),) = await connection.fetch(
        f"""
        SELECT {_horizon(matching, scopes)}, count(*),
            {_packed(scopes)} FILTER (WHERE passes), {_packed(scopes)} FILTER (WHERE NOT passes)
        FROM (
            SELECT scope, key, bits, {matching.metadata("sketch", bind)} AS passes
            FROM {matching.corpus.table("sketches")} AS sketch
            WHERE scope = ANY ({scopes}) AND (space = {meaning.space.id}) IS TRUE
                AND written BETWEEN {bind(kept.horizon, "xid8")} AND (SELECT pg_snapshot_xmax(pg_current_snapshot()))
            ORDER BY scope, written LIMIT {_MOST_CHANGES}
        ) AS changed
        """,
        *bind.values,
    )
    if not horizon or count == _MOST_CHANGES:
        return None
    if count:
        kept = await asyncio.to_thread(kept.changed, _Sketches.unpack(passing), _Sketches.unpack(failing))
    return replace(kept, horizon=horizon)
