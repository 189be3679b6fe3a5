"""The example app, built as its README says and used in Chromium, on another origin than the API."""

import asyncio
import os
import socket
import subprocess
from contextlib import asynccontextmanager

from playwright.async_api import expect

from tests.access.calls import mutate
from tests.support.browser import PATIENCE
from tests.support.clients import eventually
from tests.support.npm import SHOP, installed_packages
from tests.support.programs import need_program


@asynccontextmanager
async def running_shop(**environment):
    installed_packages(SHOP)
    await asyncio.to_thread(subprocess.run, [need_program("npm"), "run", "--silent", "build"], cwd=SHOP, check=True)
    shop = await asyncio.create_subprocess_exec(
        need_program("node"), "dist/server.js", cwd=SHOP, env=os.environ | environment, stdout=subprocess.PIPE
    )
    try:
        assert b"The shop is at" in await shop.stdout.readline()
        yield
    finally:
        shop.kill()
        await shop.wait()


async def test_a_customer_is_served_from_onboarding_to_erasure_across_a_change_of_key(start_server, browser, tmp_path):
    async def new_key():
        made = await mutate(owner, "platformKeyCreate", "secret apiKey { id }", name="Shop")
        (tmp_path / "key").write_text(made["secret"])
        return made["apiKey"]["id"]

    async def pictures():
        return [await server.http.get(url) for url in urls]

    async def all_changed():
        return all(now.content != then.content for now, then in zip(await pictures(), before, strict=True))

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = await start_server(allowed_origins=[origin := f"http://127.0.0.1:{port}"])
    owner = await server.user()
    first_key = await new_key()
    async with (
        running_shop(API_URL=f"{server.url}/graphql", KEY_FILE=str(tmp_path / "key"), PORT=str(port)),
        await browser.new_page() as page,
    ):
        page.set_default_timeout(PATIENCE)
        await page.goto(origin)
        await page.get_by_label("Customer").fill("Blue Note")
        await page.get_by_role("button", name="Onboard").click()
        await expect(page.locator("figcaption")).to_have_text(["COMPLETED"] * 5)
        await page.get_by_role("button", name="Publish").click()
        await expect(page.get_by_role("link")).to_have_count(5)
        urls = await page.get_by_role("link").all_inner_texts()

        await new_key()
        await mutate(owner, "apiKeyRevoke", id=first_key)
        before = await pictures()
        assert [picture.headers["content-type"] for picture in before] == ["image/png"] * 5
        await page.get_by_role("button", name="Sell out").click()
        await expect(page.get_by_alt_text("Sold out")).to_have_count(5)
        await eventually(all_changed)

        await page.get_by_role("button", name="Offboard").click()
        await expect(page.get_by_role("link")).to_have_count(0)
        assert [picture.status_code for picture in await pictures()] == [404] * 5
