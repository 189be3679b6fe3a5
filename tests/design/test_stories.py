"""A story's words have only the half of its height that the platform's controls leave."""

import pytest

from makeready.design.brief import Copy
from tests.support.designs import MENU, boxes, design, intent, reference

FESTIVAL = Copy(eyebrow="Summer music festival", headline="Golden Hour", details="18 July", cta="Get tickets")


@pytest.mark.parametrize("size", [(1080, 1080), (1000, 1500)])
def test_a_pattern_with_its_artwork_on_top_gives_large_type_and_artwork_at_the_foot(size):
    low = reference(*size, headline=(15, 60, 70, 18), details=(25, 82, 50, 5))
    _, proof, _ = design(intent("story", FESTIVAL, "retro-sun"), [low])
    assert proof.passed
    assert proof.solved("headline").size > 180
    assert boxes(proof)["art"].bottom == 1920


def test_a_list_is_not_squeezed_into_the_boxes_of_a_sheet():
    sheet = reference(1240, 1754, headline=(9, 8, 50, 16), graphic=(66, 4, 30, 22), list=(9, 31, 82, 53))
    menu = intent("story", Copy(headline="Lunch menu", details="Served 12 to 3"), "soft-organic", items=MENU[:7])
    document, proof, _ = design(menu, [sheet])
    assert proof.passed
    assert not document.omissions
    assert proof.solved("item-1-title").size >= 30
