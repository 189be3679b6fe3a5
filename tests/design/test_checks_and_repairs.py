import pickle
import re
from dataclasses import replace

import pytest
from lxml import etree
from PIL import Image

from makeready.design import designer
from makeready.design.brief import Colors, Copy, Role
from makeready.design.checks.verify import prove
from makeready.design.color import hue_gap, lch
from makeready.design.compose.editing import edit
from makeready.design.document import operations as op
from makeready.design.document.document import Document
from makeready.design.document.nodes import Length
from makeready.design.materials import Materials
from makeready.design.media.bitmaps import read_photo
from makeready.design.media.logos import read_logo
from makeready.design.proof import Check, Draft
from makeready.design.style.brand.rules import Rule, Rules
from makeready.design.typeset import Fonts
from tests.design.sample_files import image_file, photo
from tests.support.designs import FULL_COPY, NOTHING, boxes, design, finished, intent, reference, relation, revised


def mended(document, check, *operations):
    """Asserts that the edited document fails that check, and that the loop then passes."""
    edited = edit(document, operations, NOTHING).document
    document, proof, steps = finished(Draft(document=edited, action="Edited."))
    assert check in {violation.check for violation in steps[0][1].violations}
    assert proof.passed
    assert steps[1][0].operations
    return document, proof, steps


@pytest.fixture(scope="module")
def document():
    return design()[0]


def test_grey_on_white_is_drawn_as_given_and_then_darkened_just_enough():
    _, proof, steps = design(intent(colors=Colors(background="#ffffff", text="#999999")))
    violation = steps[0][1].violations[0]
    assert (violation.check, violation.element) == (Check.CONTRAST, "headline")
    assert (violation.measured, violation.required) == (2.84, 4.5)
    assert "Darkened the headline from #999999 to #767676" in steps[1][0].action
    assert proof.passed


def test_a_sixty_word_headline_on_a_mobile_banner_fails_with_the_reason_and_all_its_words():
    headline = " ".join(["many", "small", "words"] * 20)
    _, proof, steps = design(intent("mobile-banner", Copy(headline=headline)))
    assert [violation.check for violation in proof.violations] == [Check.TEXT_FIT]
    assert "larger canvas" in proof.violations[0].message
    assert f'aria-label="{headline}"' in proof.svg
    assert len(steps) <= 3


def test_copy_that_a_small_canvas_cannot_hold_is_recorded_as_dropped():
    document, proof, steps = design(intent("mobile-banner", FULL_COPY))
    assert proof.passed
    assert document.dropped
    assert {role.value for role in Role if role not in document.dropped} <= set(boxes(proof))
    assert "left out" in steps[0][0].action
    lost = {line for role in document.dropped for line in FULL_COPY.by_role()[role].splitlines()}
    assert {omission.text for omission in document.omissions} >= lost


def test_markup_stays_text_and_capitals_are_only_styling():
    words = Copy(headline='<script>alert("x")</script> & co', eyebrow="quiet words")
    root = etree.fromstring(design(intent(wording=words))[1].svg)
    assert {g.get("aria-label") for g in root.iterfind(".//*[@data-kind='text']")} == {words.headline, words.eyebrow}
    assert root.find(".//{*}script") is None


def test_a_character_that_no_font_has_is_named_with_the_remedy():
    _, proof, steps = design(
        intent(wording=Copy(headline="Sale 漢")), materials=Materials(fonts=Fonts(installed=False))
    )
    assert proof.violations[0].check is Check.MISSING_GLYPH
    assert "U+6F22" in proof.violations[0].message
    assert "Upload a font" in proof.violations[0].message
    assert len(steps) == 1


def test_the_callers_relations_are_solved_exactly(document):
    own = (
        relation("anchor", "headline", "canvas", "center", 0.3),
        relation("anchor", "headline", "canvas", "top", 0.5),
        relation("gap", "cta", "headline", "bottom", 0.5),
        relation("align", "cta", "headline", "right"),
        relation("ratio", "cta", "headline", "size", 0.25),
    )
    words = op.SetText(node="headline", text="Hello"), op.Remove(node="subhead")
    _, proof = revised(document, *words, op.Constrain(add=own), op.Resize(node="headline", size=Length(amount=120)))
    headline, cta = boxes(proof)["headline"], boxes(proof)["cta"]
    assert (headline.center[0], headline.y, proof.solved("cta").size) == pytest.approx((360, 315, 30), abs=0.1)
    assert (cta.right, headline.y - cta.bottom) == pytest.approx((headline.right, 37.5), abs=0.1)


def test_contradictory_relations_are_named_weakened_and_listed(document):
    clash = [relation("anchor", "cta", "canvas", "left", share) for share in (0.1, 0.3)]
    document, _, steps = mended(document, Check.UNSATISFIABLE, op.Constrain(add=clash))
    for told in (steps[0][1].violations[0].message, steps[1][0].action, document.omissions[0].text):
        assert re.search("that the button has its left edge [13]0% of the way across the canvas", told)
        assert "cta" not in told


@pytest.mark.parametrize(("gap", "check"), [(-0.5, Check.COLLISION), (0.06, Check.CROWDING)])
def test_texts_that_meet_or_crowd_are_parted(document, gap, check):
    mended(document, check, op.Constrain(add=[relation("gap", "headline", "subhead", "bottom", gap, "strong")]))


def test_text_off_the_canvas_is_moved_in_unless_it_is_required_there(document):
    astray = relation("anchor", "cta", "canvas", "left", 0.9)
    mended(document, Check.SAFE_ZONE, op.Constrain(add=[astray.but(strength="strong")]))
    _, proof, _ = finished(designer.revise(document, [op.Constrain(add=[astray.but(value=0.99)])], NOTHING))
    assert not proof.passed
    assert boxes(proof)["cta"].x == pytest.approx(1188)


def test_tiny_text_is_enlarged_unless_it_is_locked(document):
    tiny = op.Resize(node="subhead", size=Length(amount=5))
    mended(document, Check.TEXT_SIZE, tiny)
    _, proof, _ = finished(designer.revise(document, [tiny, op.SetLock(node="subhead")], NOTHING))
    assert (proof.passed, proof.solved("subhead").size) == (False, 5)


def test_an_email_headers_date_can_be_read_on_a_phone():
    _, proof, _ = design(intent("email-header", Copy(headline="Spring newsletter", details="12 March")))
    assert proof.solved("details").size * 390 / 1200 >= 9


def test_a_headline_that_the_artwork_starves_takes_some_of_its_room(document):
    long = op.SetText(node="headline", text="Everything that you need to know before you buy your first home together")
    document, _, steps = mended(
        document,
        Check.HIERARCHY,
        long,
        op.Add(tag="details", content="12 May\nMain Hall"),
        op.Add(tag="offer", content="Free"),
    )
    assert document.yielded > 0
    assert steps[1][1].solved("headline").size > steps[0][1].solved("headline").size


def test_two_groups_that_just_miss_a_line_are_put_on_it():
    corners = reference(1000, 1500, True, headline=(10, 8, 70, 14), subhead=(10, 86, 50, 4))
    document = design(intent("poster", Copy(headline="Open Plan", subhead="A forum")), [corners])[0]
    slipped = document.with_node("aside", box=document.by_id["aside"].box.but(x=0.108))
    at = boxes(mended(slipped, Check.ALIGNMENT)[1])
    assert at["headline"].x == pytest.approx(at["subhead"].x, abs=0.1)


def test_a_small_photo_and_a_word_in_one_corner_are_out_of_balance_and_leave_dead_space():
    corner = reference(1080, 1080, True, image=(4, 4, 33, 33), headline=(6, 39, 28, 5))
    materials = Materials(photo=read_photo(photo(size=(900, 900))))
    _, proof, steps = design(intent("instagram-post", Copy(headline="New in")), [corner], materials)
    assert {Check.BALANCE, Check.DEAD_SPACE} <= {violation.check for violation in steps[0][1].violations}
    assert proof.passed


def test_a_rule_raises_the_limit_and_is_cited():
    rules = Rules(brand=(Rule(kind="min_contrast", amount=7, id="enhanced"), Rule(kind="margin", amount=120)))
    wanted = intent(colors=Colors(background="#ffffff", text="#1d70b8"))
    _, proof, steps = design(wanted, materials=Materials(rules=rules))
    assert (steps[0][1].violations[0].rule_id, steps[0][1].violations[0].required) == ("enhanced", 7)
    assert proof.passed
    assert boxes(proof)["headline"].x >= 120


@pytest.mark.parametrize("family", ["swiss", "tile-mosaic"])
def test_an_avoided_hue_stays_out_of_the_palette(family):
    palette = design(intent(family=family, avoided_colors=("#e02020",)))[0].palette
    colors = [lch(color) for color in (*palette.art, palette.emphasis, palette.button)]
    assert all(abs(hue_gap(hue, lch("#e02020")[2])) > 30 for _, chroma, hue in colors if chroma > 0.05)


def test_text_on_a_busy_photo_gets_a_scrim_and_keeps_its_colour():
    checks = Image.frombytes("L", (9, 6), bytes([0, 255] * 27)).resize((1800, 1200), Image.Resampling.NEAREST)
    materials = Materials(photo=replace(read_photo(image_file(checks.convert("RGB"), "PNG")), subject=None))
    over = reference(pinned=True, image=(0, 0, 100, 100), headline=(6, 55, 50, 20))
    document, proof, steps = design(intent(family="tile-mosaic"), [over], materials)
    assert steps[0][1].violations[0].check is Check.CONTRAST
    assert proof.passed
    assert 0 < document.photos[0].scrim < 1
    assert document.palette == steps[0][0].document.palette


@pytest.mark.parametrize("size", ["open-graph", "leaderboard"])
def test_a_logo_of_which_a_part_is_lost_gets_a_panel(size):
    navy_name, gold_dot = (
        '<path d="M24 4h36v12H24z" fill="#0b1535"/>',
        '<circle cx="10" cy="10" r="10" fill="#f5b800"/>',
    )
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 20">{navy_name}{gold_dot}</svg>'
    materials = Materials(logo=read_logo(drawing.encode())[0])
    document, proof, _ = design(intent(size, family="tech-glow", tone="dark"), materials=materials)
    assert proof.passed
    assert 'data-kind="logo"' in proof.svg
    assert document.piece("logo").backing == "#ffffff"


def test_a_stored_document_draws_the_same_bytes(document):
    stored = Document.model_validate_json(document.model_dump_json())
    assert prove(stored, pickle.loads(pickle.dumps(NOTHING))) == prove(document, NOTHING)
