"""Editing a design in the Studio, and adding to it."""

import pytest
from playwright.async_api import expect

from tests.design.sample_files import LOGO, brand_font, photo
from tests.studio.desk import drag, drop, handle, place, revised
from tests.studio.visits import PHONE, as_file, audit, button, visit
from tests.support.brands import CREAM, NAVY, make_kit
from tests.support.generations import generate

WORDS = {"headline": "Open studio", "cta": "Book"}
SHOWN = """query($id: ID!) { generation(id: $id) {
  brandKit { id } project { id } references { pattern { id } } graph { elements { node part text locked } }
  export(format: LIVE_SVG) { url } } }"""


async def shown(page, user):
    """The design that is open, as the API has it."""
    return await user(SHOWN, id=page.url.rpartition("/")[2].partition("?")[0])


async def test_parts_are_retyped_resized_locked_and_deleted_and_that_is_undone(browser, server, user):
    design = await generate(user, copy=WORDS, width=400, height=400, family="swiss")
    async with visit(browser, server.url, user, f"design/{design['id']}") as page:
        await handle(page, "headline").click()
        await expect(page.get_by_role("textbox", name="Headline")).to_be_in_viewport(ratio=1)
        await page.keyboard.press("Control+a")
        await page.keyboard.insert_text("Open")
        await revised(page, page.keyboard.press("Enter"))
        await expect(page.locator("h1")).to_have_text("Open")

        width = (await place(page, "headline"))[2]
        await revised(page, drag(page, handle(page, "headline").locator(".grip"), -0.1, -0.03))
        left, top, smaller = await place(page, "headline")
        assert smaller == pytest.approx(width - 0.1, abs=0.03)
        await expect(handle(page, "headline")).to_be_focused()
        await revised(page, page.keyboard.press("ArrowRight"))
        assert await place(page, "headline") == pytest.approx([left + 0.02, top, smaller], abs=0.005)
        await revised(page, button(page, "Lock").click())
        await expect(button(page, "Unlock")).to_be_visible()

        await revised(page, button(page, "Button: Book").press("Delete"))
        await expect(handle(page, "cta")).to_have_count(0)
        await revised(page, page.keyboard.press("Control+z"))
        await expect(handle(page, "cta")).to_have_count(1)
        await revised(page, button(page, "Redo").click())
        await expect(handle(page, "cta")).to_have_count(0)

        await page.get_by_text("Publish", exact=True).click()
        await button(page, "Publish as a PNG").click()
        published = await server.http.get(await page.get_by_label("Its address").input_value(), follow_redirects=True)
        assert published.headers["content-type"] == "image/png"


async def test_pictures_a_font_a_code_and_a_list_are_added_to_a_finished_design(browser, server, user):
    design = await generate(user, copy={"headline": "Lunch"}, width=500, height=750, family="swiss")
    async with visit(browser, server.url, user, f"design/{design['id']}", **PHONE) as page:
        await drop(page.locator(".stage"), "mark.svg", LOGO)
        await drop(page.locator(".stage"), "friend.svg", LOGO.replace(b"#c81e1e", b"#005a9c"))
        await page.get_by_label("Photos", exact=True).set_input_files(as_file("bench.jpg", photo()))
        await page.get_by_label("Fonts").set_input_files(as_file("brand.ttf", brand_font()))
        await expect(page.locator(".uploads .note")).to_have_text(["Your logo", "Partners' logos", "Photos", "Fonts"])
        await revised(page, button(page, "Put them on the design").tap())

        await page.get_by_text("A text or a QR code").tap()
        await page.get_by_label("Kind").select_option("QR code of a link")
        await page.get_by_label("Words or link").fill("https://example.com")
        await revised(page, button(page, "Add").tap())

        await handle(page, "photo").tap()
        await page.get_by_text("Crop", exact=True).tap()
        await button(page, "The part that must show").press("Shift+ArrowLeft")
        await page.get_by_text("A list", exact=True).tap()
        await audit(page)
        await revised(page, button(page, "Show this part").tap())
        await expect(page.locator(".step").first).to_contain_text("ropped the photo")

        await page.get_by_text("A list", exact=True).tap()
        await page.get_by_label("Item, row 1").fill("Soup")
        await revised(page, button(page, "Set the list").tap())
        made = await shown(page, user)

    parts = {element["part"]: element["text"] for element in made["graph"]["elements"]}
    assert {"LOGO", "PARTNER", "PHOTO"} <= set(parts)
    assert (parts["CODE"], parts["ITEM_TITLE"]) == ("https://example.com", "Soup")
    assert "Brand Sans" in (await server.http.get(made["export"]["url"])).text


async def test_what_was_left_out_is_put_back_and_a_brief_keeps_what_it_is_given(browser, server, user):
    terms = "One voucher for each household. " * 9
    design = await generate(user, "A sale", copy={"headline": "Sale", "details": terms}, width=320, height=100)
    await make_kit(user, NAVY, CREAM, isDefault=True)
    project, pattern = design["project"], design["references"][-1]["pattern"]
    described = (await user("query($id: ID!) { pattern(id: $id) { content } }", id=pattern["id"]))["content"]
    async with visit(browser, server.url, user, f"design/{design['id']}", **PHONE) as page:
        await expect(page.locator(".omissions")).to_be_in_viewport()
        await revised(page, button(page, "Put it back").first.tap())
        await expect(handle(page, "details")).to_be_attached()

        await page.goto(f"/#/?project={project['id']}&pattern={pattern['id']}")
        await expect(page.locator(".brief")).to_contain_text(described)
        await expect(page.locator(".brief").get_by_role("link", name=project["title"])).to_be_visible()
        await page.get_by_role("textbox", name="Brief").fill('A 400x400 menu that says "Lunch"')
        await page.get_by_label("Brand kit").select_option("None")
        await page.get_by_text("Add a list or a QR code").tap()
        await page.get_by_label("Item, row 1").fill("Soup")
        await page.get_by_label("Price or time, row 1").fill("£4.50")
        await drop(page.locator(".brief"), "mark.svg", LOGO)
        await drop(page.locator(".brief"), "broken.jpg", b"not a picture")
        await button(page, "Make the design").tap()
        await expect(page.locator(".brief > .problem")).not_to_be_empty()
        await audit(page)
        await button(page, "Remove broken.jpg").tap()
        await expect(page.locator(".brief > .problem")).to_be_empty()
        await revised(page, button(page, "Make the design").tap())
        await expect(button(page, "Item value: £4.50")).to_be_visible()
        made = await shown(page, user)
        assert (made["brandKit"], made["project"]["id"]) == (None, project["id"])
        assert made["references"][0]["pattern"]["id"] == pattern["id"]

        await page.go_back()
        await expect(page.get_by_role("textbox", name="Brief")).to_have_value('A 400x400 menu that says "Lunch"')
        await expect(page.get_by_role("textbox", name="Price or time, row 1")).to_have_value("£4.50")
        await expect(button(page, "Remove mark.svg")).to_be_visible()
