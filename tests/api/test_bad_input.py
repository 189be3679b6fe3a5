"""No value in any argument or input field gives an internal error, or is refused after something has been stored.

Each place gets two awkward values, and then the jobs that they queued are run. `TEST_AWKWARD=all` sends every value.
"""

import asyncio
import logging
import os
from contextlib import aclosing, suppress

import pytest
from graphql import is_object_type, is_required_argument, parse, value_from_ast_untyped

from makeready.api.schema import schema
from makeready.db.backup import back_up
from makeready.db.restore import restore
from makeready.models.embedding import EmbeddingModel
from makeready.search.reembed import reembed
from makeready.settings import Settings
from tests.access.calls import mutate
from tests.access.declarations import Field, Node, declared
from tests.access.test_erasure import WORKSPACE_EXPORT, exported, rows_of, unzipped
from tests.access.world import World
from tests.api.awkward import plain, selection, variations
from tests.operations.test_backup import contents
from tests.support.clients import GraphQLFailure
from tests.support.openai_server import running_openai
from tests.support.server import running_server

_MOST = None if os.environ.get("TEST_AWKWARD") == "all" else 2
_SCHEMA = schema._schema
_ROOTS = {"query": _SCHEMA.query_type, "mutation": _SCHEMA.mutation_type, "subscription": _SCHEMA.subscription_type}
_CALLS = {call.name: call for call in reversed(declared(Field))}
_PARENTS = {
    **{node.name: f"node(id: ${node.seed}) {{ ... on {node.name} {{ %s }} }}" for node in declared(Node)},
    "BatchDesign": "batch(id: $batch) { designs { nodes { %s } } }",
    "Webhook": "webhooks(workspaceId: $workspace) { %s }",
    "DocumentComparison": "documentComparison(documentId: $document) { %s }",
    "WorkspaceDashboard": "workspaceDashboard(workspaceId: $workspace) { %s }",
    **{
        f"{item}SearchConnection": f'{field}Search(workspaceId: $workspace, input: {{query: "red regatta"}}) {{ %s }}'
        for item, field in (("Pattern", "pattern"), ("Passage", "document"), ("Message", "message"))
    },
}
_FIELDS = [
    (kind, name)
    for kind in _SCHEMA.type_map.values()
    if is_object_type(kind) and not kind.name.startswith("__")
    for name, field in kind.fields.items()
    if field.args
]


@pytest.fixture(scope="module")
async def world(postgres):
    settings = Settings(database_url=await postgres.stocked_database(), processes=1)
    async with running_server(settings, worker=False) as server:
        author = await server.user()
        world = World(server, author, await server.team(author))
        await world.populate()
        yield world


async def _valid_arguments(world, call):
    (operation,) = parse(f"{{ {await world.fill(call.call)} }}").definitions
    given = operation.selection_set.selections[0].arguments or ()
    return {argument.name.value: value_from_ast_untyped(argument.value) for argument in given}


async def _errors(client, operation, query, variables):
    if operation != "subscription":
        body = await client.post(query, **variables)
        payload = next(iter((body.get("data") or {"": None}).values())) if operation == "mutation" else None
        return [error["extensions"]["code"] for error in body.get("errors", ())], payload
    try:
        # A subscription that has been accepted may have nothing to say.
        with suppress(TimeoutError):
            async with asyncio.timeout(0.2), aclosing(client.subscribe(query, **variables)) as events:
                await anext(events, None)
    except GraphQLFailure as failure:
        return [failure.code], None
    return [], None


@pytest.mark.parametrize(("kind", "name"), _FIELDS, ids=str)
async def test_an_awkward_value_is_taken_or_cleanly_refused(world, kind, name):
    field, operation = kind.fields[name], next((word for word, root in _ROOTS.items() if root is kind), None)
    call = _CALLS.get(name) if operation else None
    inner = f"{name}({', '.join(f'{key}: ${key}' for key in field.args)}) {selection(field.type, 1 if _MOST else 2)}"
    declarations = ", ".join(
        f"${key}: {argument.type if is_required_argument(argument) else str(argument.type).removesuffix('!')}"
        for key, argument in field.args.items()
    )
    outer = "%s" if operation else await world.fill(_PARENTS[kind.name])
    query = f"{operation or 'query'} ({declarations}) {{ {outer % inner} }}"
    valid = {key: plain(argument.type) for key, argument in field.args.items() if is_required_argument(argument)}
    valid |= await _valid_arguments(world, call) if call else {}

    faults = []
    for key, argument in field.args.items():
        for path, value in variations(key, argument.type, valid.get(key), _MOST):
            if call and call.before:
                await world.server.sql(await world.fill_sql(call.before))
            before = operation == "mutation" and await world.fingerprint()
            codes, payload = await _errors(world.author, operation, query, valid | {key: value})
            if set(codes) - {"BAD_USER_INPUT", "LIMIT_EXCEEDED", "FORBIDDEN"}:
                faults.append(f"{path} gave {codes[0]} for {value!a:.300}")
            result = payload and any(part for key, part in payload.items() if key not in ("userErrors", "__typename"))
            if before and not result and (codes or payload["userErrors"]) and await world.fingerprint() != before:
                faults.append(f"{path} was refused and wrote all the same, for {value!a:.300}")
            if call and call.after:
                await world.server.sql(await world.fill_sql(call.after))
    world.forget(call.uses_up if call else ())
    assert not faults, "\n".join(faults)


async def test_what_was_taken_breaks_no_job(world, caplog):
    async with world.working(seconds=3600):
        pass
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


async def test_what_was_taken_survives_archives_exports_another_model_and_a_backup(
    world, postgres, tmp_path, monkeypatch
):
    server, author = world.server, world.author
    stored = "SELECT id, role, author, content, created_at FROM makeready.messages WHERE complete ORDER BY id"
    own = "SELECT id FROM makeready.conversations WHERE user_id = $1 AND deleted_at IS NULL"

    async def change_all(mutation):
        for (conversation,) in await server.sql(own, author.id):
            await mutate(author, mutation, id=conversation)

    await change_all("conversationUnarchive")
    before = await server.sql(stored)
    await change_all("conversationArchive")
    assert len(await server.sql(stored)) < len(before)
    await change_all("conversationUnarchive")
    assert await server.sql(stored) == before

    for files in (
        await exported(author),
        await unzipped(server.http, await author(WORKSPACE_EXPORT, id=world.workspace)),
    ):
        assert sum(len(rows_of(files, name.removesuffix(".jsonl"))) for name in files if name.endswith(".jsonl"))

    async with running_openai() as stand_in:
        for name, value in stand_in.environment.items():
            monkeypatch.setenv(name, value)
        model = EmbeddingModel("openai", "text-embedding-3-small", 64)
        outcome = await reembed(server.services.embeddings, model, lambda *_: None, grace_seconds=0)
    assert (outcome.switched, outcome.refused) == (True, 0)

    await back_up(url := server.services.settings.database_url, tmp_path / "backup.zip")
    await restore(copy := await postgres.empty_database(), tmp_path / "backup.zip")
    assert await contents(copy) == await contents(url)
