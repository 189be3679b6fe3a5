"""A new user's first job, from signing up to a batch and a print file."""

import io
import zipfile
from uuid import uuid4

import pypdfium2
import pytest
from playwright.async_api import expect

from tests.design.sample_files import LOGO, photo
from tests.studio.desk import drag, handle, place, revised
from tests.studio.visits import PHONE, as_file, audit, button, downloaded, sign_up, visit

NAVY, CREAM = "#0b2545", "#fff8e7"
BRIEF = 'A 400x560 poster that says "Open studio"'


@pytest.mark.parametrize(("device", "rows"), [({}, 50), (PHONE, 4)], ids=["desktop", "phone"])
async def test_a_new_user_makes_a_kit_a_poster_with_their_photo_a_print_file_and_a_batch(browser, server, device, rows):
    def press(control):
        return control.tap() if device else control.click()

    async with visit(browser, server.url, **device) as page:
        await sign_up(page, f"{uuid4().hex}@example.com")
        await press(page.get_by_role("link", name="make a brand kit"))
        await page.get_by_label("Name of a new kit").fill("Harbour")
        await press(button(page, "Make a kit"))
        await page.get_by_role("textbox", name="Main colour", exact=True).fill(NAVY)
        await page.get_by_label("Pick colour 2").fill(CREAM)
        await page.get_by_label("Typeface for headlines").select_option("Fraunces")
        await page.get_by_label("Logo", exact=True).set_input_files(as_file("mark.svg", LOGO))
        await press(button(page, "Save the kit"))
        await expect(page.locator(".swatches p")).to_have_text(["Logo", NAVY, CREAM])
        await audit(page)

        await press(page.get_by_role("link", name="Write a brief with it"))
        await page.get_by_role("textbox", name="Brief").fill(BRIEF)
        await press(page.get_by_text("Add photos, logos or fonts"))
        await page.get_by_label("Photos", exact=True).set_input_files(as_file("bench.jpg", photo()))
        await revised(page, press(button(page, "Make the design")))
        await expect(handle(page, "photo")).to_be_visible()
        inks = (await page.locator(".slug-line .color-bar").get_attribute("aria-label")).removeprefix("Colours: ")
        assert set(inks.split(", ")) == {NAVY, CREAM}

        (left, top, width), headline = await place(page, "logo"), await place(page, "headline")
        shift = 0.2 if left < 0.5 else -0.2
        await press(handle(page, "logo"))
        await revised(page, drag(page, handle(page, "logo"), shift, 0, by_touch=bool(device)))
        assert await place(page, "logo") == pytest.approx([left + shift, top, width], abs=0.01)
        assert await place(page, "headline") == pytest.approx(headline, abs=0.01)
        await expect(page.locator(".stamp")).to_have_text("Passed for press")
        await audit(page)

        await page.get_by_label("File type").select_option("PDF for a printer")
        name, content = await downloaded(page, press(button(page, "Download")))
        sheet = pypdfium2.PdfDocument(content)[0]
        assert name.lower().startswith("open-studio")
        assert "open" in sheet.get_textpage().get_text_range().lower()
        assert sheet.get_trimbox()[0] - sheet.get_bleedbox()[0] == pytest.approx(3 / 25.4 * 72, abs=0.01)

        await press(page.get_by_role("link", name="Make many from a spreadsheet"))
        table = "Title;Name\n" + "".join(f"{f'Studio {row}' * (row != 2)};day{row}\n" for row in range(rows))
        await page.get_by_label("A CSV or Excel file").set_input_files(as_file("days.csv", table.encode()))
        await page.get_by_label("What Title fills").select_option("Headline")
        await audit(page)
        await press(button(page, f"Make {rows} rows"))
        await page.locator(".failed-rows").get_by_label("Title").fill("Summer party")
        await expect(page.locator(".tally")).to_have_text(f"{rows - 1} of {rows} designs passed, and 1 failed.")
        await audit(page)
        await press(button(page, "Make it again"))
        await expect(page.locator(".tally")).to_have_text(f"{rows} of {rows} designs passed.")
        _, content = await downloaded(page, press(page.get_by_role("link", name="Download the ZIP")))

    archive = zipfile.ZipFile(io.BytesIO(content))
    assert {name for name in archive.namelist() if name.endswith(".png")} == {f"day{row}.png" for row in range(rows)}
