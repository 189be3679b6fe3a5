"""Nobody gives or takes a reach that they lack, and a key reaches only what its permissions name."""

import gzip
from datetime import UTC, datetime, timedelta

import pytest

from makeready.access.permissions import Permission
from tests.access.calls import mutate, outcome
from tests.access.test_erasure import WORKSPACE_EXPORT, unzipped
from tests.conversations.chat import add, begin, indexed, say
from tests.documents.operations import publish, texts
from tests.support.assets import upload

LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40"><circle cx="20" cy="20" r="20"/></svg>'


@pytest.fixture
async def team(server, user):
    return await server.team(user)


async def new_role(user, team, name, *permissions):
    made = await mutate(user, "roleCreate", "role { id }", workspaceId=team, name=name, permissions=permissions)
    return made["role"]["id"]


async def test_an_admin_cannot_give_or_take_a_role_whose_documents_are_hidden_from_them(server, user, team):
    legal = await new_role(user, team, "legal", "DOCUMENTS_READ")
    admin, lawyer, viewer = [await server.member(team, role) for role in ("admin", "legal", "viewer")]
    earlier = await mutate(admin, "invitationCreate", "token", workspaceId=team, role="legal")
    key = await server.api_key(user, "legal", team)
    secret = await publish(user, team, text="The merger closes in May.", roleIds=[legal])

    attempts = [
        ("memberUpdate", {"workspaceId": team, "userId": admin.id, "role": "legal"}),
        ("memberUpdate", {"workspaceId": team, "userId": viewer.id, "role": "legal"}),
        ("memberUpdate", {"workspaceId": team, "userId": lawyer.id, "role": "viewer"}),
        ("memberRemove", {"workspaceId": team, "userId": lawyer.id}),
        ("invitationCreate", {"workspaceId": team, "role": "legal"}),
        ("apiKeyCreate", {"workspaceId": team, "name": "Mine", "role": "legal"}),
        ("apiKeyRevoke", {"id": key.id}),
        ("roleUpdate", {"id": legal, "permissions": ["DOCUMENTS_READ", "DOCUMENTS_WRITE"]}),
    ]
    assert {await outcome(mutate(admin, name, **input)) for name, input in attempts} == {"FORBIDDEN"}
    assert await outcome(mutate(await server.user(), "invitationAccept", token=earlier["token"])) == "NOT_FOUND"
    assert await texts(admin, "merger", workspace=team) == []

    await mutate(admin, "memberUpdate", workspaceId=team, userId=viewer.id, role="editor")
    await mutate(user, "memberUpdate", workspaceId=team, userId=viewer.id, role="legal")
    await mutate(user, "documentDelete", id=secret["document"]["id"])
    assert await outcome(mutate(admin, attempts[0][0], **attempts[0][1])) == "FORBIDDEN"


async def test_every_permission_together_does_not_make_an_owner_of_one_who_is_kept_from_a_document(server, user, team):
    deputy = await server.member(team, list(Permission))
    await publish(user, team, text="The merger closes in May.", roleIds=[await new_role(user, team, "board")])
    assert (
        await outcome(mutate(deputy, "memberUpdate", workspaceId=team, userId=deputy.id, role="owner")) == "FORBIDDEN"
    )


async def words_in(user, query, **variables):
    files = (await unzipped(user.http, await user(query, **variables))).values()
    return b"".join(gzip.decompress(file) if file.startswith(b"\x1f\x8b") else file for file in files).decode()


async def test_a_workspaces_export_holds_what_its_owner_reads_and_no_private_conversation(server, user, team):
    admin, key = await server.member(team, "admin"), await server.api_key(user, "editor", team)
    await publish(user, team, text="The merger closes in May.", roleIds=[await new_role(user, team, "board")])
    private, archived, shared = [await begin(admin, workspaceId=team, title=f"Title {n}") for n in range(3)]
    await say(admin, private, "We never use crimson")
    await add(admin, archived, "A walrus")
    await add(admin, shared, "A heron")
    await add(key, await begin(key, endUser="ann"), "An otter")
    await add(user, await begin(user, workspaceId=team), "A badger")
    await mutate(admin, "conversationUpdate", id=shared, shared=True)
    for conversation in (archived, shared):
        await mutate(admin, "conversationArchive", id=conversation)

    held = await words_in(user, WORKSPACE_EXPORT, id=team)
    sought = ("merger", "heron", "badger", "Title 2", "crimson", "walrus", "otter", "Title 0", "Title 1")
    assert [word for word in sought if word in held] == ["merger", "heron", "badger", "Title 2"]
    assert await outcome(admin(WORKSPACE_EXPORT, id=team)) == "FORBIDDEN"


async def test_the_archive_of_a_shared_conversation_shows_nobody_a_restricted_document(server, user):
    editor = await server.member(user.workspace_id, "editor")
    board = await new_role(user, user.workspace_id, "board")
    await publish(user, text="The merger closes in May.", roleIds=[board])
    await indexed(user)
    conversation = await begin(user, endUser="ann")
    assert "closes in May" in (await say(user, conversation, "When does the merger close?"))["content"]
    await mutate(user, "conversationUpdate", id=conversation, shared=True)
    await mutate(user, "conversationArchive", id=conversation)
    query = 'query($id: ID) { endUserExportUrl(workspaceId: $id, endUser: "ann") }'
    seen = ["closes in May" in await words_in(one, query, id=user.workspace_id) for one in (user, editor)]
    assert seen == [True, False]


@pytest.mark.parametrize(
    ("permission", "reached"),
    [
        ("PATTERNS_READ", set()),
        ("KEYS_MANAGE", set()),
        ("DESIGNS_READ", {"generations"}),
        ("USAGE_READ", {"usage"}),
        ("MEMBERS_MANAGE", {"members", "address"}),
    ],
)
async def test_a_key_reaches_only_what_its_permission_names(server, user, team, permission, reached):
    key = await server.api_key(user, await new_role(user, team, "narrow", permission), team)
    queries = {"generations": "nodes { id }", "usage": "plan", "members": "nodes { user { email } }"}
    found = {name for name, fields in queries.items() if await outcome(key(f"{{ {name} {{ {fields} }} }}")) == "OK"}
    if await key("query($id: ID!) { node(id: $id) { ... on User { email } } }", id=user.id):
        found.add("address")
    assert found == reached
    assert (await key("{ viewer { workspace { viewerRole { name } } } }"))["workspace"]["viewerRole"][
        "name"
    ] == "narrow"


async def test_a_signed_url_stops_with_its_key(server, user):
    expiry = datetime.now(UTC) + timedelta(minutes=5)
    made = await mutate(user, "apiKeyCreate", "secret apiKey { id }", name="Brief", role="viewer", expiresAt=expiry)
    logo = await upload(user, "LOGO", LOGO, "logo.svg")
    asked = "query($id: ID!) { node(id: $id) { ... on Asset { url(expiresIn: 86400) } } }"
    url = (await server.client(made["secret"])(asked, id=logo["id"]))["url"]
    cached_for = (await server.http.get(url)).headers["cache-control"].split("max-age=")[1].split(",")[0]
    assert 0 < int(cached_for) <= 300
    await server.sql("UPDATE makeready.api_keys SET expires_at = now() WHERE id = $1", made["apiKey"]["id"])
    assert (await server.http.get(url)).status_code == 403
