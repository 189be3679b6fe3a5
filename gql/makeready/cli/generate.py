"""`makeready generate`."""

import asyncio
import textwrap
from contextlib import aclosing, suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer

from makeready.access.accounts import command_line_user
from makeready.cli.output import console
from makeready.cli.running import DataDir, run
from makeready.design.brief import Brief, Colors, Copy
from makeready.design.render.export import ExportFormat, ExportOptions, export
from makeready.design.typeset import Fonts
from makeready.errors import ConflictError, InvalidError
from makeready.events.log import Event
from makeready.generations.generation import EventKind, Generation, Status, writable_generation
from makeready.generations.iterations import read_design, read_iterations
from makeready.generations.references import read_found
from makeready.generations.removal import cancel_generation
from makeready.generations.request import Request
from makeready.generations.submission import Placement, submit
from makeready.isolation import preload
from makeready.language import checked_brief
from makeready.services import Services, open_services
from makeready.settings import load_settings
from makeready.worker import run_generation

# We run the generation here. Its job is only a safety net, for a worker to take if this process is killed.
_HEAD_START = timedelta(minutes=5)
_KINDS = {
    ".svg": ExportFormat.SVG,
    ".png": ExportFormat.PNG,
    ".jpg": ExportFormat.JPEG,
    ".jpeg": ExportFormat.JPEG,
    ".pdf": ExportFormat.PDF,
}


def generate(
    prompt: Annotated[str, typer.Argument(help="The brief, such as 'Medical Student Banner'.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="An .svg, .png, .jpg or .pdf file.")] = Path(
        "design.svg"
    ),
    format: Annotated[str | None, typer.Option(help="A named size, such as story or leaderboard.")] = None,
    width: Annotated[int | None, typer.Option(help="In pixels.")] = None,
    height: Annotated[int | None, typer.Option(help="In pixels.")] = None,
    family: Annotated[str | None, typer.Option(help="A style family, such as swiss or orbit.")] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives another design.")] = 0,
    headline: Annotated[str | None, typer.Option(help="The exact headline.")] = None,
    subhead: Annotated[str | None, typer.Option(help="The exact subhead.")] = None,
    cta: Annotated[str | None, typer.Option(help="The exact call to action.")] = None,
    background: Annotated[str | None, typer.Option(help="The ground's colour.")] = None,
    text: Annotated[str | None, typer.Option(help="The text's colour.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Make one design, showing each step. A design that fails is still written, and the exit status is 1."""
    brief = Brief(
        prompt=prompt,
        format=format,
        width=width,
        height=height,
        family=family,
        seed=seed,
        wording=Copy(headline=headline, subhead=subhead, cta=cta),
        colors=Colors(background=background, text=text),
    )
    if not run(_generate(brief, output, data_dir)):
        raise typer.Exit(1)


async def _generate(brief: Brief, output: Path, data_dir: Path | None) -> bool:
    request = Request(brief=checked_brief(brief))
    if output.suffix.lower() not in _KINDS:
        raise InvalidError(f"Cannot tell what to write to {output}. Name an .svg, .png, .jpg or .pdf file.")
    if output.is_dir() or not output.parent.is_dir():
        raise InvalidError(f"Cannot write {output}: it must be a file in a folder that exists.")
    preload()
    async with open_services(load_settings(data_dir=data_dir, processes=1)) as services:
        user_id = await command_line_user(services.database)
        generation = await _follow(services, user_id, request)
        if generation.best_iteration:
            async with services.database.as_actor(user_id) as connection:
                document, proof = await read_design(connection, generation)
            for omission in document.omissions:
                console.print(f"Left out     “{omission.text}”. {omission.reason}", style="yellow")
            _write(output, proof.svg, document.canvas.dpi)
    if generation.status is Status.COMPLETED:
        console.print(f"Passed every check. Wrote {output}", style="bold green")
        console.print(f"Its id, for `makeready batch`, is {generation.id}", style="dim")
    else:
        console.print(f"Failed. {generation.failure_reason or 'It was cancelled.'}", style="red")
        if generation.best_iteration:
            console.print(f"Wrote the best attempt to {output}")
    return generation.status is Status.COMPLETED


def _write(output: Path, svg: str, dpi: float | None) -> None:
    content = export(svg, ExportOptions(format=_KINDS[output.suffix.lower()]), Fonts(), dpi)
    try:
        output.write_bytes(content)
    except OSError as error:
        raise InvalidError(f"Cannot write {output}: {error.strerror}.") from error


async def _follow(services: Services, user_id: UUID, request: Request) -> Generation:
    async with services.database.as_actor(user_id) as connection:
        (generation,) = await submit(connection, [request], Placement(), delay=_HEAD_START)

    async def show() -> None:
        async with aclosing(services.hub.follow(generation.id)) as events:
            async for event in events:
                await _show(services, user_id, generation, event)

    try:
        with console.status("Designing"):
            await asyncio.gather(run_generation(services, generation.id), show())
    except asyncio.CancelledError:
        with suppress(ConflictError):
            async with services.database.as_actor(user_id) as connection:
                await cancel_generation(connection, generation.id)
        raise
    async with services.database.as_actor(user_id) as connection:
        return await writable_generation(connection, generation.id)


async def _show(services: Services, user_id: UUID, generation: Generation, event: Event) -> None:
    async with services.database.as_actor(user_id) as connection:
        if event.kind == EventKind.INTENT_READY and (
            intent := (await writable_generation(connection, generation.id)).intent
        ):
            canvas = intent.canvas
            console.print(f"Intent       “{intent.wording.headline}”, {canvas.width}×{canvas.height}")
        elif event.kind == EventKind.PATTERNS_RETRIEVED:
            for found in await read_found(connection, generation):
                console.print(
                    f"Pattern      {textwrap.shorten(found.reference.content, 100, placeholder='…')}", style="dim"
                )
        elif event.kind == EventKind.ITERATION_VERIFIED:
            (iteration,) = await read_iterations(connection, [UUID(event.data["iteration_id"])])
            console.print(f"Iteration {iteration.number:<2} {iteration.action}")
            for violation in iteration.violations:
                console.print(f"             ✗ {violation.message}", style="yellow")
            if not iteration.violations:
                console.print(f"             ✓ passes, score {iteration.score.total:.2f}", style="green")
