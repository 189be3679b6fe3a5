import json
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from playwright.async_api import expect

from makeready.api import graphiql
from tests.studio.visits import PHONE, button, sign_up, visit
from tests.support.browser import strict_page
from tests.support.clients import eventually


@pytest.fixture
async def page(browser, server):
    async with strict_page(browser, server.url) as page:
        yield page


async def run(page):
    """Runs the open tab to its end, and gives the result that it shows."""
    editor = "document.querySelector('.result-window .CodeMirror').CodeMirror"
    await page.locator(".result-window .CodeMirror").wait_for()
    await page.evaluate(f"{editor}.setValue('')")
    await page.get_by_role("button", name="Execute query").click()
    await page.wait_for_function(f"() => {editor}.getValue() && document.querySelector('[aria-label^=Execute]')")
    return json.loads(await page.evaluate(f"{editor}.getValue()"))


async def test_the_examples_run_in_order_twice_with_nothing_pasted(page):
    await page.goto("/graphql")
    tabs = page.locator(".graphiql-tab-button")
    await expect(tabs).to_have_count(len(graphiql.examples()))
    rounds = []
    for _ in range(2):
        rounds.append(shown := {})
        for tab in await tabs.all():
            await tab.click()
            result = await run(page)
            assert "errors" not in result, (await tab.inner_text(), result)
            for field, value in result["data"].items():
                assert value is not None, field
                assert not (isinstance(value, dict) and value.get("userErrors")), value
            shown.update(result["data"])
        assert shown["generationEvents"]["__typename"] == "GenerationFinished"
        assert shown["generation"]["id"] == shown["generationCreate"]["generation"]["id"]
        assert shown["generation"]["svg"].startswith("<svg")
        assert shown["replyEvents"]["message"]["generation"], shown["replyEvents"]
        await page.reload()
        await expect(tabs).to_have_count(len(graphiql.examples()))
    assert rounds[0]["generation"]["id"] != rounds[1]["generation"]["id"]


async def test_a_link_opens_its_operation_in_a_tab_with_the_remembered_token(page, user):
    await page.add_init_script(f"localStorage.setItem('makeready.accessToken', '{user.token}')")
    query = "query Linked($id: ID!) { node(id: $id) { id } } # </script>"
    await page.goto("/graphql#" + urlencode({"query": query, "variables": '{"id": "nothing"}'}))
    await expect(page.locator(".graphiql-tab-active .graphiql-tab-button")).to_have_text("Linked")
    await expect(page.locator(".graphiql-tab-button")).to_have_count(len(graphiql.examples()) + 1)
    assert (await run(page))["data"] == {"node": None}


async def enter(page, query, variables=""):
    for pane, text in ((".graphiql-query-editor", query), (".graphiql-editor-tool", variables)):
        editor = page.locator(f"{pane} .CodeMirror").first
        await editor.evaluate("(pane, text) => pane.CodeMirror.setValue(text)", text)


async def test_the_token_is_named_and_renewed_and_no_password_or_foreign_id_is_kept(browser, server):
    first, second = (f"{uuid4().hex}@example.com" for _ in range(2))
    spoil = """key => {
        const session = JSON.parse(localStorage[key]);
        localStorage[key] = JSON.stringify({ ...session, accessToken: session.accessToken.slice(0, -9) });
    }"""
    who = "{ viewer { user { email } } }"
    async with visit(browser, server.url, **PHONE) as studio:
        await sign_up(studio, first)
        page = await studio.context.new_page()
        await page.goto("/graphql")
        footer = page.locator(".remembered")
        signing_up = (
            'mutation($p: String!) { signUp(input: { email: "%s", password: $p }) { accessToken refreshToken } }'
        )
        await enter(page, signing_up % second, '{"p": "swordfish one"}')
        await run(page)
        await expect(footer).to_contain_text(f"Signed in as {second}")
        await enter(
            page, 'mutation { signIn(input: { email: "a@example.com", password: "swordfish two" }) { accessToken } }'
        )
        await run(page)

        await page.evaluate(spoil, "makeready.graphiql.session")
        await enter(page, 'mutation { projectCreate(input: { title: "Kept words" }) { project { id } } }')
        await run(page)
        await expect(footer).to_contain_text("$projectId")
        await eventually(lambda: page.evaluate("localStorage['graphiql:tabState'].includes('Kept words')"))
        assert "swordfish" not in await page.evaluate("JSON.stringify([localStorage, sessionStorage])")

        await studio.get_by_role("link", name="Open Choices in GraphiQL").dispatch_event("pointerdown")
        await expect(footer).to_contain_text(f"Signed in as {first}")
        await expect(footer).not_to_contain_text("$projectId")
        await page.evaluate(spoil, "makeready.studio.session")
        await enter(page, who)
        assert (await run(page))["data"]["viewer"]["user"]["email"] == first

        assert (await page.locator(".result-window").bounding_box())["width"] > 280
        await page.locator(".graphiql-query-editor .CodeMirror").click()
        await page.keyboard.press("Tab")
        await expect(page.get_by_role("button", name="Execute query")).to_be_focused()

        await enter(page, signing_up % second, '{"p": "swordfish three"}')
        async with page.expect_event("load"):
            await button(studio, "Sign out").click()
        await expect(footer).to_contain_text("Not signed in")
        panes = "[...document.querySelectorAll('.CodeMirror')].map(pane => pane.CodeMirror.getValue()).join()"
        assert "swordfish" not in await page.evaluate(panes) + await page.content()
        assert [key for key in await page.evaluate("Object.keys(localStorage)") if "makeready" in key] == []


async def test_a_browser_that_follows_a_query_string_gets_the_page_and_runs_nothing(server):
    response = await server.http.get("/graphql?query={__typename}", headers={"accept": "text/html,*/*;q=0.8"})
    assert "<title>Makeready API</title>" in response.text
    assert "default-src 'self'" in response.headers["content-security-policy"]
