"""The Studio's views, in Chromium."""

from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.documents.operations import publish
from tests.studio.visits import PHONE, audit, button, follow, sign_up, switch_to, visit
from tests.support.generations import SMALL, generate

MARKUP = "<img src=x onerror=alert(1)><b>Jazz</b>"
GUIDELINE = f"# {MARKUP.replace('<', '&lt;')}\n\n## 1.2 Contrast\n\nText needs a contrast ratio of at least 7:1.\n"


async def test_a_new_user_goes_by_keyboard_from_a_brief_to_a_revised_and_resized_file(browser, server):
    async with visit(browser, server.url) as page:
        await expect(button(page, "Sign up")).to_be_visible()
        await audit(page)
        await sign_up(page, f"{uuid4().hex}@example.com")
        await expect(page.get_by_role("textbox", name="Brief")).to_be_focused()
        await audit(page)
        await page.keyboard.insert_text(f'A 300x250 ad that says "{MARKUP}". Add a picture of a poodle')
        await page.keyboard.press("Control+Enter")

        await expect(page.locator(".news")).to_contain_text("Finished")
        await expect(page.locator(".ticket .prompt")).to_contain_text(MARKUP)
        await expect(page.locator(".omissions")).to_contain_text("poodle")
        await expect(page.locator(".references .wireframe")).to_have_count(3)
        await expect(page.locator("main b, img[src=x]")).to_have_count(0)
        await audit(page)

        await page.get_by_label("Message").fill("Make it darker")
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("link", name="Before this revision")).to_be_visible()
        await expect(page.get_by_role("log")).to_contain_text("Make it darker")
        await expect(page.get_by_label("Message")).to_be_focused()

        async with page.expect_download() as download:
            await button(page, "Download").press("Enter")
        with Image.open(await (await download.value).path()) as picture:
            assert (picture.format, picture.size) == ("PNG", (300, 250))

        await page.get_by_text("Other sizes").press("Enter")
        await page.get_by_label("728 × 90").press("Space")
        await button(page, "Resize").press("Enter")
        await expect(page.locator(".sheet .tile").first).to_contain_text("728 × 90")

        await button(page, "Three more variants").press("Enter")
        await expect(page.locator(".sheet .tile")).to_have_count(6)

        await page.goto("/#/search/messages?q=darker")
        await expect(page.locator(".hits mark").first).to_have_text("darker")
        await expect(page.locator("main b, img[src=x]")).to_have_count(0)


async def test_a_guidelines_rule_is_accepted_and_then_marked_cited_and_repaired(browser, server, user):
    async with visit(browser, server.url, user, "brand", color_scheme="dark", **PHONE) as page:
        file = {"name": "guide.md", "mimeType": "text/markdown", "buffer": GUIDELINE.encode()}
        await page.get_by_label("A guideline").set_input_files(file)
        await audit(page)
        await button(page, "Upload").click()
        await expect(page.get_by_role("checkbox", name="7:1")).to_be_checked()
        await expect(page.locator("h1")).to_have_text(MARKUP)
        await button(page, "Accept the rules").click()
        await button(page, "Use it for every brief").click()
        await expect(button(page, "Stop using it by default")).to_be_visible()
        await audit(page)

        design = await generate(user, colors={"background": "#ffffff", "text": "#707070"}, **SMALL)
        await page.goto(f"/#/design/{design['id']}")
        await expect(page.locator(".stamp")).to_have_text("Passed for press")
        await expect(page.locator(".outline")).to_have_count(0)
        await page.get_by_role("button", name="Proof 1").click()
        await expect(page.locator(".faults blockquote").first).to_contain_text("at least 7:1")
        await expect(page.locator(".faults cite").first).to_contain_text("§ 1.2")
        await expect(page.locator(".step").last).to_contain_text(design["iterations"][1]["action"])
        await audit(page)

        first = "query($id: ID!) { generation(id: $id) { iterations { violations { box { x y } } } } }"
        box = (await user(first, id=design["id"]))["iterations"][0]["violations"][0]["box"]
        picture, outline = [await page.locator(part).first.bounding_box() for part in (".proof img", ".outline")]
        shown = {axis: (outline[axis] - picture[axis]) * SMALL["width"] / picture["width"] for axis in "xy"}
        assert shown == pytest.approx(box, abs=1)


async def test_search_narrows_by_facet_and_goes_back_in_time(browser, server, user):
    for year, ratio in ((2018, "three"), (2023, "seven")):
        text = f"# Rules\n\n🎉 Contrast is {ratio} to one."
        await publish(user, externalId="rules", text=text, effectiveFrom=f"{year}-01-01")
    async with visit(browser, server.url, user, "search?q=headline") as page:
        facet = page.locator(".facets .chip", has_text="tall")
        matches = await facet.locator("span").inner_text()
        await facet.click()
        await expect(page.get_by_role("status").filter(has_text="best first")).to_contain_text(f"{matches} patterns")
        await expect(page.locator(".facets .chip", has_text="button")).to_have_count(1)
        await audit(page)
        await page.get_by_label("Search patterns").fill("photo")
        await button(page, "Search").click()
        await expect(page.locator(".sheet mark").first).to_contain_text("photo", ignore_case=True)
        await expect(page.locator(".facets [aria-current]")).to_contain_text("tall")

        await page.goto("/#/search/documents?q=contrast")
        await expect(page.locator(".passage")).to_contain_text("seven")
        await expect(page.locator(".passage mark")).to_have_text("Contrast")
        await page.get_by_label("In force on").fill("2020-06-01")
        await button(page, "Search").click()
        await expect(page.locator(".passage")).to_contain_text("three")
        await audit(page)

        # The link holds the very operation that the page ran, and GraphiQL is given the token to run it with.
        opener = page.get_by_role("link", name="Open SearchDocuments in GraphiQL")
        linked = parse_qs(urlsplit(await opener.get_attribute("href")).fragment)
        assert "documentSearch" in linked["query"][0]
        assert '"query": "contrast"' in linked["variables"][0]
        await opener.dispatch_event("pointerdown")
        assert await page.evaluate("localStorage.getItem('makeready.accessToken')") == user.token

        await page.goto("/#/search/documents?q=contrast&asOf=2001-01-01")
        await expect(page.get_by_text("Nothing matches")).to_be_visible()


async def test_an_invited_viewer_joins_looks_and_switches_back(browser, server, user):
    async with visit(browser, server.url, user, "team") as page:
        await page.get_by_label("Its name").fill("Harbour")
        await button(page, "Create a workspace").click()
        await expect(page.locator(".heading")).to_contain_text("Harbour")
        await page.get_by_label("Role").select_option("viewer")
        await button(page, "Invite").click()
        invitation = await page.get_by_label("Invitation link").input_value()
        await audit(page)

    viewer = await server.user()
    async with visit(browser, server.url, viewer, invitation.partition("#/")[2]) as page:
        await expect(page.locator("main")).to_contain_text(f"{user.email} invites you to Harbour, as viewer.")
        await button(page, "Accept the invitation").click()
        await expect(page.get_by_text("No projects yet")).to_be_visible()
        refusing = page.locator("a:is([href='#/'], [href^='#/?'], [href='#/keys'], [href='#/webhooks'])")
        await expect(refusing).to_have_count(0)
        for name, shown in (("Search", ".tile"), ("Dashboard", ".figures"), ("Settings", ".members")):
            await page.get_by_role("link", name=name, exact=True).click()
            await expect(page.locator(shown).first).to_be_visible()
            await expect(refusing).to_have_count(0)

        # An arrow key moves among the workspaces, and only Enter switches.
        await button(page, "Workspace: Harbour").press("Enter")
        await page.keyboard.press("ArrowDown")
        await expect(page.get_by_role("button", name="'s workspace")).to_be_focused()
        await expect(button(page, "Workspace: Harbour")).to_be_visible()
        await audit(page)
        await page.keyboard.press("Enter")
        await follow(page, "Brief", "What shall we make?")
        await expect(button(page, "Make the design")).to_be_visible()

        await page.goto(invitation)
        await expect(page.get_by_role("alert")).to_contain_text("has been used")

        await switch_to(page, "Harbour")
        page.on("dialog", lambda dialog: dialog.accept())
        await button(page, "Leave Harbour").click()
        await expect(page.get_by_role("button", name="Workspace:")).to_contain_text("'s workspace")
        assert len((await viewer("{ workspaces { nodes { id } } }"))["nodes"]) == 1


async def test_an_invitation_lets_a_newcomer_sign_up_into_the_workspace(browser, server, user):
    invite = 'mutation($team: ID!) { invitationCreate(input: { workspaceId: $team, role: "editor" }) { token } }'
    team = await server.team(user)
    async with visit(browser, server.url, address=f"join/{(await user(invite, team=team))['token']}") as page:
        await expect(page.locator("main")).to_contain_text("invites you to A test's team, as editor.")
        await sign_up(page, f"{uuid4().hex}@example.com")
        await expect(button(page, "Workspace: A test's team")).to_be_visible()


async def test_a_project_is_renamed_deleted_and_restored_and_an_open_dashboard_follows(browser, server, user):
    design = await generate(user, **SMALL)
    async with visit(browser, server.url, user, "projects") as page:
        await expect(page.locator(".tile img")).to_have_js_property("complete", True)
        await audit(page)
        dashboard = await page.context.new_page()
        await dashboard.goto("/#/dashboard")
        jobs = dashboard.locator("a[href^='#/design/']")
        finished = dashboard.locator(".figures div", has_text="Finished").locator("dd")
        await expect(finished).to_have_text("1")
        await page.locator(".tile").click()
        await page.get_by_label("Title").fill(MARKUP)
        await button(page, "Rename").click()
        await expect(page.locator("h1")).to_have_text(MARKUP)
        await button(page, "Delete the project").click()
        await expect(button(page, "Restore")).to_be_visible()
        await expect(jobs).to_have_count(0)
        await expect(finished).to_have_text("0")

        await page.goto(f"/#/design/{design['id']}")
        await expect(page.get_by_role("alert")).to_contain_text("There is no such design")
        await page.go_back()
        await button(page, "Restore").click()
        await expect(page.locator(".sheet .tile")).to_contain_text("300 × 250")
        await expect(jobs).to_have_count(1)
