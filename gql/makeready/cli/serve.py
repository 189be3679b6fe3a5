"""`makeready serve` and `makeready worker`."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Annotated

import typer

from makeready.background import in_background
from makeready.cli.output import console
from makeready.cli.running import DataDir, run, until_stopped
from makeready.isolation import preload
from makeready.logs import service_logging
from makeready.monitoring import serving_metrics
from makeready.services import Services, open_services
from makeready.settings import Settings, load_settings
from makeready.worker import running_worker, warm_children

_SWITCH_SECONDS = 0.0002


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8000,
    worker: Annotated[bool, typer.Option(help="Run jobs too. Otherwise `makeready worker` must.")] = True,
    data_dir: DataDir = None,
) -> None:
    """Run the API and a worker, on the embedded database unless MAKEREADY_DATABASE_URL is set."""
    run(_serve(host, port, worker, data_dir))


def worker(data_dir: DataDir = None) -> None:
    """Run generations, indexing and maintenance, with no API. Any number can share a database."""
    run(_work(data_dir))


@asynccontextmanager
async def _service(settings: Settings, *, worker: bool) -> AsyncIterator[Services]:
    if worker:
        preload()
    async with AsyncExitStack() as stack:
        stack.enter_context(service_logging(settings))
        services = await stack.enter_async_context(open_services(settings))
        await stack.enter_async_context(serving_metrics(services))
        if worker:
            await stack.enter_async_context(in_background(warm_children(services)))
            await stack.enter_async_context(running_worker(services))
        # After each read or write the event loop waits this long for a thread that computes, by default 5 ms.
        sys.setswitchinterval(_SWITCH_SECONDS)
        # What has been loaded so far stays, and a full collection would stop everything to go through it.
        gc.freeze()
        yield services


async def _serve(host: str, port: int, worker: bool, data_dir: Path | None) -> None:
    from makeready.api.server import bind, serving  # Building the schema would slow every other command.

    settings = load_settings(data_dir=data_dir)
    with bind(host, port) as listening:
        origin = f"http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}"
        async with _service(settings, worker=worker) as services, serving(services, listening):
            console.print(f"Makeready is ready at {origin}/graphql", style="bold")
            console.print(f"The Studio is at {origin}/")
            if not settings.database_url:
                console.print(f"Its data is in {settings.data_dir}. Press Ctrl-C to stop.")
            await until_stopped()


async def _work(data_dir: Path | None) -> None:
    async with _service(load_settings(data_dir=data_dir), worker=True):
        console.print("The worker is ready.", style="bold")
        await until_stopped()
