"""python -m bench.batches OUTPUT [PART ...]: a campaign of names, its cost beside Chromium's, memory, and a crash."""

import argparse
import asyncio
import base64
import random
import shutil
import time
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from playwright.async_api import async_playwright

from bench.designs.making import client, finished
from bench.site import Site, open_site
from makeready.cli.running import run
from tests.support.clients import Client

PARTS = ("names", "cost", "memory", "crash")
_CREATE = "mutation($i: BatchCreateInput!) { batchCreate(input: $i) { batch { id } userErrors { message } } }"
_READ = "query($id: ID!) { batch(id: $id) { total passed failed finishedAt archive { url } contactSheet { url } } }"
_SYLLABLES = (
    ("an", "bel", "cor", "dia", "el", "fré", "gus", "hal", "iña", "jo", "ław", "mü", "nor", "øy", "şe"),
    ("ал", "бе", "ви", "гор", "да", "ев", "жен", "ка", "ла", "ми"),
    ("αλ", "βα", "γι", "δη", "λέ", "μα", "νι", "ρος"),
    ("عب", "د", "ال", "حم", "سا", "مي", "نو", "ر"),
    ("אב", "דו", "מי", "שר", "ל", "יו"),
    ("王", "李", "明", "华", "さく", "ら", "김", "민"),
    ("रा", "म", "प्रि", "या", "कु", "मा"),
)


def names(count: int, scripts: int = len(_SYLLABLES)) -> list[str]:
    """Made-up names of 2 to 60 characters."""
    chance, made = random.Random(0), []
    for number in range(count):
        syllables, length, name = _SYLLABLES[number % scripts], chance.randint(2, 60), ""
        while len(name) < length:
            name += "".join(chance.choices(syllables, k=chance.randint(2, 4))).capitalize() + " "
        made.append(name[:length].strip())
    return made


async def start(user: Client, template: str, rows: list[str], kind: str) -> str:
    file = {"name": "guests.csv", "base64": base64.b64encode("\n".join(["headline", *rows]).encode()).decode()}
    created = await user(_CREATE, i={"generationId": template, "file": file, "exportFormat": kind})
    assert not created["userErrors"], created
    return created["batch"]["id"]


async def ended(user: Client, batch_id: str) -> dict:
    while not (batch := await user(_READ, id=batch_id))["finishedAt"]:
        await asyncio.sleep(0.25)
    return batch


async def save(user: Client, link: dict, file: Path) -> Path:
    async with user.http.stream("GET", link["url"]) as response:
        with file.open("wb") as written:
            async for part in response.aiter_bytes():
                written.write(part)
    return file


async def report_names(site: Site, user: Client, template: str, output: Path) -> None:
    batch = await ended(user, batch_id := await start(user, template, names(1000), "SVG"))
    await save(user, batch["contactSheet"], output / "contact-sheet.jpg")
    reasons = await site.sql(
        "SELECT reason FROM makeready.batch_designs WHERE batch_id::text = $1 AND reason <> ''", batch_id
    )
    print(
        f"Names: {batch['passed']} of {batch['total']} pass.", *Counter(row[0][:50] for row in reasons).most_common(5)
    )


async def report_cost(user: Client, template: str, output: Path) -> None:
    """Both sides have the whole machine: the batch its processes, and Chromium its own."""
    await ended(user, await start(user, template, names(64, 1), "PNG"))
    each, rows = {}, names(464, 1)[64:]
    for kind, own in (("PNG", rows[:160]), ("SVG", rows[160:])):
        started = time.perf_counter()
        batch = await ended(user, await start(user, template, own, kind))
        each[kind] = (time.perf_counter() - started) / len(own)
    with zipfile.ZipFile(await save(user, batch["archive"], output / "cost.zip")) as archive:
        files = [Path(archive.extract(name, output / "cost")).resolve() for name in archive.namelist()[:33]]
    shots = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 1200, "height": 630})
        for file in files:
            started = time.perf_counter()
            await page.goto(file.as_uri())
            await page.screenshot()
            shots.append(time.perf_counter() - started)
        await browser.close()
    shot = median(shots[3:])
    print(f"A screenshot takes {shot * 1000:.0f} ms.")
    for kind, aim in (("SVG", 0.25), ("PNG", 1)):
        print(f"A verified row as {kind}: {each[kind] * 1000:.0f} ms, {each[kind] / shot:.2f}× (aim {aim}×)")


async def report_memory(site: Site, user: Client, template: str, output: Path) -> None:
    def resident() -> int:
        total = 0
        for process in (site.server, *site.server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss  # Memory that the children share counts once.
        return total

    async def made(count: int) -> None:
        batch = await ended(user, await start(user, template, names(count, 1), "SVG"))
        await save(user, batch["archive"], output / "memory.zip")

    for count in (100, 10_000):
        work, peak = asyncio.create_task(made(count)), 0
        while not (await asyncio.wait([work], timeout=0.5))[0]:
            peak = max(peak, resident())
        await work
        print(f"{count:,} rows and their ZIP: the server and its children peak at {peak / 2**20:.0f} MB")


async def report_crash(folder: Path, output: Path) -> None:
    async with open_site(folder) as site:
        user = await client(site, "planner")
        batch_id = await start(user, await _template(user), names(200, 1), "SVG")
        while (before := (await user(_READ, id=batch_id))["passed"]) < 40:
            await asyncio.sleep(0.1)
        for process in (*site.server.children(recursive=True), site.server):
            process.kill()
    async with open_site(folder) as site:
        user = await client(site, "planner")
        batch = await ended(user, batch_id)
        with zipfile.ZipFile(await save(user, batch["archive"], output / "crash.zip")) as archive:
            files = [name for name in archive.namelist() if name.endswith(".svg")]
    print(f"Killed at {before} of 200: {batch['passed']} passed, {len(files)} files, {len(set(files))} distinct")


async def _template(user: Client) -> str:
    copy = {"eyebrow": "City Forum 2027", "headline": "Guest name", "details": "14 May\nMain Hall"}
    return await finished(user, {"prompt": "Conference speaker card", "format": "open-graph", "copy": copy})


async def main(output: Path, parts: list[str]) -> None:
    output.mkdir(parents=True, exist_ok=True)
    async with open_site(output / "database") as site:
        user = await client(site, "planner")
        template = await _template(user)
        if "cost" in parts:
            await report_cost(user, template, output)
        if "memory" in parts:
            await report_memory(site, user, template, output)
        if "names" in parts:
            await report_names(site, user, template, output)
    if "crash" in parts:
        await report_crash(output / "database", output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    args = parser.parse_args()
    run(main(args.output, args.parts or list(PARTS)))
