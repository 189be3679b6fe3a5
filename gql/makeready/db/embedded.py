"""A private Postgres in a data folder, shared by every process that uses the folder.

Three locks in the folder keep order, and the system frees each when its holders die, so a crash leaves nothing stale:
`users.lock` is shared by the processes that use the server, `control.lock` is held while one starts or stops it, and
`server.lock` is inherited by Postgres itself, so it is free exactly when no Postgres process is left.
"""

import asyncio
import fcntl
import logging
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from makeready.background import in_background
from makeready.db.programs import install_programs
from makeready.errors import SetupError

log = logging.getLogger(__name__)

MAJOR_VERSION = 18
_ACCOUNT = "makeready-postgres"
_SOCKET = ".s.PGSQL.5432"
_MAX_SOCKET_PATH = 100
_START_SECONDS = 120
_CONFIGURATION = """
listen_addresses = ''
port = 5432
unix_socket_permissions = 0700
shared_buffers = 512MB
work_mem = 16MB
maintenance_work_mem = 512MB
max_wal_size = 4GB
# A commit must flush all that is in the log before it, an import's rows included.
wal_writer_delay = 10ms
random_page_cost = 1.1
log_checkpoints = off
"""


def _account() -> pwd.struct_passwd | None:
    """Postgres refuses to run as root. An account of its own keeps the data from other services that run as nobody."""
    if os.geteuid() != 0:
        return None
    if (useradd := shutil.which("useradd", path=f"{os.defpath}:/usr/sbin:/sbin")) and not _find_account(_ACCOUNT):
        # Two useradds at once both succeed, and the second renumbers the account. Every process can lock the program.
        with Path(useradd).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _find_account(_ACCOUNT):
                options = ["--system", "--no-create-home", "--shell", "/bin/false"]
                subprocess.run([useradd, *options, _ACCOUNT], capture_output=True)
    return _find_account(_ACCOUNT) or pwd.getpwnam("nobody")


def _find_account(name: str) -> pwd.struct_passwd | None:
    try:
        return pwd.getpwnam(name)
    except KeyError:
        return None


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@dataclass(frozen=True)
class EmbeddedServer:
    folder: Path
    programs: Path
    account: pwd.struct_passwd | None

    @property
    def cluster(self) -> Path:
        return self.folder / "postgres"

    def url(self, database: str = "postgres", user: str = "postgres") -> str:
        return f"postgresql://{user}@/{database}?host={quote(str(self._socket_folder()))}&port=5432"

    def start(self) -> None:
        """Does nothing when the server is running."""
        with self._control(), (self.folder / "server.lock").open("w") as alive:
            deadline = time.monotonic() + _START_SECONDS
            while not _try_lock(alive):
                if self._is_ready():
                    return
                if time.monotonic() > deadline:
                    raise SetupError(f"The Postgres in {self.cluster} is running but not ready. {self._log_tail()}")
                time.sleep(0.1)
            if not self.cluster.exists():
                self._initialise()
            sockets = self._socket_folder()
            for stale in (self.cluster / "postmaster.pid", sockets / _SOCKET, sockets / f"{_SOCKET}.lock"):
                stale.unlink(missing_ok=True)
            seen_as = self._inside(self.cluster) if sockets == self.cluster else sockets
            quoted = str(seen_as).replace("\\", "\\\\").replace("'", "''").replace('"', '""')
            (self.cluster / "sockets.conf").write_text(f"unix_socket_directories = '\"{quoted}\"'\n")
            self._hand_over(self.cluster / "sockets.conf")
            self._run(self.cluster, "pg_ctl", "start", "-l", "server.log", "-t", str(_START_SECONDS), keep=alive)

    def stop_if_unused(self, users: IO[str]) -> None:
        with self._control(), (self.folder / "server.lock").open("w") as alive:
            fcntl.flock(users, fcntl.LOCK_UN)
            if _try_lock(users):
                fcntl.flock(users, fcntl.LOCK_UN)
                if not _try_lock(alive):
                    self._run(self.cluster, "pg_ctl", "stop", "-m", "fast", "-t", str(_START_SECONDS))
                if (sockets := self._socket_folder()) != self.cluster:
                    shutil.rmtree(sockets, ignore_errors=True)

    @contextmanager
    def _control(self) -> Iterator[None]:
        with (self.folder / "control.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _initialise(self) -> None:
        # Renamed only once whole, so an interrupted first run leaves nothing that looks like data.
        fresh = self.folder / "postgres.new"
        shutil.rmtree(fresh, ignore_errors=True)
        fresh.mkdir(mode=0o700)
        self._hand_over(fresh)
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        # Every commit waits while a new file of the log is filled with zeros, and the usual one has 16 MB.
        self._run(fresh, "initdb", "--username=postgres", "--auth=trust", "--wal-segsize=2", *locale)
        with (fresh / "postgresql.conf").open("a") as configuration:
            configuration.write(f"{_CONFIGURATION}include_if_exists = 'sockets.conf'\n")
        fresh.rename(self.cluster)

    def _socket_folder(self) -> Path:
        """The cluster's own folder, unless that path is too long for a socket."""
        if len(os.fsencode(self.cluster / _SOCKET)) <= _MAX_SOCKET_PATH and "," not in str(self.cluster):
            return self.cluster
        link = self.folder / "sockets"
        owner = self.account.pw_uid if self.account else os.geteuid()
        if not (link.exists() and link.readlink().lstat().st_uid == owner):
            link.unlink(missing_ok=True)
            link.symlink_to(tempfile.mkdtemp(prefix="makeready-", dir="/tmp"))
            self._hand_over(link.readlink())
        return link.readlink()

    def _is_ready(self) -> bool:
        command = [str(self.programs / "pg_isready"), "--quiet", "--dbname", self.url()]
        return subprocess.run(command, env={}).returncode == 0

    def _hand_over(self, path: Path) -> None:
        if self.account:
            os.chown(path, self.account.pw_uid, self.account.pw_gid)

    def _inside(self, cluster: Path) -> Path:
        """The cluster's path for a program that runs in it.

        The account may be unable to pass through the folders above, such as root's home. It starts in the cluster,
        though, and this name for that place leads through none of them.
        """
        return Path("/proc/self/cwd") if self.account and sys.platform == "linux" else cluster

    def _run(self, cluster: Path, program: str, *arguments: str, keep: IO[str] | None = None) -> None:
        identity: dict[str, Any] = {}
        if self.account:
            identity = {"user": self.account.pw_uid, "group": self.account.pw_gid, "extra_groups": []}
        try:
            done = subprocess.run(
                [self.programs / program, *arguments],
                cwd=cluster,
                env={"PGDATA": str(self._inside(cluster)), "PATH": os.defpath, "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                pass_fds=[keep.fileno()] if keep else [],
                start_new_session=True,
                **identity,
            )
        except PermissionError as error:
            raise SetupError(
                f"Postgres's account may not run {self.programs / program}. "
                "Set MAKEREADY_CACHE_DIR to a folder that every user can read."
            ) from error
        if done.returncode:
            raise SetupError(f"{program} failed in {cluster}: {done.stderr.strip()} {self._log_tail()}")

    def _log_tail(self) -> str:
        path = self.cluster / "server.log"
        lines = path.read_text(errors="replace").splitlines()[-5:] if path.exists() else []
        return "\n".join(["Its log ends:", *lines]) if lines else ""


async def _restart_after_crashes(server: EmbeddedServer) -> None:
    while True:
        await asyncio.sleep(2)
        with (server.folder / "server.lock").open("w") as alive:
            crashed = _try_lock(alive)
        if crashed:
            log.warning("The embedded Postgres stopped; starting it again")
            try:
                await asyncio.to_thread(server.start)
            except SetupError as error:
                log.error("%s", error)


@asynccontextmanager
async def embedded_server(data_dir: Path, cache_dir: Path) -> AsyncIterator[EmbeddedServer]:
    """Installs, initialises and starts whatever is missing. The last process to leave stops the server."""
    folder = data_dir.resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        users = (folder / "users.lock").open("w")
    except OSError as error:
        raise SetupError(f"Cannot keep data in {folder}: {error.strerror}. Choose another --data-dir.") from error
    with users:
        # Data opens only under the major version that wrote it, whichever is the newest by now.
        recorded = folder / "postgres" / "PG_VERSION"
        major = recorded.read_text(errors="replace").strip() if recorded.parent.exists() else str(MAJOR_VERSION)
        if not major.isdecimal():
            raise SetupError(f"{recorded} is damaged. Restore a backup, or choose another --data-dir.")
        programs = await install_programs(cache_dir, f"postgres-{major}", [f"postgresql {major}.*", "pgvector >=0.8"])
        server = EmbeddedServer(folder, programs, _account())
        fcntl.flock(users, fcntl.LOCK_SH)
        try:
            await asyncio.to_thread(server.start)
            async with in_background(_restart_after_crashes(server)):
                yield server
        finally:
            server.stop_if_unused(users)
