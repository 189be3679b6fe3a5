import asyncio
import json
import re
from pathlib import Path

from makeready.assets.loading import fonts_named
from tests.access.calls import mutate, outcome
from tests.design.sample_files import brand_font
from tests.documents.operations import publish
from tests.support.assets import upload
from tests.support.brands import CORAL, CREAM, NAVY, attempt, change, make_kit, make_rule
from tests.support.generations import GENERATE, SMALL, boxes, generate, result, start

CLAUSE = "The visual presentation of text has a contrast ratio of at least 7:1."
BLUE_ON_WHITE = {"colors": {"text": "#1D70B8", "background": "#ffffff"}, **SMALL}
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 10"><rect width="30" height="10" fill="#c33"/></svg>'
VIOLATIONS = "violations { check message rule { id } citation { clause quote document { title } version { number } } }"
LOG = f"query($id: ID!) {{ generation(id: $id) {{ brandKit {{ id }} iterations {{ {VIOLATIONS} }} }} }}"
WATCH = f"""subscription($id: ID!) {{
  generationEvents(generationId: $id) {{ ... on IterationVerified {{ iteration {{ {VIOLATIONS} }} }} }} }}"""
CHECK = f"query($id: ID!, $kit: ID) {{ brandCheck(generationId: $id, brandKitId: $kit) {{ passed {VIOLATIONS} }} }}"
ADMIN = "00000000-0000-0000-0000-000000000002"


async def cited_rule(server, user, workspace=None, **document):
    text = f"# 1.4.6 Enhanced\n{CLAUSE}"
    published = await publish(user, workspace, title="Access code", text=text, **document)
    query = "SELECT id::text FROM makeready.passages WHERE version_id = $1::text::uuid"
    passage = (await server.sql(query, published["version"]["id"]))[0]["id"]
    kit = await make_kit(user, workspaceId=workspace)
    return kit, await make_rule(user, kit, "MIN_CONTRAST", amount=7, passageId=passage), passage


def colors_in(svg):
    return set(re.findall(r'(?:fill|stroke|stop-color)="(#\w+)"', svg))


async def test_a_violation_quotes_the_clause_that_was_cited_and_is_then_repaired(server, user):
    kit, rule, _ = await cited_rule(server, user)
    generation = await generate(user, brandKitId=kit, **BLUE_ON_WHITE)
    assert generation["status"] == "COMPLETED"
    await change(user, "brandRuleUpdate", id=rule, passageId=None)
    violation = (await user(LOG, id=generation["id"]))["iterations"][0]["violations"][0]
    assert (violation["check"], violation["rule"]) == ("CONTRAST", {"id": rule})
    citation = {"clause": "1.4.6", "quote": CLAUSE, "document": {"title": "Access code"}, "version": {"number": 1}}
    assert violation["citation"] == citation
    assert CLAUSE in violation["message"]
    manual = (Path(__file__).parents[2] / "docs/brands.md").read_text("utf-8")
    row, *_ = await server.sql_as(user, re.search(r"```sql(.*?)```", manual, re.DOTALL)[1])
    assert (row["rule_id"], row["clause"], row["text"]) == (rule, "1.4.6", CLAUSE)


async def test_a_restricted_citation_reaches_only_those_who_may_read_it(server, user):
    team = await server.team(user)
    # The same permissions in another role, so that their subscriptions would otherwise share results.
    permissions = await server.sql(f"SELECT permission FROM makeready.role_permissions WHERE role_id = '{ADMIN}'")
    reader, other = await server.member(team, "admin"), await server.member(team, [row[0] for row in permissions])
    kit, rule, passage = await cited_rule(server, user, team, roleIds=[ADMIN])
    made = await start(other, workspaceId=team, brandKitId=kit, **BLUE_ON_WHITE)

    async def watched(client):
        return json.dumps([event async for event in client.subscribe(WATCH, id=made)])

    first, hidden, second = await asyncio.gather(watched(reader), watched(other), watched(reader))
    assert CLAUSE in first
    assert CLAUSE in second
    assert rule in hidden
    edited = await change(other, "brandRuleUpdate", id=rule, amount=8)
    tables = ("refinement_audit_logs", "generations", "brand_rules", "rule_citations", "audit_trail")
    rows = [await server.sql_as(other, f"SELECT to_jsonb(t) - 'svg_output' FROM makeready.{t} t") for t in tables]
    checked = await other(CHECK, id=made)
    everything = repr([hidden, edited, rows, checked, await other(LOG, id=made)])
    assert not checked["passed"]
    assert not [secret for secret in (CLAUSE, "1.4.6", "Access code", passage) if secret in everything]
    assert (await change(reader, "brandRuleUpdate", id=rule, name="Ours"))["citation"]["quote"] == CLAUSE
    refused = await attempt(other, "brandRuleUpdate", "", id=rule, passageId=passage)
    assert refused["userErrors"][0]["code"] == "NOT_FOUND"


async def test_the_default_kit_binds_one_who_cannot_read_it_and_a_resize_keeps_it(server, user):
    team = await server.team(user)
    logo = await upload(user, "LOGO", LOGO, workspaceId=team)
    kit = await make_kit(
        user, NAVY, CREAM, CORAL, workspaceId=team, isDefault=True, logoId=logo["id"], bodyFont="Nunito"
    )
    designer = await server.member(team, ["designs.read", "designs.write", "patterns.read"])
    made = await generate(designer, workspaceId=team, idempotencyKey="once", **SMALL)
    assert made["status"] == "COMPLETED"
    assert colors_in(made["svg"]) <= {NAVY, CREAM, CORAL}
    assert 'data-kind="logo"' in made["svg"]

    await make_kit(user, "#000", "#fff", workspaceId=team, isDefault=True)
    assert await start(designer, workspaceId=team, idempotencyKey="once", **SMALL) == made["id"]
    resized = await attempt(user, "generationResize", "generation { id }", id=made["id"], formats=["leaderboard"])
    assert colors_in((await result(user, resized["generation"]["id"]))["svg"]) <= {NAVY, CREAM, CORAL}
    assert (await user(LOG, id=resized["generation"]["id"]))["brandKit"] == {"id": kit}


async def test_a_kits_logo_that_was_removed_or_replaced_stays_away(user):
    own, other = [(await upload(user, "LOGO", LOGO.replace(b"#c33", ink)))["id"] for ink in (b"#c33", b"#036")]
    made = await generate(user, brandKitId=await make_kit(user, logoId=own), **SMALL)

    async def revised(design, **changes):
        queued = await attempt(user, "generationRevise", "generation { id }", id=design["id"], **changes)
        revision = await result(user, queued["generation"]["id"])
        assert "Could not" not in revision["iterations"][0]["action"]
        return revision

    def logos(design):
        return design["svg"].count('data-kind="logo"')

    for changes, left in (
        ({"operations": [{"setPicture": {"node": "logo", "assetId": other}}]}, 1),
        ({"logoId": None}, 0),
        ({"operations": [{"remove": {"node": "logo"}}]}, 0),
    ):
        first = await revised(made, **changes)
        second = await revised(first, copy={"headline": "Late set"})
        assert (logos(first), logos(second)) == (left, left), changes
    assert logos(await revised(second, logoId=own)) == 1


async def test_an_old_design_is_checked_against_todays_rules_and_revised_into_them(user):
    made = await generate(user, copy={"headline": "Cheap seats"}, family="swiss", **SMALL)
    kit = await make_kit(user)
    assert (await user(CHECK, id=made["id"], kit=kit))["passed"]
    rules = [
        await make_rule(user, kit, "ALLOWED_COLORS", colors=[NAVY, CREAM, CORAL]),
        await make_rule(user, kit, "ALLOWED_FONTS", fonts=["Caveat"]),
        await make_rule(user, kit, "MARGIN", amount=boxes(made)["HEADLINE"]["x"] + 4),
        await make_rule(user, kit, "REQUIRED_TEXT", text="Terms apply"),
        await make_rule(user, kit, "FORBIDDEN_TERM", text="cheap"),
    ]
    assert {one["rule"]["id"] for one in (await user(CHECK, id=made["id"], kit=kit))["violations"]} == set(rules)
    changes = {"id": made["id"], "brandKitId": kit, "copy": {"headline": "Good seats"}}
    revision = (await attempt(user, "generationRevise", "generation { id }", **changes))["generation"]["id"]
    assert (await result(user, revision))["failureReason"] is None
    assert await user(CHECK, id=revision) == {"passed": True, "violations": []}


async def test_a_font_that_we_lack_is_replaced_and_the_design_fails_for_that_alone(user):
    kit = await make_kit(user, headlineFont="Helvetica Neue")
    made = await generate(user, brandKitId=kit, **SMALL)
    assert (made["status"], "Arimo" in made["svg"]) == ("FAILED", True)
    (violation,) = made["iterations"][-1]["violations"]
    assert "'Helvetica Neue' is not available, so Arimo is drawn" in violation["message"]
    await make_rule(user, kit, "FONT", fonts=["Oswald"])
    assert "so Oswald is drawn" in (await generate(user, brandKitId=kit, **SMALL))["failureReason"]


async def test_a_later_upload_changes_no_design_that_was_begun_before_it(server, user):
    first = await upload(user, "FONT", brand_font("Mast"), "first.ttf")
    made = await generate(user, brandKitId=await make_kit(user, headlineFont="Mast"), copy={"headline": "A"}, **SMALL)
    narrow = await upload(user, "FONT", brand_font("Mast", style="Condensed", width=3))
    second = await upload(user, "FONT", brand_font("Mast", cff=True))
    assert (narrow["notes"], "same face as 'first.ttf'" in second["notes"][0]) == ([], True)
    revision = (await attempt(user, "generationRevise", "generation { id }", id=made["id"]))["generation"]
    async with server.services.database.as_owner() as connection:
        for design, expected in ((made["id"], first), (revision["id"], first), (None, second)):
            (face,) = await fonts_named(connection, user.workspace_id, ["Mast"], design)
            assert str(face["id"]) == expected["id"]


async def test_a_kit_finds_its_uploaded_font_and_a_plain_revision_follows_its_new_palette(user):
    await upload(user, "FONT", brand_font("Harbour Sans"))
    kit = await make_kit(user, "#000", "#fff", headlineFont="harbour sans")
    made = await generate(user, brandKitId=kit, copy={"headline": "A"}, **SMALL)
    assert (made["failureReason"], "Harbour Sans" in made["svg"]) == (None, True)
    await change(user, "brandKitUpdate", id=kit, palette=[{"value": NAVY}, {"value": CREAM}])
    revision = await attempt(user, "generationRevise", "generation { id }", id=made["id"])
    revised = await result(user, revision["generation"]["id"])
    assert (revised["failureReason"], colors_in(revised["svg"])) == (None, {NAVY, CREAM})


async def test_a_kit_under_which_nothing_can_pass_is_refused_before_it_counts(user):
    kit = await make_kit(user)
    await make_rule(user, kit, "ALLOWED_COLORS", colors=["#1d70b8", "#fff"], name="Blue and white")
    await make_rule(user, kit, "MIN_CONTRAST", amount=7, name="Level AAA")
    (refusal,) = (await user(GENERATE, input={"prompt": "Jazz", "brandKitId": kit}))["userErrors"]
    assert "“Level AAA” and the rule “Blue and white” contradict" in refusal["message"]

    await make_kit(user, palette=[{"value": "#1d70b8"}], isDefault=True)
    (refusal,) = (await user(GENERATE, input={"prompt": "Jazz"}))["userErrors"]
    assert "Add a lighter or a darker colour" in refusal["message"]
    assert await user("{ usage { generations { used } } }") == {"generations": {"used": 0}}


async def test_another_workspaces_kit_is_refused(server, user):
    kit = await make_kit(user, workspaceId=await server.team(user))
    refused = await user(GENERATE, input={"prompt": "Jazz", "brandKitId": kit})
    assert [(error["code"], error["field"]) for error in refused["userErrors"]] == [("NOT_FOUND", ["brandKitId"])]


async def test_a_design_can_do_without_the_default_kit_unless_its_author_may_not_see_kits(server, user):
    kit = await make_kit(user, NAVY, CREAM, isDefault=True)
    free = await generate(user, unbranded=True, **SMALL)
    assert (await user(LOG, id=free["id"]))["brandKit"] is None
    assert colors_in(free["svg"]) - {NAVY, CREAM}
    both = await user(GENERATE, input={"prompt": "Jazz", "unbranded": True, "brandKitId": kit})
    assert [error["field"] for error in both["userErrors"]] == [["unbranded"]]
    designer = await server.member(user.workspace_id, ["designs.read", "designs.write"])
    asked = mutate(designer, "generationCreate", prompt="Jazz", unbranded=True, workspaceId=user.workspace_id)
    assert await outcome(asked) == "FORBIDDEN"
