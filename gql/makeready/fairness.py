"""Shares what a process has too little of (connections, child processes, threads) among the workspaces that want it.

Each task works for a party, which it inherits from the request or the job that started it. The party is a workspace
wherever that is known, and None for the installation's own work.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from uuid import UUID

from cachetools import LRUCache

party: ContextVar[Hashable] = ContextVar("party", default=None)

_sender: ContextVar[Hashable] = ContextVar("sender", default=None)
_last_workspaces: LRUCache[Hashable, UUID] = LRUCache(100_000)

_PRESENT_SECONDS = 2
_REVIEW_SECONDS = 0.1
_LONG_LINE = 3
_TIMER_SECONDS = 0.001
"""How early a timer may fire."""


def begin_request(authorization: str | None, address: str) -> None:
    """A request names its workspace only when it runs. Until then it counts for the one that its sender last used."""
    sender = hash(authorization) if authorization else address
    _sender.set(sender)
    party.set(_last_workspaces.get(sender, sender))


def note_workspace(workspace_id: UUID) -> None:
    """The request's sender has been found to belong to this workspace, and works in it."""
    if (sender := _sender.get()) is not None:
        _last_workspaces[sender] = workspace_id
        party.set(workspace_id)


def has_room(free: float, held: float, reserved: float) -> bool:
    """The last `reserved` of anything go only to those who hold less than that, and the very last to one with none."""
    return free > min(held, reserved)


@dataclass(slots=True)
class _Company:
    """Who last wanted anything of this process, and when someone else did."""

    latest: Hashable = None
    latest_at: float = -math.inf
    other_at: float = -math.inf

    def see(self, who: Hashable) -> None:
        if who is not None:
            if who != self.latest:
                self.latest, self.other_at = who, self.latest_at
            self.latest_at = time.monotonic()

    def other_seen_at(self, who: Hashable) -> float:
        return self.other_at if who == self.latest else self.latest_at

    def is_alone(self, who: Hashable) -> bool:
        return time.monotonic() - self.other_seen_at(who) > _PRESENT_SECONDS


_company = _Company()


def seconds_alone() -> float:
    """How long it is since any party but the current one wanted something of this process."""
    return time.monotonic() - _company.other_seen_at(party.get())


@dataclass(slots=True)
class _Account:
    held: list[float] = field(default_factory=list)
    """When each of its turns began."""
    waiting: deque[asyncio.Future[float]] = field(default_factory=deque)
    served_at: float = -math.inf
    rested_at: float = -math.inf


class Shares:
    """A semaphore that no party can fill, and that gives a freed turn to whoever holds the fewest.

    While others are about, a party runs only `in_company` turns at once, which leaves them some of the processor.
    It may take `leeway` more if nobody is waiting, as a flood always is.
    A turn that has lasted `brief` seconds no longer counts for that, so that short work gets past long work.
    A party with a long line rests after each brief turn that met another party's, for as long as the turn took.
    """

    def __init__(
        self, size: int, reserved: int = 0, in_company: int | None = None, brief: float = 0.1, leeway: int = 1
    ) -> None:
        self._leeway = leeway
        self._free, self._reserved, self._in_company, self._brief = size, reserved, in_company, brief
        self._accounts: dict[Hashable, _Account] = {}
        self._waiting: set[Hashable] = set()
        self._review: asyncio.TimerHandle | None = None

    @property
    def waiting(self) -> int:
        """How many turns the current party waits for."""
        account = self._accounts.get(party.get())
        return len(account.waiting) if account else 0

    @property
    def at_hand(self) -> bool:
        """Whether the current party would get a turn at once."""
        return not self._waiting and self._may_take(party.get(), self._accounts.get(party.get()) or _Account())

    @asynccontextmanager
    async def turn(self, patience: float | None = None) -> AsyncIterator[None]:
        """Raises TimeoutError after waiting for `patience` seconds."""
        who = party.get()
        _company.see(who)
        account = self._accounts.setdefault(who, _Account())
        if not account.waiting and self._may_take(who, account):
            began = self._take(account)
        else:
            began = await self._wait(who, account, patience)
        try:
            yield
        finally:
            self._give_back(who, account, began)

    async def _wait(self, who: Hashable, account: _Account, patience: float | None) -> float:
        granted: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        account.waiting.append(granted)
        self._waiting.add(who)
        self._hand_out()
        try:
            async with asyncio.timeout(patience):
                # Shielded, so that a place in the line is never a cancelled future.
                return await asyncio.shield(granted)
        except BaseException:
            if granted.done():
                self._give_back(who, account, granted.result())
            else:
                account.waiting.remove(granted)
                self._tidy(who, account)
            raise

    def _may_take(self, who: Hashable, account: _Account) -> bool:
        if not has_room(self._free, len(account.held), self._reserved):
            return False
        if self._in_company is None or who is None or _company.is_alone(who):
            return True
        if time.monotonic() < account.rested_at:
            return False
        most = self._in_company + (0 if self._waiting else self._leeway)
        return len(account.held) < most or time.monotonic() - account.held[-most] > self._brief

    def _take(self, account: _Account) -> float:
        self._free -= 1
        account.served_at = time.monotonic()
        account.held.append(account.served_at)
        return account.served_at

    def _give_back(self, who: Hashable, account: _Account, began: float) -> None:
        self._free += 1
        account.held.remove(began)
        if self._in_company and len(account.waiting) >= _LONG_LINE and _company.other_seen_at(who) > began:
            self._rest(account, time.monotonic() - began)
        self._tidy(who, account)
        self._hand_out()

    def _rest(self, account: _Account, seconds: float) -> None:
        if seconds < self._brief:
            account.rested_at = time.monotonic() + seconds
            asyncio.get_running_loop().call_later(seconds + _TIMER_SECONDS, self._hand_out)

    def _tidy(self, who: Hashable, account: _Account) -> None:
        if not account.waiting:
            self._waiting.discard(who)
            if not account.held:
                del self._accounts[who]

    def _hand_out(self) -> None:
        accounts = self._accounts
        while self._free and (ready := [who for who in self._waiting if self._may_take(who, accounts[who])]):
            who = min(ready, key=lambda who: (len(accounts[who].held), accounts[who].served_at))
            accounts[who].waiting.popleft().set_result(self._take(accounts[who]))
            self._tidy(who, accounts[who])
        if self._waiting and self._free and self._in_company and not self._review:
            self._review = asyncio.get_running_loop().call_later(_REVIEW_SECONDS, self._look_again)

    def _look_again(self) -> None:
        """Brief turns may have become long ones, and the company may have left."""
        self._review = None
        self._hand_out()
