"""python -m bench.bystanders"""

import argparse
import asyncio
import multiprocessing
import signal
import tempfile
import time
from pathlib import Path

import numpy as np

from bench.bystanders import calls
from bench.bystanders.floods import FLOODS, run_flood
from bench.site import Site, User, open_site

AIM = 3
_MOST_SECONDS = 180
_BUILD_UP_SECONDS = 3
_SHORT_CALLS_A_ROUND = 4

Times = dict[str, list[float]]


async def _probe(quiet: User, conversation: str, rounds: int) -> Times:
    message = {"conversationId": conversation, "messages": [{"role": "USER", "content": "See you on Monday"}]}
    probes = {
        "search": lambda: quiet.search(calls.words(4)),
        "message": lambda: calls.mutate(quiet, "messagesAdd", **message),
        "design": lambda: calls.design(quiet, seed=1),
    }
    times: Times = {name: [] for name in probes}
    for name in (["search", "message"] * _SHORT_CALLS_A_ROUND + ["design"]) * rounds:
        await asyncio.sleep(0.02)
        began = time.perf_counter()
        await probes[name]()
        times[name].append(1000 * (time.perf_counter() - began))
    return times


async def _beside(name: str, site: Site, quiet: User, conversation: str, rounds: int) -> tuple[Times, float]:
    """The quiet workspace's times, and the flood's steps a second."""
    loud, processes = await site.user(name), multiprocessing.get_context("spawn")
    done = processes.Value("i", -1)
    flood = processes.Process(target=run_flood, args=(name, str(site.http.base_url), loud.token, done, _MOST_SECONDS))

    async def until_done(steps: int) -> None:
        while done.value < steps and flood.is_alive():
            await asyncio.sleep(0.1)

    flood.start()
    try:
        await until_done(0)
        began = time.monotonic()
        await asyncio.sleep(_BUILD_UP_SECONDS)
        times = await _probe(quiet, conversation, rounds)
        await until_done(1)
        if not flood.is_alive():
            raise RuntimeError(f"The flood of {name} ended early.")
        return times, done.value / (time.monotonic() - began)
    finally:
        flood.kill()
        await _drain(site, loud)


async def _drain(site: Site, loud: User) -> None:
    """Drops the work that the flood has left, and waits until the server is at rest."""
    while True:
        for table in ("jobs", "pattern_backlog", "passage_backlog", "message_backlog"):
            await site.sql(f"DELETE FROM makeready_private.{table} WHERE workspace_id = $1", loud.workspace_id)
        family = [site.server, *site.server.children(recursive=True)]
        before = sum(sum(one.cpu_times()[:2]) for one in family if one.is_running())
        await asyncio.sleep(1)
        if sum(sum(one.cpu_times()[:2]) for one in family if one.is_running()) - before < 0.1:
            return


async def main(names: list[str], rounds: int) -> None:
    with tempfile.TemporaryDirectory(prefix="makeready-bench-") as folder:
        async with open_site(Path(folder)) as site:
            quiet = await site.user("quiet")
            await quiet.write(calls.patterns(300))
            conversation = await calls.conversation(quiet)
            await _probe(quiet, conversation, 5)
            print(f"p95 beside the flood over p95 just before it, in ms. The aim is {AIM}×.\n")
            print("| Flood | Search | Message | Design | The flood's own progress |\n| --- | --- | --- | --- | --- |")
            for name in names:
                idle = await _probe(quiet, conversation, rounds)
                busy, rate = await _beside(name, site, quiet, conversation, rounds)
                pairs = [(np.percentile(busy[call], 95), np.percentile(idle[call], 95)) for call in idle]
                cells = " | ".join(f"{loaded / alone:.1f}× ({loaded:.0f} / {alone:.0f})" for loaded, alone in pairs)
                flood = FLOODS[name]
                print(f"| {name}, {flood.clients} at once | {cells} | {rate:.3g} {flood.what} a second |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A quiet workspace's times beside one that floods each costly path.")
    parser.add_argument("floods", nargs="*", help=f"any of {', '.join(FLOODS)}; by default all")
    parser.add_argument("--rounds", type=int, default=20, help="each has a design, four searches and four messages")
    arguments = parser.parse_args()
    # So that it unwinds, and leaves no process behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    asyncio.run(main(arguments.floods or list(FLOODS), arguments.rounds))
