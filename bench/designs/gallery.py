"""Writes docs/gallery.md and its pictures. Each is the API's answer to a prompt, with nothing else set."""

import shutil
import tempfile
import tomllib
from html import escape
from pathlib import Path

from bench.designs.making import client, design, passed
from bench.designs.showcase import write_showcase
from bench.site import open_site
from makeready.cli.running import run
from makeready.design.style.families import FAMILIES
from tests.docs.examples import examples_in
from tests.docs.operations import known_at_first, run_operation
from tests.support.clients import Client

DOCS = Path("docs")
_WIDEST, _TALLEST = 760, 460
_OPENING = """# Gallery

Each picture is the built-in designer's answer to the brief under it, with the starter patterns, no language model and
no other input. We chose the briefs to show all twelve style families; [the benchmark](benchmarks/designs.md) tells how
it does on other people's. `scripts/gallery` makes this page again from `bench/designs/gallery.toml`.
"""


async def _entry(user: Client, prompt: str, file: str) -> tuple[str, str]:
    """Writes the picture, and returns its family and its part of the page."""
    made = await design(user, {"prompt": prompt})
    if not passed(made):
        raise SystemExit(f"{prompt!r} failed: {made['failureReason']}")
    (DOCS / file).write_text(made["svg"], "utf-8")
    family, canvas = made["graph"]["family"], made["graph"]["canvas"]
    width = round(min(canvas["width"], _WIDEST, _TALLEST * canvas["width"] / canvas["height"]))
    picture = f'<img src="{file}" width="{width}" alt="{escape(made["best"]["altText"])}">'
    return family, f"{picture}\n\n> {prompt}\n"


async def write_tutorial_picture(user: Client) -> None:
    """The design that the tutorial's operations have made by the time that it shows one."""
    known = known_at_first(user)
    for example in examples_in(DOCS / "tutorial.md"):
        if example.code.startswith("query Result"):
            break
        if example.language == "graphql":
            await run_operation(user, example.code, example.shown, known)
    made = await user("query($id: ID!) { generation(id: $id) { svg } }", id=known["generationId"])
    (DOCS / "images" / "tutorial.svg").write_text(made["svg"], "utf-8")


async def main() -> None:
    briefs = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    shutil.rmtree(DOCS / "images" / "gallery", ignore_errors=True)
    (DOCS / "images" / "gallery").mkdir(parents=True)
    files = {f"images/{name}.svg": prompt for name, prompt in briefs["readme"].items()}
    files |= {f"images/gallery/{name}.svg": prompt for name, prompt in briefs["gallery"].items()}
    with tempfile.TemporaryDirectory() as folder:
        async with open_site(Path(folder)) as site:
            user = await client(site, "gallery")
            entries = [await _entry(user, prompt, file) for file, prompt in files.items()]
            await write_showcase(user, DOCS / "images")
            await write_tutorial_picture(await client(site, "tutorial"))
    shown = dict.fromkeys(family for family, _ in entries)
    page = [_OPENING]
    for key in shown:
        page += [f"## {FAMILIES[key].name}\n", *(text for family, text in entries if family == key)]
    (DOCS / "gallery.md").write_text("\n".join(page), "utf-8")
    if missing := [key for key in FAMILIES if key not in shown]:
        raise SystemExit(f"No brief was given the family {', '.join(missing)}. Add one to gallery.toml.")


if __name__ == "__main__":
    run(main())
