"""Data as an earlier commit wrote it, and what today's code must make of it. `scripts/upgrade-fixture` runs this."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from contextlib import asynccontextmanager
from pathlib import Path

import httpx

from bench.faults.fleet import Member
from makeready.cli.running import run
from makeready.db.backup import back_up
from makeready.db.embedded import embedded_server
from makeready.db.migrations import shipped_migrations
from makeready.db.pool import connect
from makeready.settings import Settings
from tests.access.calls import mutate
from tests.conversations.chat import MESSAGE, SEND, add, begin, follow, found, say
from tests.support.assets import upload
from tests.support.clients import Client, eventually
from tests.support.generations import SMALL, events, result, start

RELEASES = Path(__file__).parents[1] / "db" / "releases"
FROZEN = RELEASES.with_name("frozen-migrations.txt")
ANSWERS = "answers.json"
SCHEMA = "schema.graphql"

_ACCOUNT = {"email": "upgrade@example.com", "password": "only for this fixture"}
_LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40"><circle cx="20" cy="20" r="20"/></svg>'
_UPSERT = """mutation($patterns: [PatternInput!]!) {
  patternsUpsert(input: { patterns: $patterns }) { userErrors { message } } }"""
_PUBLISH = """mutation { documentsPublish(input: { documents: [
  { externalId: "guide", title: "Guide", text: "Logos need clear space on every side." }
] }) { userErrors { message } } }"""
_READ = """query($id: ID!) {
  generation(id: $id) {
    status verificationStatus svg project { title } references { similarity }
    iterations { number action svg violations { check element message } } }
  patternSearch(input: { query: "lighthouse", mode: KEYWORD }) { edges { node { externalId content metadata } } }
  documentSearch(input: { query: "clear space" }) { edges { node { text version { number } document { externalId } } } }
}"""
_BELONGINGS = """{
  viewer { user { email } } apiKeys { nodes { name role { name } } }
  brandKits { nodes { name palette { name value } } } assets { nodes { name mediaType size } }
  documents { nodes { externalId title versions { nodes { number } } } }
}"""
_FILES = "{ assets { nodes { url } } documents { nodes { versions { nodes { url } } } } }"
_CONVERSATION = """query($id: ID!) {
  conversation(id: $id) { messages(first: 100) { nodes { id role author content createdAt } } }
}"""
_PREFERENCES = "query($id: ID!) { conversationContext(conversationId: $id) { preferences { stance color } } }"
_BY_MEANING = """{ patternSearch(input: { query: "Submarine diving under polar ice", mode: SEMANTIC }, first: 1) {
  edges { node { externalId } } } }"""


async def _signed(http, mutation):
    query = "mutation($email: String!, $password: String!) { %s(input: { email: $email, password: $password }) { %s } }"
    return Client(http, (await Client(http)(query % (mutation, "accessToken"), **_ACCOUNT))["accessToken"])


async def _indexed(user):
    async def done():
        return await user("{ indexing { pending failed } }") == {"pending": 0, "failed": 0}

    await eventually(done)


async def _files(user):
    """What each download holds."""
    listed = await user(_FILES)
    versions = [version for document in listed["documents"]["nodes"] for version in document["versions"]["nodes"]]
    return [
        (await user.http.get(one["url"])).raise_for_status().text for one in (*listed["assets"]["nodes"], *versions)
    ]


async def _messages(user, conversation_id):
    """Release 0.1.0 gave the calendar's first moment no zone."""
    messages = (await user(_CONVERSATION, id=conversation_id))["messages"]["nodes"]
    return [one | {"createdAt": one["createdAt"].removesuffix("+00:00")} for one in messages]


async def _converse(user):
    """What each conversation holds. Two are then archived, one with a date that the release could not bring back."""
    live, archived, stuck = [await begin(user) for _ in range(3)]
    await say(user, live, "We never use red")
    await add(user, archived, "A heron by the river", {"content": "Noted", "role": "ASSISTANT", "author": "Zoë"})
    await add(user, stuck, {"content": "Undated", "createdAt": "0001-01-01T00:00:00Z"})
    held = {one: await _messages(user, one) for one in (live, archived, stuck)}
    for conversation_id in (archived, stuck):
        await mutate(user, "conversationArchive", id=conversation_id)
    return {"conversations": held, "preferences": await user(_PREFERENCES, id=live)}


async def check_upgraded(http, answers):
    """What was finished reads as it did, and the jobs that were waiting or in hand come to their end."""
    user = await _signed(http, "signIn")
    assert await user(_READ, id=answers["finished"]) == answers["read"]
    assert await events(user, answers["finished"]) == answers["events"]
    for generation_id in answers["unfinished"]:
        assert (await result(user, generation_id))["status"] == "COMPLETED"
        assert [event["__typename"] for event in await events(user, generation_id)].count("IntentReady") == 1
    assert await user(_BELONGINGS) == answers["belongings"]
    assert await _files(user) == answers["files"]
    for conversation_id, before in answers["conversations"].items():
        await mutate(user, "conversationUnarchive", id=conversation_id)
        assert await _messages(user, conversation_id) == before
        assert await user(_PREFERENCES, id=conversation_id) == answers["preferences"]
    assert await found(user, "heron", mode="KEYWORD")
    await follow(user, answers["reply"])
    assert (await user(MESSAGE, id=answers["reply"]))["generation"]
    await _indexed(user)
    assert (await user(_BY_MEANING))["edges"] == [{"node": {"externalId": "waiting"}}]


async def _write(old, http, owner):
    user = await _signed(http, "signUp")
    pattern = {"externalId": "kept", "content": "A lighthouse at dusk", "metadata": {"rating": 5}}
    assert await user(_UPSERT, patterns=[pattern]) == await user(_PUBLISH) == {"userErrors": []}
    logo = await upload(user, "LOGO", _LOGO, "logo.svg")
    await _indexed(user)
    finished = await start(user, colors={"background": "#ffffff", "text": "#bbbbbb"}, **SMALL)
    answers = {"finished": finished, "events": await events(user, finished), "read": await user(_READ, id=finished)}
    await mutate(user, "apiKeyCreate", name="Shop", role="editor")
    await mutate(user, "brandKitCreate", name="Harbour", palette=[{"name": "Sea", "value": "#003366"}])
    answers |= {"belongings": await user(_BELONGINGS), "files": await _files(user)} | await _converse(user)

    async with owner.transaction():
        # The worker gets as far as its first iteration with two generations, and stores no vector.
        await owner.execute("LOCK makeready.refinement_audit_logs, makeready_private.pattern_vectors IN SHARE MODE")
        answers["unfinished"] = [await start(user, seed=seed, logoId=logo["id"], **SMALL) for seed in range(3)]
        await user(_UPSERT, patterns=[{"externalId": "waiting", "content": "Submarine diving under polar ice"}])
        begun = (
            "SELECT count(*) = 3 FROM makeready.events WHERE kind = 'patterns_retrieved' AND stream_id = workspace_id"
        )
        await eventually(lambda: owner.fetchval(begun))
        asked = {"conversationId": await begin(user), "content": "Make a 300x250 banner for a book fair"}
        answers["reply"] = (await user(SEND, input=asked))["reply"]["id"]
        old.kill()
    return answers


@asynccontextmanager
async def _serving(folder, source):
    environment = {"PYTHONPATH": str(source / "gql"), "MAKEREADY_PROCESSES": "1"}
    member = Member(folder / "serve.log", environment, "serve", "--port", "0", "--data-dir", str(folder / "data"))
    try:
        await member.start()
        async with httpx.AsyncClient(base_url=member.url, timeout=120, trust_env=False) as http:
            yield member, http
    finally:
        if member.alive:
            await member.stop()


def _install_dropped_dependencies(source):
    """Beside the old code, what it needs and today's no longer does."""
    old, new = (
        {re.match(r"[\w.-]+", one)[0] for one in tomllib.loads(path.read_text())["project"]["dependencies"]}
        for path in (source / "pyproject.toml", RELEASES.parents[2] / "pyproject.toml")
    )
    if dropped := old - new:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--constraint", source / "constraints.txt"]
        subprocess.run([*pip, "--target", source / "gql", *dropped], check=True)


async def _record(commit, name, folder):
    source, fixture = folder / "source", folder / "fixture.zip"
    source.mkdir()
    subprocess.run(["tar", "-x", "-C", source], input=subprocess.check_output(["git", "archive", commit]), check=True)
    _install_dropped_dependencies(source)
    async with (
        _serving(folder, source) as (old, http),
        embedded_server(folder / "data", Settings().cache_dir) as server,
    ):
        owner = await connect(server.url())
        answers = await _write(old, http, owner)
        # No signing key belongs in a repository. The next start makes new ones.
        await owner.execute("DELETE FROM makeready_private.secrets")
        await owner.close()
        migrations = (await back_up(server.url(), fixture)).migrations
    with zipfile.ZipFile(fixture, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(ANSWERS, json.dumps(answers))
        archive.write(source / SCHEMA, SCHEMA)

    async with _serving(folder, RELEASES.parents[2]) as (_, http):
        await check_upgraded(http, answers)
    print(f"Today's code opened the data folder of {commit}, and finished its jobs.")
    if len(shipped_migrations()) > len(migrations):
        try:
            async with _serving(folder, source):
                raise AssertionError(f"{commit} started on a newer database")
        except RuntimeError as refusal:
            assert "The database is newer than this Makeready" in str(refusal), refusal
        print(f"{commit} then refused the upgraded database.")

    RELEASES.mkdir(exist_ok=True)
    shutil.copyfile(fixture, RELEASES / f"{name}.zip")
    frozen = set(FROZEN.read_text().splitlines()) if FROZEN.exists() else set()
    frozen |= {f"{migration} {checksum}" for migration, checksum in migrations.items()}
    FROZEN.write_text("".join(f"{line}\n" for line in sorted(frozen)))
    print(f"Wrote {RELEASES / name}.zip ({fixture.stat().st_size // 1000} kB) and {FROZEN}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="makeready-upgrade-") as temporary:
        run(_record(*sys.argv[1:], Path(temporary)))
