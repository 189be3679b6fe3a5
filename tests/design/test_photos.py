"""portrait.jpg is part of NASA's portrait of Eileen Collins, which is in the public domain."""

from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from makeready.design.brief import Copy
from makeready.design.color import hue_gap, lch
from makeready.design.document import operations as op
from makeready.design.geometry import Box
from makeready.design.layout.placement import place
from makeready.design.materials import Materials
from makeready.design.media.bitmaps import read_photo
from makeready.design.proof import Check
from tests.design.sample_files import image_file
from tests.support.designs import boxes, design, intent, logo, marks, reference, revised

PORTRAIT = Image.open(BytesIO(Path(__file__).with_name("portrait.jpg").read_bytes()))
HEAD = (62, 22, 200, 180)
"""From the top of her hair to her chin, in the portrait's pixels."""
WORDS = Copy(headline="Meet the speakers", details="14 May", cta="Book now")


def snapshot(*lefts, size=(2400, 1600)):
    """A photo with her at each of these places across it, and the box round the heads in shares."""
    image, scale = Image.new("RGB", size, "#8a8378"), 2.5
    for left in lefts:
        image.paste(PORTRAIT.resize((640, 800)), (left, 300))
    x0, y0, x1, y1 = (scale * edge for edge in HEAD)
    heads = Box.between(
        (min(lefts) + x0) / size[0], (300 + y0) / size[1], (max(lefts) + x1) / size[0], (300 + y1) / size[1]
    )
    return read_photo(image_file(image, "JPEG")), heads


def on_canvas(shares, document, materials):
    whole = place(document, materials).spreads["photo"].whole
    return Box.between(*whole.at(shares.x, shares.y), *whole.at(shares.right, shares.bottom))


@pytest.mark.parametrize("lefts", [(1750,), (0, 880, 1750)])
def test_faces_are_whole_and_uncovered_in_every_shape(lefts):
    photo, heads = snapshot(*lefts)
    assert photo.faces == len(lefts)
    for size in ("open-graph", "instagram-post", "story", "leaderboard", "skyscraper"):
        document, proof, _ = design(intent(size, WORDS, "swiss"), materials=(materials := Materials(photo=photo)))
        shown = on_canvas(heads, document, materials)
        assert proof.passed, size
        assert shown.overhang(boxes(proof)["photo"]) < 1, size
        assert all(shown.overlap(box) < 0 for box in marks(proof).values()), size
        assert document.photos[0].scrim == 0


def test_text_that_a_pattern_would_lay_over_a_face_goes_beside_the_photo():
    photo, heads = snapshot(880)
    over = reference(1200, 800, True, image=(0, 0, 100, 100), headline=(15, 22, 70, 40))
    document, proof, steps = design(intent((1200, 800), WORDS), [over], materials := Materials(photo=photo))
    assert proof.passed
    assert all(on_canvas(heads, document, materials).overlap(box) < 0 for box in marks(proof).values())
    assert "reformat" in {operation.op for operation in steps[0][0].operations}


def test_a_product_off_centre_is_found_and_a_crop_overrules_it():
    image = Image.new("RGB", (2400, 1600), "#dcd6cc")
    ImageDraw.Draw(image).ellipse((1700, 500, 2200, 1100), fill="#b02030")
    materials, product = (
        Materials(photo=read_photo(image_file(image, "JPEG"))),
        Box.between(1700 / 2400, 500 / 1600, 2200 / 2400, 1100 / 1600),
    )
    document, proof, _ = design(intent("open-graph", WORDS), materials=materials)
    assert on_canvas(product, document, materials).overhang(boxes(proof)["photo"]) < 0
    corner = Box(x=0, y=0, width=0.3, height=0.5)
    document, proof = revised(document, op.Crop(node="photo", box=corner), materials=materials)
    assert on_canvas(corner, document, materials).overhang(boxes(proof)["photo"]) < 1


def test_a_small_photo_is_set_in_rather_than_blurred_and_a_tiny_one_fails():
    def made(side):
        return design(
            intent("a4", WORDS), materials=Materials(photo=read_photo(image_file(PORTRAIT.resize(side), "JPEG")))
        )

    _, proof, _ = made((320, 400))
    assert proof.passed
    assert boxes(proof)["photo"].width <= 1.5 * 320 + 1
    (violation,) = made((64, 80))[1].violations
    assert (violation.check, "upload a larger one" in violation.message) == (Check.SUBJECT, True)


def test_a_cut_out_stands_whole_on_the_artwork():
    image = Image.new("RGBA", (1500, 900))
    ImageDraw.Draw(image).ellipse((100, 300, 1400, 600), fill="#b02030")
    _, proof, _ = design(intent("open-graph", WORDS), materials=Materials(photo=read_photo(image_file(image, "PNG"))))
    box = boxes(proof)["photo"]
    assert proof.passed
    assert box.width / box.height == pytest.approx(1300 / 300, rel=0.02)
    assert proof.svg.index("<circle") < proof.svg.index('data-kind="photo"')


def test_several_photos_fill_several_slots():
    photo, _ = snapshot(880)
    _, proof, _ = design(
        intent("poster", WORDS, photos=("b", "c")),
        materials=Materials(photo=photo, others=(("b", photo), ("c", photo))),
    )
    first, second, third = (boxes(proof)[name] for name in ("photo", "photo-2", "photo-3"))
    assert proof.passed
    assert max(first.overlap(second), second.overlap(third), first.overlap(third)) <= 0


@pytest.mark.parametrize(("size", "least"), [("instagram-post", 0.045 * 1080), ("mobile-banner", 18)])
def test_a_long_logo_is_tall_enough_to_read(size, least):
    _, proof, _ = design(intent(size, Copy(headline="Open day")), materials=Materials(logo=logo(50, 10)))
    assert proof.passed
    assert boxes(proof)["logo"].height >= least - 0.1


def test_the_logo_that_suits_the_ground_is_chosen_and_lends_its_colour():
    dark, light = logo(fill="#7a1030"), logo(fill="#ffe8ee")
    for tone, wanted in (("light", dark), ("dark", light)):
        document, proof, _ = design(
            intent(tone=tone, is_colored=False), materials=Materials(logo=dark, logo_on_dark=light)
        )
        assert (wanted.data_uri in proof.svg, document.piece("logo").backing) == (True, None)
        assert abs(hue_gap(lch(document.palette.ground)[2], lch("#7a1030")[2])) < 45


@pytest.mark.parametrize("lefts", [(1750,), (0, 880, 1750)])
def test_on_a_story_faces_are_clear_of_the_platforms_controls(lefts):
    photo, heads = snapshot(*lefts)
    document, _, _ = design(intent("story", WORDS, "swiss"), materials=(materials := Materials(photo=photo)))
    shown = on_canvas(heads, document, materials)
    assert shown.y >= 0.14 * 1920
    assert shown.bottom <= 0.65 * 1920
