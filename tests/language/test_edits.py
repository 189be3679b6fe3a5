"""What a message is taken to ask, with no language model."""

import pytest

from makeready.conversations.memory import preferences_in
from makeready.design import designer
from makeready.design.brief import Copy
from makeready.design.compose.editing import edit
from makeready.design.document import operations as op
from makeready.design.materials import Materials
from makeready.language.edits import messages
from makeready.language.edits.messages import NewDesign, Revision, Undo, Unsure
from makeready.models.local import embed
from tests.support.designs import MENU, intent, logo

WITH_LOGO = Materials(logo=logo())
DETAILS = "Saturday 12 May, 2-4pm\nSt Anne's Hall\nTickets £8"


def understand(words, document):
    return messages.understand(words, document, embed)


def drafted(wording, materials=WITH_LOGO, **fields):
    return designer.draft(intent("poster", wording, **fields), (), materials).document


SHOWN = drafted(Copy(headline="Open Day", subhead="Meet the team", cta="Join us"))
EVENT = drafted(Copy(headline="Open Day", details=DETAILS, cta="Call 07700 900123"))


@pytest.mark.parametrize(
    ("words", "summary"),
    [
        ("can the subtitle be #ffffff?", "the subhead #ffffff"),
        ("make the button text #ffffff", "the button’s text #ffffff"),
        ("use #ff6600 for the button", "the button #ff6600"),
        ("#ffffff text on a #111111 background", "the text #ffffff, the background #111111"),
        ("replace #0000ff with #00ff00", "a palette built on #00ff00"),
        ("instead of blue use #00ff00", "a palette built on #00ff00"),
        ("reduce the red", "no red"),
        ("less blue please", "no blue"),
        ("make the headline and the button bigger", "the headline larger, the button larger"),
        ("make the text smaller", "the headline smaller, the subhead smaller, the button smaller"),
        ("remove the button and the subhead", "no button, no subhead"),
        ("remove the subhead and the button is too big", "no subhead, the button smaller"),
        ("make the poster less dark", "lighter"),
        ("replace the headline with Green Tea Week", "the headline reads “Green Tea Week”"),
        ("add an eyebrow: Bigger and darker", "the eyebrow reads “Bigger and darker”"),
        ('change "day" to "Night"', "“Day” becomes “Night”"),
        ("I want the headline to be smaller", "the headline smaller"),
        ("Thanks! Keep the headline but make it darker, please", "the headline locked, darker"),
    ],
)
def test_an_edit(words, summary):
    revision = understand(words, SHOWN)
    assert (revision.summary, revision.canvases, revision.unread) == (summary, (), ())


@pytest.mark.parametrize(
    ("words", "widths"),
    [
        ("and a leaderboard version", [728]),
        ("resize it to 800x600", [800]),
        ("can you do it as a poster?", [1000]),
        ("can I get this as an instagram post?", [1080]),
        ("I need it for LinkedIn", [1584]),
        ("as a story and a leaderboard", [1080, 728]),
    ],
)
def test_other_sizes(words, widths):
    revision = understand(words, SHOWN)
    assert ([canvas.width for canvas in revision.canvases], revision.operations) == (widths, ())


@pytest.mark.parametrize("shown", [None, SHOWN])
@pytest.mark.parametrize(
    "words",
    [
        "Make a poster for our bake sale",
        "I need another banner about hiring",
        "Design a flyer for a bakery with a 20% discount",
        'make a poster with the headline "Open Day"',
        "poster for Big Title Boxing",
        "We never use red. Make a banner for a coffee shop",
    ],
)
def test_a_new_design(words, shown):
    assert understand(words, shown) == NewDesign(words)


@pytest.mark.parametrize("shown", [None, SHOWN])
@pytest.mark.parametrize(
    "words",
    [
        "What is the minimum size of the logo?",
        "Don't make it darker",
        "tell me a story",
        "give me a hint",
        "thanks, that is great",
        "increase the contrast",
        "make the icon bigger",
        "add a drop shadow to the button",
        "change the headline to something catchier",
        "make the headline darker",
        "red is fine again",
        "Our brand colour is blue",
        "We never use red on a poster",
    ],
)
def test_what_it_cannot_do_is_not_taken_for_something_else(words, shown):
    assert isinstance(understand(words, shown), Unsure | None)


@pytest.mark.parametrize(
    "words",
    [
        "I'd like it in purple",
        "the text should be white",
        "less red",
        "Poster for a jazz night, no red",
        "make it blue, not green",
        "instead of blue use green",
    ],
)
def test_a_wish_for_one_design_is_not_remembered(words):
    assert preferences_in([words]) == {}


@pytest.mark.parametrize(
    ("words", "details"),
    [
        ("change the date to 9 June", "9 June, 2-4pm\nSt Anne's Hall\nTickets £8"),
        ("change the time to 7pm", "Saturday 12 May, 7pm\nSt Anne's Hall\nTickets £8"),
        ("change the price to £10", "Saturday 12 May, 2-4pm\nSt Anne's Hall\nTickets £10"),
        ("leave out the date", "2-4pm\nSt Anne's Hall\nTickets £8"),
        ("remove the price", "Saturday 12 May, 2-4pm\nSt Anne's Hall"),
        ("change the venue to The Crown and the time to 8pm", "Saturday 12 May, 8pm\nThe Crown\nTickets £8"),
        ('add "No dogs"', f"{DETAILS}\nNo dogs"),
        ('add "Remove the price tag"', f"{DETAILS}\nRemove the price tag"),
        ("we finish at 5pm", "Saturday 12 May, 2-5pm\nSt Anne's Hall\nTickets £8"),
        ("it's been put back to 2 June at 3pm", "2 June, 3pm\nSt Anne's Hall\nTickets £8"),
        ("take the hall off", "Saturday 12 May, 2-4pm\nTickets £8"),
        ("tickets are free", "Saturday 12 May, 2-4pm\nSt Anne's Hall\nTickets free"),
    ],
)
def test_one_fact_is_changed_and_nothing_else(words, details):
    edited = edit(EVENT, understand(words, EVENT).operations, WITH_LOGO)
    assert (edited.document.wording, edited.refused) == (EVENT.wording.but(details=details), [])


def test_a_word_is_not_removed_from_its_negation():
    sign = drafted(Copy(headline="Open Day", details="Free parking\nNo dogs"))
    assert understand("remove dogs", sign).operations == (op.SetText(node="details", text="Free parking"),)


def test_a_spelling_finds_the_word_that_it_corrects():
    sign = drafted(Copy(headline="Open Day", subhead="Meet the Libary team"))
    assert understand("it's spelt Library", sign).operations == (
        op.SetText(node="subhead", text="Meet the Library team"),
    )


def test_a_request_that_cannot_be_met_is_named_beside_one_that_can():
    revision = understand("make the headline bigger and rotate the logo", SHOWN)
    assert (revision.summary, revision.unread) == ("the headline larger", ("rotate the logo",))


@pytest.mark.parametrize("words", ["undo", "Please go back to the last version"])
def test_undo(words):
    assert understand(words, SHOWN) == Undo()


def test_a_part_is_moved():
    assert understand("move the logo to the top right", EVENT).operations == (op.Move(node="logo", across=1, down=0),)


def test_an_item_is_found_by_its_name_and_one_of_several_prices_is_asked_about():
    menu = drafted(Copy(headline="Menu"), items=MENU[:3])
    assert understand("change the price of the soup to £5", menu).operations == (
        op.SetText(node="item-1-value", text="£5"),
    )
    assert understand("take the squid off the menu", menu).operations == (op.Remove(node="item-3"),)
    assert "“£6.50” or “£7”" in understand("change the price to £5", menu).question


@pytest.mark.parametrize(
    "words",
    [
        "change the date to Sunday",
        "remove the website",
        "parking is £2 now",
        "people should call Priya 07700 900871",
        "rename raffle stall to Tombola",
        "put the prices up by 10%",
        "don't remove the date",
        "remove the date, no wait, the time",
    ],
)
def test_when_unsure_it_changes_nothing(words):
    assert not isinstance(understand(words, EVENT), Revision)
