"""`makeready mcp`."""

import os
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated

import httpx
import typer

from makeready.access.accounts import command_line_user
from makeready.cli.running import DataDir, run
from makeready.errors import InvalidError
from makeready.isolation import preload
from makeready.services import open_services
from makeready.settings import load_settings
from makeready.worker import running_worker

KEY_VARIABLE = "MAKEREADY_API_KEY"


def mcp(
    url: Annotated[
        str | None, typer.Option(help=f"A running Makeready, to use with the key in {KEY_VARIABLE}.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Serve an assistant over stdio, by the Model Context Protocol. Without --url it runs Makeready itself."""
    run(_serve(url, os.environ.get(KEY_VARIABLE), data_dir))


async def _serve(url: str | None, key: str | None, data_dir: Path | None) -> None:
    # These take long to import, which would slow every other command.
    from makeready.mcp.api import Api
    from makeready.mcp.tools import mcp_server

    async with AsyncExitStack() as stack:
        if url and not key:
            raise InvalidError(f"Put an API key in {KEY_VARIABLE}. The Studio's Settings page makes one.")
        base, token = (url.removesuffix("/graphql"), str) if url else await _start_own(stack, data_dir)
        http = await stack.enter_async_context(httpx.AsyncClient(base_url=base, timeout=300, trust_env=bool(url)))
        await mcp_server(Api(http, lambda: key or token())).run_stdio_async()


async def _start_own(stack: AsyncExitStack, data_dir: Path | None) -> tuple[str, Callable[[], str]]:
    """An API and a worker on loopback, and tokens for the account that `makeready generate` works as."""
    from makeready.api.server import bind, serving

    preload()
    listening = stack.enter_context(bind("127.0.0.1", 0))
    services = await stack.enter_async_context(open_services(load_settings(data_dir=data_dir, public_url=None)))
    await stack.enter_async_context(running_worker(services))
    await stack.enter_async_context(serving(services, listening))
    user_id = await command_line_user(services.database)
    return f"http://127.0.0.1:{listening.getsockname()[1]}", lambda: services.identity.issue(user_id)
