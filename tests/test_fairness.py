import asyncio
import random
from collections import Counter

import pytest

from makeready.fairness import Shares, party


class Crowd:
    """Parties that each keep a turn until they are told to leave."""

    def __init__(self, shares):
        self.shares, self.inside, self.tasks = shares, [], []

    async def arrive(self, *names):
        for name in names:
            self.tasks.append(asyncio.create_task(self._stay(name)))
        await self._settle()

    async def leave(self, name):
        next(task for who, task in self.inside if who == name).cancel()
        await self._settle()

    @property
    def holders(self):
        return Counter(who for who, _ in self.inside)

    async def _stay(self, name):
        party.set(name)
        async with self.shares.turn():
            self.inside.append(entry := (name, asyncio.current_task()))
            try:
                await asyncio.Future()
            finally:
                self.inside.remove(entry)

    async def _settle(self):
        for _ in range(5):
            await asyncio.sleep(0)


@pytest.fixture
async def crowd():
    crowds = []
    yield lambda *given, **named: crowds.append(Crowd(Shares(*given, **named))) or crowds[-1]
    tasks = [task for one in crowds for task in one.tasks]
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


async def test_two_floods_leave_a_turn_for_a_newcomer(crowd):
    pool = crowd(10, reserved=3)
    await pool.arrive(*"a" * 50, *"b" * 50, "c")
    assert pool.holders == {"a": 7, "b": 2, "c": 1}


async def test_a_freed_turn_goes_to_whoever_holds_fewest_however_late_they_came(crowd):
    pool = crowd(2)
    await pool.arrive(*"aaaaab")
    await pool.leave("a")
    assert pool.holders == {"a": 1, "b": 1}


async def test_parties_alternate_on_a_single_turn(crowd):
    pool, order = crowd(1), []
    await pool.arrive(*"aaabbb")
    for _ in range(6):
        order += pool.holders
        await pool.leave(order[-1])
    assert "".join(order) == "ababab"


async def test_in_company_a_party_runs_few_brief_turns_but_gets_past_its_long_ones(crowd):
    pool = crowd(10, in_company=1, brief=0.05)
    await pool.arrive("b", *"aaaa")
    assert pool.holders["a"] == 2
    async with asyncio.timeout(10):
        while pool.holders["a"] < 4:
            await asyncio.sleep(0.01)


async def test_without_leeway_a_second_turn_waits_though_nobody_else_does(crowd):
    pool = crowd(10, in_company=1, brief=60, leeway=0)
    await pool.arrive("b", "a", "a")
    assert pool.holders == {"a": 1, "b": 1}


@pytest.mark.parametrize(("met", "rests"), [("b", True), ("a", False)])
async def test_a_flood_rests_after_a_turn_that_met_another_partys_and_then_goes_on(crowd, met, rests):
    pool = crowd(2, reserved=1, in_company=1, brief=60)
    await pool.arrive(*"a" * 6, met)
    await asyncio.sleep(0.2)
    await pool.leave("a")
    assert pool.holders["a"] == (0 if rests else 1)
    async with asyncio.timeout(10):
        while not pool.holders["a"]:
            await asyncio.sleep(0.01)


async def test_no_turn_is_lost_whenever_waiters_give_up():
    async def visit(name):
        party.set(name)
        async with shares.turn(patience=dice.random() / 100):
            await asyncio.sleep(dice.random() / 500)

    shares, dice = Shares(3, reserved=1), random.Random(0)
    tasks = [asyncio.create_task(visit(dice.choice("abc"))) for _ in range(300)]
    for task in dice.sample(tasks, 100):
        await asyncio.sleep(0)
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    async with shares.turn(0), shares.turn(0):
        party.set("another")
        async with shares.turn(0):
            assert not shares.at_hand
