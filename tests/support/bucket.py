"""A real S3-compatible server, SeaweedFS, on loopback."""

import asyncio
import json
import os
import socket
import subprocess
from contextlib import ExitStack, asynccontextmanager, suppress

import httpx
import pytest

from makeready.db.programs import install_programs
from makeready.errors import SetupError
from makeready.settings import Settings
from tests.support.clients import eventually

_LISTENERS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


async def seaweed_programs():
    try:
        return await install_programs(Settings().cache_dir, "seaweedfs", ["seaweedfs>=4"])
    except SetupError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@asynccontextmanager
async def running_bucket(folder):
    """Yields the settings that lead to an empty bucket."""
    programs = await seaweed_programs()
    identity = {"name": "test", "credentials": [{"accessKey": "key", "secretKey": "secret"}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = dict(zip(_LISTENERS, free_ports(len(_LISTENERS)), strict=True))
    options = ports | {
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "dir": ".",
        "s3": "true",
        "s3.config": "s3.json",
        "s3.port.iceberg": 0,
        "s3.localSocket": "s3.sock",
        "filer.localSocket": "filer.sock",
        "master.peers": "none",
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 16,
        "volume.max": 32,
        "volume.minFreeSpace": "10MiB",
    }
    command = [programs / "weed", "server", *(f"-{name}={value}" for name, value in options.items())]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
        try:
            endpoint = f"http://127.0.0.1:{ports['s3.port']}"
            async with httpx.AsyncClient(trust_env=False) as http:

                async def ready():
                    assert process.poll() is None, (folder / "log").read_text()
                    with suppress(httpx.TransportError):
                        await http.get(endpoint)
                        return (await http.post(f"http://127.0.0.1:{ports['filer.port']}/buckets/files/")).is_success

                await eventually(ready)
            yield {
                "bucket": "files",
                "bucket_endpoint": endpoint,
                "bucket_access_key": "key",
                "bucket_secret_key": "secret",
            }
        finally:
            process.kill()
            await asyncio.to_thread(process.wait)
