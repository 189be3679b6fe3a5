"""A real shell in a folder of its own."""

import asyncio
import multiprocessing
import os
import re
import shlex
import signal
import socket
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import forkserver
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from makeready.background import in_background
from makeready.settings import load_settings, unknown_variables
from tests.docs import forked, not_run
from tests.docs.examples import ROOT
from tests.support.programs import need_program

_REACHING = ("_address", "_authkey")
"""How the names end of what a process needs to reach the fork server."""


@dataclass
class Terminal:
    folder: Path
    _shells: list = field(default_factory=list)
    _copies: list = field(default_factory=list)

    async def run(self, script, environment):
        """What it prints. It must succeed, and the settings that it exports must be valid. Its servers run on."""
        for program in re.findall(r"\b(?:curl|jq|node|openssl)\b", script):
            need_program(program)
        own = {"PYTHON": sys.executable, "ROOT": str(ROOT), "FORKS": str(self.folder / "forks")}
        waiting = "wait\n" if "&\n" in script else ""
        whole = f'source "$ROOT/tests/docs/commands.sh"\n{script}\n{waiting}env -0 >exported'
        with (log := self.folder / "printed").open("w") as output:
            shell = await asyncio.create_subprocess_exec(
                *("bash", "-c", whole),
                cwd=self.folder,
                env=os.environ | own | environment,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._shells.append(shell)
        status, printed = await shell.wait(), log.read_text("utf-8")
        assert status == 0 and not (self.folder / "failed").exists(), f"{script}\n{printed}"
        exported = dict(pair.split("=", 1) for pair in (self.folder / "exported").read_text("utf-8").split("\0")[:-1])
        with patch.dict(os.environ, exported):
            load_settings()
            assert not unknown_variables(), unknown_variables()
        if (skipped := self.folder / "not-run").exists():
            for command, *arguments in map(shlex.split, skipped.read_text("utf-8").splitlines()):
                not_run.COMMANDS[command](arguments)
        return printed

    def servers_said(self):
        return "".join(log.read_text("utf-8") for log in self.folder.glob("service.*"))

    async def stop_servers(self):
        for copy in self._copies:
            copy.terminate()
        while self._copies:
            await asyncio.to_thread(self._copies.pop().join)
        while self._shells:
            with suppress(ProcessLookupError):
                os.killpg(self._shells.pop().pid, signal.SIGKILL)

    async def fork_on_request(self, listening):
        def start(shell):
            forkserver.ensure_running()
            server = {name: value for name, value in vars(forkserver._forkserver).items() if name.endswith(_REACHING)}
            copy = multiprocessing.get_context("forkserver").Process(target=forked.answer, args=(shell, server))
            copy.start()
            self._copies.append(copy)

        while True:
            shell, _ = await asyncio.get_running_loop().sock_accept(listening)
            with shell:
                shell.setblocking(True)
                await asyncio.to_thread(start, shell)


@asynccontextmanager
async def open_terminal():
    with TemporaryDirectory() as folder, socket.create_server(f"{folder}/forks", family=socket.AF_UNIX) as listening:
        listening.setblocking(False)
        terminal = Terminal(Path(folder))
        async with in_background(terminal.fork_on_request(listening)):
            try:
                yield terminal
            finally:
                await terminal.stop_servers()
