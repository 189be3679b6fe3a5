"""The real SDK against a stand-in on loopback."""

import asyncio
from dataclasses import replace
from uuid import uuid4

import pytest
from starlette.responses import Response
from typer.testing import CliRunner

from makeready.access.erasure import delete_account
from makeready.cli import pinecone as commands
from makeready.cli import running
from makeready.conversations.pinecone import client, ledger, upkeep
from makeready.conversations.pinecone.client import open_pinecone
from makeready.errors import SetupError, UnavailableError
from makeready.settings import Settings
from tests.access.calls import mutate
from tests.conftest import TEST_SETTINGS
from tests.conversations.chat import add, begin, found, indexed
from tests.support.clients import eventually
from tests.support.pinecone_server import INDEX, failure, running_pinecone
from tests.support.server import running_server

PUPPY, INVOICE, TRAIN = "I adopted a puppy last week", "The invoice is overdue", "My train leaves at noon"


@pytest.fixture(scope="module")
async def stand_in():
    async with running_pinecone() as stand_in:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in stand_in.environment.items():
                patch.setenv(name, value)
            patch.setattr(client, "_REST_SECONDS", 0)
            yield stand_in


@pytest.fixture(scope="module")
async def server(postgres, stand_in):
    url = await postgres.stocked_database()
    settings = Settings(database_url=url, pinecone_query_seconds=30, **TEST_SETTINGS, **stand_in.settings)
    async with running_server(settings) as server:
        yield server


@pytest.fixture
async def user(server):
    return await server.user()


@pytest.fixture(autouse=True)
def no_limit_is_broken(stand_in):
    stand_in.requests.clear()
    yield
    stand_in.fault = stand_in.lagging = None
    assert stand_in.refusals == []


def held(stand_in, user, prefix="makeready-"):
    return stand_in.namespaces.get(f"{prefix}{user.id}", {})


async def copied(server, user):
    """Waits until nothing is left to send, and makes that long enough ago for Pinecone alone to be believed."""

    async def done():
        return not await server.sql(f"SELECT FROM {ledger.RECORDS} WHERE sent_at = 'infinity'")

    if user:
        await indexed(user)
    await eventually(done)
    await server.sql(f"UPDATE {ledger.RECORDS} SET sent_at = sent_at - interval '1 hour'")


async def test_pinecone_serves_the_vector_leg_and_holds_none_of_the_words(server, stand_in, user):
    conversation = await begin(user)
    puppy, invoice = await add(user, conversation, {"content": PUPPY, "author": "Zoe"}, INVOICE)
    await copied(server, user)
    assert held(stand_in, user).keys() == {puppy, invoice}
    assert not [word for word in ("puppy", "Zoe") if word in str(stand_in.requests)]
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY, INVOICE]

    del held(stand_in, user)[puppy]
    assert await found(user, "new dog", mode="SEMANTIC", filter={"field": "author", "exists": True}) == []
    asked = len(stand_in.bodies("/query"))
    await user("query($id: ID!) { conversationContext(conversationId: $id) { text } }", id=conversation)
    assert len(stand_in.bodies("/query")) == asked + 1


async def test_an_end_user_is_searched_and_erased_alone(server, stand_in, user):
    await add(user, await begin(user, endUser="ann"), PUPPY)
    (invoice,) = await add(user, await begin(user, endUser="bob"), INVOICE)
    await copied(server, user)
    assert await found(user, "new dog", mode="SEMANTIC", endUser="bob") == [INVOICE]
    assert len(stand_in.bodies("/query")) == 1
    await mutate(user, "endUserErase", endUser="ann")
    await copied(server, user)
    assert held(stand_in, user).keys() == {invoice}


async def test_filters_go_to_pinecone_so_that_a_rare_match_is_not_crowded_out(server, stand_in, user):
    crowded, other = await begin(user), await begin(user)
    rare = {"content": TRAIN, "role": "ASSISTANT", "author": "Ann", "createdAt": "2021-06-01T00:00:00.5Z"}
    await add(user, crowded, *[PUPPY] * 120, rare)
    await add(user, other, INVOICE)
    await copied(server, user)
    narrowings = [
        {"filter": {"field": "role", "eq": "ASSISTANT"}},
        {"filter": {"not": {"or": [{"field": "role", "in": ["USER"]}, {"contains": {"author": "Bob"}}]}}},
        {"filter": {"field": "author", "eq": "Ann"}},
        {"since": "2021-06-01T00:00:00.4Z", "until": "2021-06-01T00:00:00.6Z"},
    ]
    for narrowing in narrowings:
        assert await found(user, "new dog", mode="SEMANTIC", **narrowing) == [TRAIN]
    assert await found(user, "new dog", mode="SEMANTIC", id=other) == [INVOICE]
    assert len(stand_in.bodies("/query")) == 5

    assert await found(user, "new dog", mode="SEMANTIC", filter={"field": "author", "gte": "A"}) == [TRAIN]
    assert len(stand_in.bodies("/query")) == 5, "Postgres serves what Pinecone's filters cannot say"

    page = """query($after: String) { messageSearch(input: {query: "dog", mode: SEMANTIC}, first: 45, after: $after) {
      nodes { id } pageInfo { endCursor } } }"""
    ids, after = [], None
    for _ in range(3):
        result = await user(page, after=after)
        ids, after = ids + [node["id"] for node in result["nodes"]], result["pageInfo"]["endCursor"]
    assert len(ids) == len(set(ids)) == 122


async def test_an_id_from_pinecone_shows_only_what_the_caller_may_read(server, stand_in, user):
    editor = await server.member(user.workspace_id, "editor")
    theirs, own = await begin(editor, workspaceId=user.workspace_id), await begin(user)
    (private,), (invoice,) = await add(editor, theirs, PUPPY), await add(user, own, INVOICE)
    await copied(server, user)
    records = held(stand_in, user)
    for stray in (private, str(uuid4()), "not-ours"):
        records[stray] = records[invoice] | {"id": stray}
    assert await found(user, "new dog", mode="SEMANTIC") == [INVOICE]

    del records[private]  # It has the invoice's vector, which would rival the true one once the message may be read.
    await mutate(editor, "conversationUpdate", id=theirs, shared=True)
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY, INVOICE]
    assert {body["namespace"] for body in stand_in.bodies("/query")} == {
        f"makeready-{one.id}" for one in (user, editor)
    }


async def test_a_search_sees_every_write_while_pinecones_reads_lag(server, stand_in, user):
    conversation, doomed = await begin(user), await begin(user)
    edited, deleted = await add(user, conversation, "Our dog has had puppies", "The dog is asleep")
    await add(user, doomed, *(f"A new dog, number {n}" for n in range(110)))
    await copied(server, user)
    stand_in.lag()
    await add(user, conversation, PUPPY)
    await mutate(user, "messageUpdate", id=edited, content=INVOICE)
    await mutate(user, "messageDelete", id=deleted)
    await indexed(user)
    assert await found(user, "new dog", mode="SEMANTIC", id=conversation) == [PUPPY, INVOICE]

    await server.sql("DELETE FROM makeready.message_keys WHERE conversation_id = $1", doomed)
    await copied(server, user)
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY, INVOICE]


async def test_edits_deletions_archival_and_the_end_of_an_account_reach_pinecone(server, stand_in, user):
    conversation = await begin(user)
    edited, deleted = await add(user, conversation, PUPPY, INVOICE)
    await copied(server, user)
    before = held(stand_in, user)[edited]["values"]
    await mutate(user, "messageUpdate", id=edited, content=TRAIN)
    await mutate(user, "messageDelete", id=deleted)
    await copied(server, user)
    assert held(stand_in, user).keys() == {edited}
    assert held(stand_in, user)[edited]["values"] != before

    for mutation, left in (("conversationArchive", set()), ("conversationUnarchive", {edited})):
        await mutate(user, mutation, id=conversation)
        await copied(server, user)
        assert held(stand_in, user).keys() == left

    await delete_account(server.database, user.id)
    await copied(server, None)
    assert f"makeready-{user.id}" not in stand_in.namespaces
    assert await server.sql(f"SELECT FROM {ledger.RECORDS} WHERE user_id = $1", user.id) == []


async def test_an_erased_workspace_leaves_nothing_in_pinecone_and_takes_nothing_else(server, stand_in, user):
    team = await server.team(user)
    editor, key = await server.member(team, "editor"), await server.api_key(user, "editor", team)
    (kept,) = await add(user, await begin(user), TRAIN)
    for author in (user, editor, key):
        await add(author, await begin(author, workspaceId=team), PUPPY)
    await indexed(key)
    await copied(server, user)
    assert [len(held(stand_in, author)) for author in (user, editor, key)] == [2, 1, 1]
    await mutate(user, "workspaceErase", id=team)
    await copied(server, user)
    assert [set(held(stand_in, author)) for author in (user, editor, key)] == [{kept}, set(), set()]
    assert f"makeready-{key.id}" not in stand_in.namespaces


async def test_a_message_deleted_during_its_upsert_does_not_stay_in_pinecone(server, stand_in, user):
    arrived, release = asyncio.Event(), asyncio.Event()

    async def stall(path):
        arrived.set()
        await release.wait()

    stand_in.fault = stall
    (message,) = await add(user, await begin(user), PUPPY)
    await arrived.wait()
    await mutate(user, "messageDelete", id=message)
    release.set()
    await copied(server, user)
    assert [path for path, _ in stand_in.requests] == ["/vectors/upsert", "/vectors/delete"]
    assert held(stand_in, user) == {}


FAULTS = {
    "rate limit": lambda: failure(429),
    "failure": lambda: failure(500),
    "refusal": lambda: failure(403),
    "cut-off JSON": lambda: Response('{"matches": [{"id": "', media_type="application/json"),
}


@pytest.mark.parametrize("fault", FAULTS)
async def test_postgres_serves_through_a_fault_and_the_write_is_sent_again(server, stand_in, user, fault):
    async def fail(path):
        response = FAULTS[fault]()
        response.headers["retry-after"] = "0"
        return response

    async def postponed():
        return await server.sql(f"SELECT FROM {ledger.RECORDS} WHERE attempts > 0")

    conversation = await begin(user)
    await add(user, conversation, PUPPY)
    await copied(server, user)
    stand_in.fault = fail
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY]
    (invoice,) = await add(user, conversation, INVOICE)
    await eventually(postponed)
    stand_in.fault = None
    await copied(server, user)
    assert invoice in held(stand_in, user)


async def test_a_stall_keeps_one_search_waiting_and_not_the_next(server, stand_in, user, monkeypatch):
    await add(user, await begin(user), PUPPY)
    await copied(server, user)
    release = asyncio.Event()

    async def stall(path):
        await release.wait()

    stand_in.fault = stall
    monkeypatch.setattr(client, "_REST_SECONDS", 600)
    monkeypatch.setattr(server.services.pinecone, "query_seconds", 0.2)
    monkeypatch.setattr(server.services.pinecone, "_resting_until", 0)
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY]
    assert server.services.pinecone.resting
    monkeypatch.setattr(server.services.pinecone, "query_seconds", 600)
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY]
    release.set()


async def test_large_writes_are_split_to_fit_and_lists_are_read_to_their_end(server, stand_in):
    pinecone, user_id, ids = server.services.pinecone, uuid4(), [uuid4() for _ in range(1100)]
    await pinecone.upsert(user_id, [(str(one), [-1.2345678901234567e-05] * 384, {"space": 1}) for one in ids])
    assert sorted(await pinecone.message_ids(user_id)) == sorted(ids)
    await pinecone.delete(user_id, ids)
    assert await pinecone.message_ids(user_id) == []


@pytest.mark.parametrize(
    ("index", "key", "described", "said"),
    [
        ("other", None, {}, "no index 'other'"),
        (INDEX, "wrong", {}, "refuses the key"),
        (INDEX, "", {}, "PINECONE_API_KEY must hold"),
        (INDEX, None, {"dimension": 1536}, "has 1,536 dimensions.*Create one with 384"),
        (INDEX, None, {"metric": "euclidean"}, "has the metric euclidean"),
    ],
)
async def test_a_wrong_key_or_index_stops_the_start(server, stand_in, monkeypatch, index, key, described, said):
    if key is not None:
        monkeypatch.setenv("PINECONE_API_KEY", key)
    for name, value in described.items():
        monkeypatch.setattr(stand_in, name, value)
    with pytest.raises(SetupError, match=said):
        async with open_pinecone(server.database, Settings(pinecone_index=index, pinecone_url=stand_in.url)):
            pass


async def test_a_document_index_is_written_searched_and_listed(start_server, stand_in, monkeypatch):
    monkeypatch.setattr(stand_in, "vector_field", "embedding")
    server = await start_server(pinecone_query_seconds=30, **stand_in.settings)
    user = await server.user()
    puppy, invoice, train = await add(user, await begin(user), PUPPY, INVOICE, TRAIN)
    await copied(server, user)
    await mutate(user, "messageDelete", id=train)
    await copied(server, user)
    assert set(map(str, await server.services.pinecone.message_ids(user.id))) == {puppy, invoice}
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY, INVOICE]
    assert len(stand_in.bodies("/namespaces/{namespace}/documents/search")) == 1


async def test_a_full_plan_is_named_and_not_tried_again_until_a_backfill(server, stand_in, user, monkeypatch):
    async def refusals():
        async with server.database.as_owner() as connection:
            return await ledger.describe_refusals(connection)

    monkeypatch.setattr(stand_in, "most_namespaces", len(stand_in.namespaces))
    (puppy,) = await add(user, await begin(user), PUPPY)
    assert "no room left, for namespaces" in await eventually(refusals)
    async with server.database.as_owner() as connection:
        assert await ledger.next_due(connection) is None
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY]
    with pytest.raises(UnavailableError, match="did not reach Pinecone: 1"):
        await upkeep.backfill(server.services.pinecone, lambda *_: None)

    monkeypatch.setattr(stand_in, "most_namespaces", 100)
    await upkeep.backfill(server.services.pinecone, lambda *_: None)
    assert (held(stand_in, user).keys(), await refusals()) == ({puppy}, None)


async def test_an_outage_does_not_stop_the_start(server, stand_in):
    async def fail(path):
        return failure(501)

    stand_in.fault = fail
    async with open_pinecone(server.database, Settings(**stand_in.settings)) as pinecone:
        assert not pinecone.address
        stand_in.fault = None
        await pinecone.connect()
        assert pinecone.address == server.services.pinecone.address


async def test_an_index_that_comes_later_is_searched_once_it_is_backfilled(start_server, stand_in, monkeypatch):
    without = await start_server()
    user = await without.user()
    ids = await add(user, await begin(user), PUPPY, INVOICE)
    await indexed(user)
    url = without.services.settings.database_url
    server = await start_server(worker=False, database_url=url, pinecone_prefix="later-", **stand_in.settings)
    user = replace(user, http=server.http)
    monkeypatch.setattr(server.services.pinecone, "query_seconds", 30)
    monkeypatch.setattr(running, "_on_stop_signal", lambda _: None)
    for name, value in {"DATABASE_URL": url, "PINECONE_INDEX": INDEX, "PINECONE_PREFIX": "later-"}.items():
        monkeypatch.setenv(f"MAKEREADY_{name}", value)

    async def makeready_pinecone(*arguments):
        result = await asyncio.to_thread(CliRunner().invoke, commands.app, arguments)
        assert result.exit_code == 0, result.output
        return result.output

    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY, INVOICE]
    assert stand_in.bodies("/query") == []
    assert "not searched until" in await makeready_pinecone("status")

    stand_in.namespaces[f"later-{user.id}"][str(uuid4())] = {}
    stand_in.namespaces["another-app"]["kept"] = {}
    assert "Deleted 1 " in await makeready_pinecone("backfill", "--prune")
    assert held(stand_in, user, "later-").keys() == set(ids)
    assert "2 sent, 0 waiting" in await makeready_pinecone("status")
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY, INVOICE]
    assert len(stand_in.bodies("/query")) == 1

    await makeready_pinecone("clear", "--yes")
    assert [name for name in stand_in.namespaces if not name.startswith("makeready-")] == ["another-app"]
    assert await found(user, "new dog", mode="SEMANTIC") == [PUPPY, INVOICE]

    await makeready_pinecone("status")
    monkeypatch.delenv("MAKEREADY_PINECONE_INDEX")
    assert "Copying is stopped" in await makeready_pinecone("clear", "--yes")
    assert await server.sql("SELECT FROM makeready_private.pinecone_target") == []
