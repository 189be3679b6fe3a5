"""Work beside the event loop's own: tasks that live as long as a block, and computing in slices or a thread."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any, ParamSpec, TypeVar

from makeready.fairness import Shares, seconds_alone

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")

_SLICE_SECONDS = 0.0003
_PAUSE_SECONDS = 0.001
_SLICES_OF_SHORT_WORK = 20
_BETWEEN_STEPS_SECONDS = 0.02
_threads = Shares(2, reserved=1)

bulk_steps = Shares(1_000, in_company=1, brief=1, leeway=0)
"""For each batch of an import, a publish or their embedding, which then use one core between them while in company.

Taken batch by batch, so that work which began alone gives way to whoever comes. Turns must not be nested.
"""


def _report(task: asyncio.Task[Any]) -> None:
    if not task.cancelled() and (error := task.exception()):
        log.error("A background task stopped", exc_info=error)


@asynccontextmanager
async def in_background(work: Coroutine[Any, Any, Any]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    task.add_done_callback(_report)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def wait_at_most(event: asyncio.Event, seconds: float) -> bool:
    """Whether the event was set in time."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


async def one_by_one(function: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
    """Between the event loop's other tasks. A thread would take the interpreter at each of their reads and writes."""
    results, slices, due = [], 0, time.perf_counter() + _SLICE_SECONDS
    for item in items:
        results.append(function(item))
        if time.perf_counter() > due:
            slices += 1
            # Long work also leaves the processor to whoever is in the middle of a request.
            gives_way = slices > _SLICES_OF_SHORT_WORK and seconds_alone() < _BETWEEN_STEPS_SECONDS
            await asyncio.sleep(_PAUSE_SECONDS if gives_way else 0)
            due = time.perf_counter() + _SLICE_SECONDS
    return results


async def in_thread(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """For Python that computes. Each such thread takes the interpreter from the event loop, so there are few."""
    async with _threads.turn():
        return await asyncio.to_thread(function, *args, **kwargs)
