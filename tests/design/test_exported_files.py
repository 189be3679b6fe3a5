from base64 import b64encode
from io import BytesIO

import numpy as np
import pytest
import resvg_py
from lxml import etree
from PIL import Image, ImageFilter
from playwright.async_api import async_playwright

from makeready.design import designer
from makeready.design.brief import Brief
from makeready.design.checks.verify import prove
from makeready.design.materials import Materials
from makeready.design.render.live_text import with_live_text
from makeready.design.render.raster import rasterize
from makeready.design.typeset import Fonts, TextStyle, set_text
from makeready.errors import InvalidError
from makeready.language import read_brief
from makeready.models.local import embed
from tests.design.sample_files import brand_font, image_file
from tests.support.programs import need_program


def design(*texts, fonts=Fonts(), style=TextStyle("Fraunces", 600, tracking=-0.03), art=""):  # noqa: B008
    blocks = (set_text(text, style, fonts, size=40).at(20, 20 + 70 * row) for row, text in enumerate(texts))
    groups = "".join(f'<g data-kind="text">{block.markup()}</g>' for block in blocks)
    ground = '<rect width="601" height="315" fill="#fed"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 601 315">{ground}{art}{groups}</svg>'


def busy_design():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (80, 150, 3), np.uint8))
    uri = f"data:image/png;base64,{b64encode(image_file(noise, 'PNG')).decode()}"
    return design("Sale", art=f'<image href="{uri}" width="601" height="315"/>')


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
@pytest.mark.parametrize(("scale", "size"), [(1, (601, 315)), (2, (1202, 630)), (0.33, (198, 104))])
def test_a_raster_has_the_scaled_size_and_is_painted_to_its_edges(kind, scale, size):
    image = Image.open(BytesIO(rasterize(design("Sale"), kind, scale)))
    assert (image.format, image.size) == (kind, size)
    assert image.getpixel((size[0] - 1, size[1] - 1)) == pytest.approx((255, 238, 221), abs=2)


def test_a_png_is_what_the_whole_svg_draws():
    intent = read_brief(Brief(prompt="Jazz night", width=300, height=250), embed)
    svg = prove(designer.draft(intent, (), Materials()).document, Materials()).svg
    whole = Image.open(BytesIO(resvg_py.svg_to_bytes(svg_string=svg, background="#ffffff"))).convert("RGB")
    difference = abs(np.asarray(Image.open(BytesIO(rasterize(svg, "PNG"))), int) - np.asarray(whole))
    # A curve that leaves the picture is smoothed a little differently.
    assert (difference.max(axis=2) > 8).mean() < 0.005


@pytest.mark.parametrize(("kind", "budget"), [("JPEG", 60_000), ("PNG", 200_000)])
def test_a_byte_budget_is_met_without_shrinking_the_picture(kind, budget):
    file = rasterize(busy_design(), kind, max_bytes=budget)
    assert 0.7 * budget < len(file) <= budget < len(rasterize(busy_design(), kind))
    assert Image.open(BytesIO(file)).size == (601, 315)


def test_an_impossible_budget_or_scale_says_what_would_work():
    with pytest.raises(InvalidError, match=r"smallest PNG takes [\d,]+ bytes.*ask for JPEG"):
        rasterize(design("Sale"), "PNG", max_bytes=200)
    for scale in (0, -1, 100, float("nan")):
        with pytest.raises(InvalidError, match=r"at most 13\.78"):
            rasterize(design("Sale"), "PNG", scale)


def live_words(svg):
    return [text.text for text in etree.fromstring(svg).iter("{*}text")]


def test_live_text_holds_the_words_as_text():
    words = "</text><script>'a' & \"b\""
    svg = with_live_text(design(words), Fonts())
    assert live_words(svg) == [words]
    assert svg == with_live_text(design(words), Fonts())


def test_an_uploaded_font_is_embedded_only_if_its_licence_allows():
    for embeddable in (True, False):
        fonts = Fonts((brand_font("It's {Ours}", embeddable=embeddable),))
        svg = with_live_text(design("Hi", fonts=fonts, style=TextStyle("It's {Ours}")), fonts)
        assert (live_words(svg), "@font-face" in svg, "{Ours}" in svg) == (["Hi"], embeddable, False)


def test_text_whose_font_is_gone_keeps_its_outlines():
    outlined = design("Hi", fonts=Fonts((brand_font(),)), style=TextStyle("Brand Sans"))
    svg = with_live_text(outlined, Fonts())
    assert live_words(svg) == []
    assert rasterize(svg, "PNG") == rasterize(outlined, "PNG")


async def test_a_browser_draws_live_text_where_the_outlines_were():
    chromium = need_program("chromium")
    outlined = design("Office hours, 9 to 5", "خصم 50% على (Nike) اليوم!", "שלום, עולם! 🎉", "Καλημέρα Привет")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(viewport={"width": 601, "height": 315})
        shots = []
        for svg in (outlined, with_live_text(outlined, Fonts())):
            await page.set_content(f'<body style="margin:0">{svg}')
            await page.evaluate("Promise.all([...document.fonts].map(font => font.load()))")
            shot = Image.open(BytesIO(await page.screenshot())).convert("L").filter(ImageFilter.BoxBlur(1))
            shots.append(np.asarray(shot, int))
    assert shots[0].min() < 30
    assert np.abs(shots[0] - shots[1]).max() < 100
