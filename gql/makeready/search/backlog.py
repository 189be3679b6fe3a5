"""Works off the entries that lack a vector. Any number of workers may do so at once, and any may die."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from makeready.background import bulk_steps
from makeready.db.jobs import Job, Payload
from makeready.db.pool import Row
from makeready.errors import UnavailableError
from makeready.models.embedding import Refusal, Vector
from makeready.search.corpus import Corpus
from makeready.search.embeddings import Embeddings
from makeready.search.graphs import consider_graph
from makeready.search.indexing import EMBED_JOB, enqueue_embedding, store_vectors
from makeready.search.spaces import Space

log = logging.getLogger(__name__)

_LEASE = timedelta(seconds=30)
_TURN_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 60
_MOST_ATTEMPTS = 24 * 60


@dataclass(frozen=True)
class Backlog:
    """One workspace's part of one corpus, in one space."""

    embeddings: Embeddings
    corpus: Corpus
    workspace_id: UUID
    space: Space

    async def embed_batch(self, *, despite_leases: bool = False) -> int:
        """How many entries were taken in hand. Raises UnavailableError if the provider is down."""
        claimed = await self._claim(despite_leases)
        if not claimed:
            return 0
        try:
            results = await self._embed(claimed)
        except UnavailableError as error:
            await self._release(claimed, error.message)
            raise
        vectors = {
            row["item_id"]: (row["text_hash"], result)
            for row, result in zip(claimed, results, strict=True)
            if not isinstance(result, Refusal)
        }
        async with self.embeddings.database.as_owner() as connection:
            await connection.execute("SET LOCAL enable_seqscan = off")
            stored = set(await store_vectors(connection, self.corpus, self.space, vectors))
        for row, result in zip(claimed, results, strict=True):
            if isinstance(result, Refusal):
                await self._release([row], result.reason, failed=True)
        if skipped := [row for row in claimed if row["item_id"] in vectors and row["item_id"] not in stored]:
            await self._release(skipped, None, pause=timedelta(seconds=0.5))
        return len(claimed)

    async def pause(self) -> timedelta | None:
        """How long until there is something to take in hand, or None if nothing is waiting."""
        async with self.embeddings.database.as_owner() as connection:
            pause: timedelta | None = await connection.fetchval(
                f"""
                SELECT min(greatest(leased_until, now())) - now() FROM (
                    SELECT leased_until FROM {self.corpus.table("backlog")}
                    WHERE workspace_id = $1 AND space = $2 AND NOT failed ORDER BY position LIMIT 2000
                ) AS waiting
                """,
                self.workspace_id,
                self.space.id,
            )
        return pause

    async def backoff(self) -> timedelta | None:
        """A pause that doubles with each failure to embed the oldest entries, or None after a day of those."""
        async with self.embeddings.database.as_owner() as connection:
            attempts = await connection.fetchval(
                f"SELECT attempts FROM {self.corpus.table('backlog')}"
                " WHERE workspace_id = $1 AND space = $2 AND NOT failed ORDER BY position LIMIT 1",
                self.workspace_id,
                self.space.id,
            )
        if (attempts or 0) >= _MOST_ATTEMPTS:
            return None
        return timedelta(seconds=min(2 ** min(attempts or 0, 16) / 4, _LONGEST_PAUSE_SECONDS))

    async def set_aside(self, reason: str) -> None:
        """Marks all that waits as failed, which `indexing` shows and `indexingRetry` undoes."""
        async with self.embeddings.database.as_owner() as connection:
            await connection.execute(
                f"UPDATE {self.corpus.table('backlog')} SET failed = true, error = $3"
                " WHERE workspace_id = $1 AND space = $2 AND NOT failed",
                *(self.workspace_id, self.space.id, reason),
            )

    async def _claim(self, despite_leases: bool) -> list[Row]:
        """The oldest entries, each with the vector that the same text already has in this workspace, if it has one."""
        table = self.corpus.table
        async with self.embeddings.database.as_owner() as connection:
            await connection.execute("SET LOCAL synchronous_commit = off; SET LOCAL enable_seqscan = off")
            return await connection.fetch(
                f"""
                WITH claimed AS (
                    UPDATE {table("backlog")} SET leased_until = now() + $3 WHERE ctid = ANY (ARRAY(
                        SELECT ctid FROM {table("backlog")}
                        WHERE workspace_id = $1 AND space = $2 AND NOT failed AND ($4 OR leased_until <= now())
                        ORDER BY position LIMIT $5 FOR UPDATE SKIP LOCKED))
                    RETURNING item_id, position
                )
                SELECT claimed.*, entry.*, (
                    SELECT embedding FROM {table("entries")} AS twin, LATERAL (
                        SELECT embedding FROM {table("vectors")}
                        WHERE scope = twin.scope AND key = twin.key AND space = $2 OFFSET 0
                    ) AS stored
                    WHERE twin.text_hash = entry.text_hash AND twin.workspace_id = $1 LIMIT 1
                ) AS known
                FROM claimed, LATERAL (
                    SELECT text, text_hash FROM {table("entries")} WHERE item_id = claimed.item_id OFFSET 0
                ) AS entry
                """,
                self.workspace_id,
                self.space.id,
                _LEASE,
                despite_leases,
                self.embeddings.embedder(self.space).batch_size,
            )

    async def _embed(self, claimed: Sequence[Row]) -> list[Vector | Refusal]:
        new = list(dict.fromkeys(row["text"] for row in claimed if row["known"] is None))
        results = dict(zip(new, await self.embeddings.embedder(self.space).embed_texts(new), strict=True))
        return [
            results[row["text"]] if row["known"] is None else row["known"].to_numpy().astype("float32")
            for row in claimed
        ]

    async def _release(
        self, claimed: Sequence[Row], error: str | None, *, failed: bool = False, pause: timedelta = timedelta(0)
    ) -> None:
        # An edit gives an entry a new position, so a verdict on its old text does not stick to it.
        async with self.embeddings.database.as_owner() as connection:
            await connection.execute(
                f"""
                UPDATE {self.corpus.table("backlog")}
                SET leased_until = now() + $4, attempts = attempts + 1, error = $5, failed = $6
                WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM {self.corpus.table("backlog")}
                    WHERE space = $1 AND item_id = ANY ($2) AND position = ANY ($3) FOR UPDATE SKIP LOCKED))
                """,
                self.space.id,
                [row["item_id"] for row in claimed],
                [row["position"] for row in claimed],
                pause,
                error,
                failed,
            )


def embed_job(embeddings: Embeddings, corpora: Sequence[Corpus] = ()) -> Job:
    """Serves every corpus. `corpora` need only list those with an `embedded_job`."""
    described = {corpus.name: corpus for corpus in corpora}

    async def backlog_of(payload: Payload) -> Backlog:
        corpus = described.get(payload["corpus"], Corpus(payload["corpus"]))
        return Backlog(embeddings, corpus, UUID(payload["workspace"]), await embeddings.active_space())

    async def run(payload: Payload) -> None:
        await _take_turn(await backlog_of(payload))

    async def give_up(payload: Payload, reason: str) -> None:
        await (await backlog_of(payload)).set_aside(reason)

    return Job(EMBED_JOB, run, give_up=give_up)


async def _take_turn(backlog: Backlog) -> None:
    """Works for a short while and then goes to the back of the queue, so that one import holds up no one else."""
    end = time.monotonic() + _TURN_SECONDS

    async def work() -> None:
        while time.monotonic() < end:
            async with bulk_steps.turn():
                if not await backlog.embed_batch():
                    return

    # Two at once, so that the model works on one batch while Postgres stores the other.
    faults = [fault for fault in await asyncio.gather(work(), work(), return_exceptions=True) if fault]
    for fault in faults:
        if not isinstance(fault, UnavailableError):
            raise fault
    if faults:
        log.warning("Embedding is held up. %s", faults[0])
    pause = await backlog.backoff() if faults else await backlog.pause()
    if faults and pause is None:
        await backlog.set_aside(str(faults[0]))
    async with backlog.embeddings.database.as_owner() as connection:
        if pause is None:
            await consider_graph(connection, backlog.corpus, backlog.space)
        else:
            await enqueue_embedding(connection, backlog.corpus.name, backlog.workspace_id, pause)
