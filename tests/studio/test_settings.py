"""A workspace's chores, in Chromium."""

from playwright.async_api import expect

from tests.access.test_plans import subscribe
from tests.design.sample_files import brand_font
from tests.documents.operations import publish
from tests.studio.visits import PHONE, as_file, audit, button, follow, settled, switch_to, visit
from tests.support.generations import SMALL, generate
from tests.webhooks.test_webhooks import latest, receiver


async def test_an_owner_manages_roles_members_keys_and_webhooks_on_a_phone(browser, start_server):
    server = await start_server(webhook_networks="127.0.0.0/8", webhook_retry_seconds="0.05")
    owner = await server.user()
    await subscribe(server, owner, generations=4)
    member = await server.member(owner.workspace_id, "viewer")
    await server.sql("UPDATE makeready.actors SET name = 'Ana Lima' WHERE id = $1", member.id)
    role_of_member = "query($id: ID!) { workspace(id: $id) { name viewerRole { permissions } } }"

    async with visit(browser, server.url, owner, "roles", **PHONE) as page, receiver(500, 503) as (url, received):
        page.on("dialog", lambda dialog: dialog.accept())
        await page.get_by_label("Name", exact=True).fill("Maker")
        await page.get_by_label("Make designs").check()
        await button(page, "Create the role").click()
        await page.get_by_text("Change Maker").click()
        changing = page.locator("details[open]")
        await changing.get_by_label("Name", exact=True).fill("Designer")
        await changing.get_by_label("See patterns").check()
        await audit(page)
        await button(page, "Save the role").click()
        await expect(page.get_by_text("Change Designer")).to_be_visible()

        await follow(page, "Team", "Team")
        assert (await page.get_by_text("Ana Lima").bounding_box())["height"] < 25, "The name takes several lines."
        await page.get_by_label("Workspace name").fill("Harbour")
        await button(page, "Rename").click()
        await expect(button(page, "Workspace: Harbour")).to_be_visible()
        await audit(page)
        await page.get_by_label("Role of Ana Lima").select_option("Designer")
        await button(page, "Save").click()
        await settled(page)
        seen = await member(role_of_member, id=owner.workspace_id)
        assert seen["name"] == "Harbour"
        assert set(seen["viewerRole"]["permissions"]) == {"DESIGNS_READ", "DESIGNS_WRITE", "PATTERNS_READ"}
        await button(page, "Remove Ana Lima").click()
        await expect(page.locator(".members li")).to_have_count(1)
        assert await member(role_of_member, id=owner.workspace_id) is None

        await follow(page, "Webhooks", "Webhooks")
        await page.get_by_label("Address to post to").fill(url)
        await button(page, "Add the webhook").click()
        assert (await page.get_by_label("Signing secret").input_value()).startswith("whsec_")
        await audit(page)

        await follow(page, "API keys", "API keys")
        await page.get_by_label("What it is for").fill("Shop")
        await button(page, "Create the key").click()
        key = server.client()
        key.token = await page.get_by_label("The new key").input_value()
        await generate(key, **SMALL)
        await audit(page)
        await button(page, "Revoke Shop").click()
        await expect(page.get_by_text("Revoked")).to_be_visible()
        refused = await server.http.post(
            "/graphql", json={"query": "{ viewer { user { id } } }"}, headers={"authorization": f"Bearer {key.token}"}
        )
        assert refused.json()["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"

        await follow(page, "Usage", "Usage")
        await expect(page.locator(".meters li", has_text="Designs")).to_contain_text("1 of 4")
        assert await page.get_by_role("progressbar", name="Designs").evaluate("bar => bar.position") == 0.25
        await audit(page)

        await latest(owner, "FAILED")
        await follow(page, "Webhooks", "Webhooks")
        await page.get_by_role("link", name="Deliveries", exact=True).click()
        await expect(page.locator(".deliveries li")).to_contain_text("2 triesIt answered 503")
        await audit(page)
        await button(page, "Send again").click()
        await latest(owner, "DELIVERED")
        assert received.qsize() == 3
        await follow(page, "Webhooks", "Webhooks")
        await button(page, f"Delete {url}").click()
        await expect(page.get_by_text("No webhooks yet")).to_be_visible()


async def test_a_guideline_of_another_workspace_opens_there_at_any_version_and_is_tidied(browser, server, user):
    team = await server.team(user)
    for year, ratio in ((2018, 3), (2023, 7)):
        text = f"# Rules\n\nText needs a contrast ratio of at least {ratio}:1."
        await publish(user, team, externalId="rules", text=text, effectiveFrom=f"{year}-01-01")
    listed = await user("query($team: ID!) { documents(workspaceId: $team) { nodes { id } } }", team=team)
    kits = "query($id: ID) { brandKits(workspaceId: $id) { nodes { name headlineFont rules { nodes { amount } } } } }"

    async with visit(browser, server.url, user, f"guideline/{listed['nodes'][0]['id']}") as page:
        await button(page, "Accept the rules").click()
        await page.get_by_label("Name", exact=True).fill("Harbour")
        await button(page, "Rename").click()
        await expect(page.locator("h1")).to_have_text("Harbour")
        assert (await user(kits))["nodes"] == []
        await button(page, "Delete the kit").click()
        await expect(button(page, "Restore Harbour")).to_be_visible()
        assert (await user(kits, id=team))["nodes"] == []
        await button(page, "Restore Harbour").click()
        await page.get_by_label("Add a font of your own").set_input_files(as_file("brand.ttf", brand_font()))
        await expect(page.get_by_label("Typeface for headlines")).to_have_value("Brand Sans")
        await button(page, "Save the kit").click()
        await settled(page)
        restored = {"name": "Harbour", "headlineFont": "Brand Sans", "rules": {"nodes": [{"amount": 7}]}}
        assert (await user(kits, id=team))["nodes"] == [restored]

        await page.goto("/#/search/documents?q=contrast&asOf=2020-06-01")
        await follow(page, "Rules", "Rules")
        await expect(page.locator(".passage")).to_contain_text("3:1")
        await audit(page)
        await page.get_by_role("link", name="Version 2").click()
        await expect(page.locator(".passage")).to_contain_text("7:1")
        await page.get_by_label("Title").fill("Contrast")
        await button(page, "Rename").click()
        await expect(page.locator("h1")).to_have_text("Contrast")
        await button(page, "Delete the guideline").click()
        await button(page, "Restore Contrast").click()
        await expect(page.locator("h1")).to_have_text("Contrast")

        await switch_to(page, user.email.partition("@")[0])
        await expect(page.get_by_text("No guidelines yet")).to_be_visible()
