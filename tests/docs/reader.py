"""Someone who follows a page of the manual from top to bottom."""

import json
import re
import textwrap
from dataclasses import dataclass, field
from uuid import uuid4

import yaml

from makeready.access.accounts import create_user
from makeready.db.pool import connect
from makeready.models.local import embed
from tests.docs import not_run
from tests.docs.examples import ROOT, examples_in, is_shown
from tests.docs.operations import known_at_first, run_operation, take_for_granted
from tests.docs.terminal import Terminal
from tests.support.bucket import free_ports
from tests.support.clients import Client
from tests.support.npm import installed_packages
from tests.support.openai_server import API_KEY
from tests.support.postgres import Postgres, execute
from tests.support.server import Server

_STARTS_A_SERVER = re.compile(r"makeready (serve|worker)|scripts/serve")
_EXCERPT = re.compile(r"# ((?:gql|tests)/\S+\.py)\n(.*)", re.DOTALL)
_OLD_TABLE = """CREATE TABLE public.design_patterns (id int, content text, metadata jsonb, embedding extensions.vector);
    INSERT INTO public.design_patterns VALUES (1, 'Bold sale banner in red', NULL, NULL)"""


@dataclass
class Reader:
    """Clients reach `server`. Commands have a database of their own, since they change all of one."""

    server: Server
    user: Client
    postgres: Postgres
    terminal: Terminal
    outside: dict
    """The environment that leads to the stand-ins for outside services."""
    ports: dict = field(
        default_factory=lambda: dict(zip(("8000", "9000", "9100"), map(str, free_ports(3)), strict=True))
    )
    known: dict = field(default_factory=dict)
    database_url: str | None = None

    async def follow(self, page):
        """Each example's result."""
        self.known, results = known_at_first(self.user), []
        for example in examples_in(page):
            await take_for_granted(self.user, example.code, self.known)
            results.append(result := await self._run(example))
            if example.shown:
                real = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
                assert is_shown(example.shown, result), f"The page shows\n{example.shown}\nbut it gives\n{real}"
        if self.database_url:
            await self.postgres.drop(self.database_url)
        return results

    async def _run(self, example):
        code = re.sub(r"\b9[01]00\b", lambda port: self.ports[port[0]], example.code)
        match example.language:
            case "graphql":
                return await run_operation(self.user, code, example.shown, self.known)
            case "sh":
                printed = await self.shell(await self._pointed_here(code))
                await self.terminal.stop_servers()
                return printed
            case "python":
                return await self._python(code)
            case "js":
                return await self._javascript(code)
            case "sql":
                return await self.server.sql_as(self.user, code, *[embed("a wide banner")] * ("$1" in code))
            case "json" | "yaml":
                return yaml.safe_load(code) if example.language == "yaml" else json.loads(code)
        assert example.language in ("text", "mermaid"), f"Nothing runs a block of {example.language!r}."
        return code

    async def shell(self, script):
        given = {"GENERATION_ID": "generationId", "PLATFORM_KEY": "secret", "WEBHOOK_SECRET": "secret"}
        environment = {variable: self.known[name] for variable, name in given.items() if name in self.known}
        environment |= {"TOKEN": self.user.token, "PORT": self.ports["8000"]}
        # Never the data folder of whoever runs the tests.
        environment["MAKEREADY_DATA_DIR"] = str(self.terminal.folder / "data")
        if self.database_url:
            environment["MAKEREADY_DATABASE_URL"] = self.database_url
        printed = await self.terminal.run(script, self.outside | environment)
        if made := re.search(r"Its id.* is (\S+)", printed):
            self.known["design"] = made[1]
        return printed

    def _addressed(self, code):
        own = _STARTS_A_SERVER.search(code)
        return code.replace("127.0.0.1:8000", f"127.0.0.1:{self.ports['8000']}" if own else self.server.url[7:])

    async def _pointed_here(self, script):
        """With what the reader is to fill in, and with this machine in place of every other host."""
        if re.search(r"makeready |scripts/serve", script):
            self.database_url = self.database_url or await self.postgres.stocked_database()
        if "ada@example.com" in script and "makeready " in script and "users create" not in script:
            await self._add_ada()
        if "import postgresql:" in script:
            await execute(self.database_url, _OLD_TABLE)
        empty = "/restored" in script and await self.postgres.empty_database()
        replacements = {
            r"postgresql://\S+/restored": f"'{empty}'",
            r"(?<!')'?postgresql://\w+(:PASSWORD)?@\w\S+": f"'{self.database_url or 'postgresql://unused'}'",
            r"https://PROJECT\.supabase\.co": self.outside["OPENAI_BASE_URL"].removesuffix("/v1"),
            r"(?<=_API_KEY=)\.\.\.": API_KEY,
            r"\bDESIGN_ID\b": self.known.get("design", ""),
        }
        for pattern, text in replacements.items():
            script = re.sub(pattern, lambda _, text=text: text, script)
        return self._addressed(script)

    async def _add_ada(self):
        connection = await connect(self.database_url)
        try:
            if not await connection.fetchval("SELECT true FROM makeready.actors WHERE email = 'ada@example.com'"):
                await create_user(connection, uuid4(), "ada@example.com")
        finally:
            await connection.close()

    async def _python(self, code):
        """A program is run. What begins with a source file's path must be in that file, which other tests run."""
        if excerpt := _EXCERPT.fullmatch(code):
            source = (ROOT / excerpt[1]).read_text("utf-8")
            parts = excerpt[2].split("...\n")
            assert all(any(textwrap.indent(part, " " * depth) in source for depth in (0, 4, 8)) for part in parts), code
            return code
        (self.terminal.folder / "example.py").write_text(self._addressed(code), "utf-8")
        return await self.shell(f"{'service ' * ('serve_forever' in code)}python example.py")

    async def _javascript(self, code):
        (self.terminal.folder / "example.mjs").write_text(self._addressed(code), "utf-8")
        if "supabase.schema(" in code:
            return await not_run.supabase_js(self, code)
        if not (packages := self.terminal.folder / "node_modules").exists():
            packages.symlink_to(installed_packages())
        return await self.shell("node example.mjs")
