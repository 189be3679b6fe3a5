"""Using the Studio as a person does."""

import json
from contextlib import asynccontextmanager

from playwright.async_api import expect

from tests.support.browser import strict_page
from tests.support.npm import installed_packages

SESSION = "makeready.studio.session"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
_AUDIT = """axe.run({ preload: false, resultTypes: ["violations"] })
    .then(({ violations }) => violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]))"""


@asynccontextmanager
async def visit(browser, url, user=None, address="", **options):
    async with strict_page(browser, url, reduced_motion="reduce", **options) as page:
        if user:
            # Playwright's `storage_state` would open a page of its own to do this.
            session = json.dumps({"accessToken": user.token, "refreshToken": ""})
            await page.add_init_script(f"if (location.host) localStorage['{SESSION}'] ??= '{session}'")
        await page.goto(f"/#/{address}")
        yield page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def follow(page, name, heading):
    await page.get_by_role("link", name=name, exact=True).first.click()
    await expect(page.locator("h1")).to_have_text(heading)


def as_file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


async def downloaded(page, act):
    async with page.expect_download() as download:
        await act
    file = await download.value
    return file.suggested_filename, (await file.path()).read_bytes()


async def switch_to(page, workspace):
    await page.get_by_role("button", name="Workspace:").click()
    await page.get_by_role("group", name="Your workspaces").get_by_role("button", name=workspace).click()


async def sign_up(page, email, password="correct horse"):
    await page.get_by_label("Email").fill(email)
    await page.get_by_label("Password").fill(password)
    await page.keyboard.press("Enter")


async def settled(page):
    """Waits until nothing is being sent or loaded. It looks at every frame, where `expect` waits up to a second."""
    await page.wait_for_function("() => !document.querySelector('main[inert], .state .turning, [aria-busy]')")


async def audit(page):
    """Once it has loaded, the page passes every default rule of axe-core and does not scroll sideways."""
    await settled(page)
    if not await page.evaluate("'axe' in window"):
        await page.evaluate((installed_packages() / "axe-core" / "axe.min.js").read_text("utf-8"))
    violations = await page.evaluate(_AUDIT)
    assert not violations, violations
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "The page scrolls sideways."
