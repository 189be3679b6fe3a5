"""Registers every job with what it needs."""

from contextlib import AbstractAsyncContextManager
from datetime import timedelta
from functools import partial
from uuid import UUID

from makeready.access.erasure import purge_job
from makeready.assets.subjects import subject_job
from makeready.batches.jobs import batch_jobs
from makeready.conversations.archive import archive_idle
from makeready.conversations.memory import preferences_in, recall
from makeready.conversations.partitions import make_partitions_ahead
from makeready.conversations.pinecone.syncing import sync_job
from makeready.conversations.replies import sending
from makeready.conversations.replies.replying import give_up_reply, write_reply
from makeready.dashboards.state import announcing_progress
from makeready.dashboards.statistics import refresh_job
from makeready.db.jobs import Job, Payload, running_jobs
from makeready.errors import UnavailableError
from makeready.events.retention import prune_job
from makeready.fairness import Shares
from makeready.generations import built_in, loop, submission
from makeready.generations.linked_sizes import move_job
from makeready.generations.removal import give_up_generation
from makeready.search.backlog import embed_job
from makeready.search.graphs import graph_job
from makeready.services import Services
from makeready.webhooks.delivering import webhook_jobs


def _workshop(services: Services) -> loop.Workshop:
    recalling = partial(recall, services.database)
    return loop.Workshop(
        services.database, services.isolation, services.blobs, services.embeddings, services.chat, recalling
    )


async def run_generation(services: Services, generation_id: UUID) -> None:
    await loop.run(_workshop(services), generation_id)


async def _generation_job(services: Services, generation_id: UUID) -> None:
    """A worker paused just before its start can wake and supersede the job's holder, so the job lasts to the end."""
    await run_generation(services, generation_id)
    async with services.database.connection() as connection:
        unfinished = "SELECT finished_at IS NULL FROM makeready.generations WHERE id = $1"
        if await connection.fetchval(unfinished, generation_id):
            raise UnavailableError("Another worker has started this generation.")


async def warm_children(services: Services) -> None:
    """So that no user's first design or message waits for a process to load its model and fonts."""
    await services.isolation.warm(_warm_up)


def _warm_up() -> None:
    built_in.warm_up()
    preferences_in(["We never use red"])


def _jobs(services: Services) -> list[Job]:
    # Twice the processes, so that they stay busy while generations wait on the database.
    slots = 2 * services.settings.processes
    # A design works the event loop and Postgres as hard as its child. One that waits for a model soon stops counting.
    designing = Shares(2 * slots, in_company=max(1, slots // 4), brief=1)

    async def generate(payload: Payload) -> None:
        async with designing.turn():
            await _generation_job(services, UUID(payload["generation_id"]))

    return [
        Job(
            submission.JOB,
            generate,
            slots=slots,
            give_up=lambda payload, why: give_up_generation(services.database, UUID(payload["generation_id"]), why),
        ),
        announcing_progress(embed_job(services.embeddings), services.database),
        move_job(services.publications),
        graph_job(services.database),
        refresh_job(services.database),
        prune_job(services.database, timedelta(days=services.settings.event_retention_days)),
        purge_job(services.identity, services.settings),
        Job(
            sending.JOB,
            lambda payload: write_reply(_workshop(services), services.pinecone, UUID(payload["reply_id"])),
            slots=16,
            give_up=lambda payload, why: give_up_reply(services.database, UUID(payload["reply_id"]), why),
        ),
        *([sync_job(services.pinecone)] if services.pinecone else []),
        Job("make_partitions", lambda _: make_partitions_ahead(services.database), every=timedelta(days=1)),
        Job(
            "archive_conversations",
            lambda _: archive_idle(services.database, services.blobs, services.settings.archive_after_days),
            every=timedelta(hours=1),
        ),
        *batch_jobs(services.blobs, services.isolation, services.settings),
        *webhook_jobs(services.database, services.settings),
        subject_job(services.blobs, services.isolation),
        Job("sweep_blobs", lambda _: services.blobs.sweep(), every=timedelta(hours=1)),
    ]


def running_worker(services: Services) -> AbstractAsyncContextManager[None]:
    return running_jobs(_jobs(services), services.database, services.listener, services.settings)
