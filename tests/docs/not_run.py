"""The few commands and examples of the manual that cannot run in a test: why, and what is checked instead."""

import re
import tomllib

import yaml

from tests.docs.examples import ROOT


def _benchmark(arguments):
    """Each takes minutes, and most need public data that the project does not ship."""
    path = ROOT / (arguments[1].replace(".", "/") if arguments[0] == "-m" else arguments[0])
    assert path.with_suffix(".py").exists() or (path / "__main__.py").exists()


def _docker(arguments):
    """There is no Docker engine. tests/operations/test_containers.py checks the files."""
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text("utf-8"))["services"]
    assert arguments[:2] == ["compose", "up"]
    assert all(scaled in services for scaled in re.findall(r"--scale (\w+)=", " ".join(arguments)))


def _llama_server(arguments):
    """It is another project's program, and serves a benchmark."""


def _pip(arguments):
    """It would change the environment that the tests run in. CI installs the same project with every extra."""
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert arguments[0] == "install"
    assert all(extra in extras for extra in re.findall(r"\[(\w+)\]", arguments[-1]))


def _tests(arguments):
    """It is what is running."""
    assert all((ROOT / path).exists() for path in arguments)


COMMANDS = {
    "benchmark": _benchmark,
    "docker": _docker,
    "llama-server": _llama_server,
    "pip": _pip,
    "scripts/test": _tests,
}


async def supabase_js(reader, code):
    """It needs a Supabase project's REST API. Its query is run in SQL, as the role that such an API takes."""
    await reader.shell("node --check example.mjs")
    schema, table, columns = re.search(r'schema\("(\w+)"\)\.from\("(\w+)"\)\.select\("(.+?)"\)', code).groups()
    await reader.server.sql_as(reader.user, f"SELECT {columns} FROM {schema}.{table}")
