"""Child processes for work that holds the GIL or could run away: solving, painting, parsing."""

import asyncio
import multiprocessing
import os
import resource
import sys
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager, suppress
from functools import partial
from multiprocessing import forkserver
from pathlib import Path
from typing import ParamSpec, TypeVar

from pebble import ProcessExpired, ProcessPool

from makeready.errors import LimitError, UnavailableError
from makeready.fairness import Shares, party
from makeready.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")

PRELOADED = ["makeready.preloaded"]

_LONG_WORK_NICENESS = 10
_FORKS = sys.platform == "linux"
"""Children are copies of one idle process, the fork server. The libraries of macOS do not survive a fork."""


def preload() -> None:
    """Has the fork server load the design engine now, so that children start at once and share its memory."""
    if _FORKS:
        # Without the second, a file in the current folder could stand in for a module.
        os.environ.update(OPENBLAS_NUM_THREADS="1", PYTHONSAFEPATH="1")
        forkserver.set_forkserver_preload(PRELOADED)
        with suppress(OSError):
            forkserver.ensure_running()


def _prepare_child(megabytes: int, niceness: int) -> None:
    os.nice(niceness)
    # numpy would otherwise reserve buffers for a thread on every core, all counted against the limit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux":
        inherited = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (inherited + (megabytes << 20),) * 2)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Child:
    """One process, which starts with its first task."""

    def __init__(self, settings: Settings, niceness: int) -> None:
        self._settings = settings
        self._niceness = niceness
        self._pool: ProcessPool | None = None
        self._changing = threading.Lock()

    async def run(self, task: Callable[[], T]) -> T:
        seconds, megabytes = self._settings.process_seconds, self._settings.process_megabytes

        async def attempt() -> T:
            pool = self._working_pool() or await asyncio.to_thread(self._start)
            return await asyncio.wrap_future(pool.schedule(task, timeout=seconds))

        try:
            # It may have been killed from outside, through no fault of this work.
            with suppress(ProcessExpired, BrokenProcessPool):
                return await attempt()
            return await attempt()
        except TimeoutError:
            raise LimitError(f"The work took over {seconds:g} s, the limit (MAKEREADY_PROCESS_SECONDS).") from None
        except (MemoryError, ProcessExpired) as error:
            raise LimitError(
                f"The work crashed or needed over {megabytes} MB, the limit (MAKEREADY_PROCESS_MEGABYTES)."
            ) from error
        except BrokenProcessPool as error:
            raise UnavailableError("The child processes keep stopping. Try again shortly.") from error

    def _working_pool(self) -> ProcessPool | None:
        # Pebble gives up on a pool, for good, when its process dies while idle.
        return pool if (pool := self._pool) and pool.active else None

    def _start(self) -> ProcessPool:
        """Blocks for as long as the fork server is still loading."""
        with self._changing:
            if pool := self._working_pool():
                return pool
            if self._pool:
                threading.Thread(target=_dismiss, args=(self._pool,)).start()
            self._pool = (_FORKS and self._new_pool("forkserver")) or self._new_pool("spawn")
            if self._pool is None:
                raise BrokenProcessPool
            return self._pool

    def _new_pool(self, method: str) -> ProcessPool | None:
        """The fork server is reached by a socket in the temporary folder, whose path may be too long, or gone."""
        limits = (self._settings.process_megabytes, self._niceness)
        pool = ProcessPool(1, initializer=_prepare_child, initargs=limits, context=multiprocessing.get_context(method))
        with suppress(BrokenProcessPool):
            if pool.active:  # Asking is what starts it.
                return pool
        return None

    def _stop(self) -> None:
        with self._changing:
            if self._pool:
                _dismiss(self._pool)

    async def close(self) -> None:
        await asyncio.to_thread(self._stop)


class _Lane:
    """As many children as the settings ask for, and a spare for a workspace that has none of them."""

    def __init__(self, settings: Settings, niceness: int) -> None:
        self.children = [_Child(settings, niceness) for _ in range(settings.processes + 1)]
        self._idle = self.children[::-1]
        half = max(1, settings.processes // 2)
        self._shares = Shares(len(self.children), reserved=1, in_company=half, brief=1, leeway=0)

    async def run(self, task: Callable[[], T]) -> T:
        async with self._shares.turn():
            # The one that worked last, so that no more start than are needed at once.
            child = self._idle.pop()
            try:
                return await child.run(task)
            finally:
                self._idle.append(child)


class Isolation:
    """Runs module-level functions on picklable values, under the time and memory limits. Cancelling stops the work."""

    def __init__(self, settings: Settings) -> None:
        self._short = _Lane(settings, 0)
        self._long = _Lane(settings, _LONG_WORK_NICENESS)

    async def run(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """For a step of a design or a conversation, which takes about a second at most."""
        return await self._short.run(partial(function, *args, **kwargs))

    async def run_long(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """For work that grows with a file. It has children of its own, which give way to all else for the processor."""
        return await self._long.run(partial(function, *args, **kwargs))

    async def warm(self, function: Callable[[], object]) -> None:
        """Runs it in each child of `run`."""

        async def as_party(number: int) -> None:
            party.set(("warming", number))
            await self.run(function)

        await asyncio.gather(*map(as_party, range(len(self._short.children))))

    async def close(self) -> None:
        await asyncio.gather(*(child.close() for child in (*self._short.children, *self._long.children)))


def _dismiss(pool: ProcessPool) -> None:
    pool.stop()
    pool.join()


@asynccontextmanager
async def open_isolation(settings: Settings) -> AsyncIterator[Isolation]:
    """The processes start with the first task."""
    isolation = Isolation(settings)
    try:
        yield isolation
    finally:
        await isolation.close()
