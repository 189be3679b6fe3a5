"""What a message is taken to ask, with no language model."""

import pytest

from makeready.conversations.memory import preferences_in
from makeready.design import designer
from makeready.design.brief import Copy, Item
from makeready.design.compose.editing import edit
from makeready.design.document import operations as op
from makeready.design.document.content import items_in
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
        "raise the price by £2",
        "can you give the title a drop shaddow",
        "my name is spelled Tillie",
        "change our name to Oakleigh",
        "the shop name should be Oakleigh Stores",
        "don't remove the date",
        "remove the date, no wait, the time",
    ],
)
def test_when_unsure_it_changes_nothing(words):
    assert not isinstance(understand(words, EVENT), Revision)


FAIR = drafted(
    Copy(
        eyebrow="Oakley Rowing Club",
        headline="Regatta Day",
        subhead="With Ruth Ames",
        offer="Adults £6, children £3",
        details="3 May - 5 May\nCrews of up to 4\nBarbecue at sunset\nBring an umbrella\nexample.org/row",
        cta="Ring Keith on 07700 900123",
        legal="Dogs on leads. No refunds.",
    )
)
LUNCH = drafted(
    Copy(headline="Lunch"), items=[Item(title="Leek soup", value="£6"), Item(title="Small pie", value="£9")]
)


@pytest.mark.parametrize(
    ("words", "old", "new"),
    [
        ("kids are £4 now", "£3", "£4"),
        ("we're extending it until 7 May", "5 May", "7 May"),
        ("crews can be up to 8 now", "up to 4", "up to 8"),
        ("remove the barbecue", "Barbecue at sunset\n", ""),
        ("take the refunds sentence out of the small print", " No refunds.", ""),
        ("change umbrella to towel", "an umbrella", "a towel"),
        ("put folding in front of umbrella", "an umbrella", "a folding umbrella"),
        ("change Ruth to Omar Haddad", "Ruth Ames", "Omar Haddad"),
        ("Keith has left, it's Sandra on 07700 900456 now", "Keith on 07700 900123", "Sandra on 07700 900456"),
        ("change the club name to Oakley Boat Club", "Rowing", "Boat"),
        ("you've spelt our name wrong, it should be Oakleigh", "Oakley", "Oakleigh"),
        ("change the hedline to Race Day", "Regatta", "Race"),
    ],
)
def test_words_are_found_by_what_stands_round_them(words, old, new):
    after = edit(FAIR, understand(words, FAIR).operations, WITH_LOGO).document.wording.by_role()
    assert after == {role: text.replace(old, new) for role, text in FAIR.wording.by_role().items()}


@pytest.mark.parametrize(
    ("words", "items"),
    [
        ("remove the soup and add Chips £3", ["Small pie £9", "Chips £3"]),
        ("remove the soup, add Chips £3 and make the pie £8", ["Small pie £8", "Chips £3"]),
        ("swap the soup for Greek salad at £7", ["Greek salad £7", "Small pie £9"]),
        ("the soup is pumpkin today", ["Pumpkin soup £6", "Small pie £9"]),
    ],
)
def test_a_list_is_changed_request_by_request(words, items):
    listing = edit(LUNCH, understand(words, LUNCH).operations, WITH_LOGO).document.by_id["list"]
    assert [f"{item.title} {item.value}" for item in items_in(listing)] == items


@pytest.mark.parametrize("words", ["it finishes at 10pm", "new phone: 555-0142", "change dogs welcome to Members only"])
def test_a_fact_that_is_not_shown_replaces_no_other(words):
    sign = drafted(Copy(headline="Disco", details="Doors 7pm\nAges 3-12\nParents welcome"))
    assert not isinstance(understand(words, sign), Revision)


def test_a_word_of_the_design_is_not_taken_for_the_name_of_a_fact_or_a_colour():
    copy = Copy(headline="Mobile Coffee", details="12 Quay Road\n07700 900123")
    van = drafted(copy, items=[Item(title="Flat white", value="£3"), Item(title="Tea", value="£2")])
    assert understand("take Mobile out of the title", van).operations == (op.SetText(node="headline", text="Coffee"),)
    assert understand("make the flat white £4", van).operations == (op.SetText(node="item-1-value", text="£4"),)
    assert understand("the address should be number 21", van).summary == "“12 Quay Road” becomes “21 Quay Road”"


def test_an_opposite_is_not_taken_for_a_synonym():
    assert isinstance(understand("the large pie is £12", LUNCH), Unsure)


def test_a_code_leads_to_the_designs_own_link_or_is_asked_about():
    assert understand("add a QR code", FAIR).operations == (op.Add(tag="code", content="example.org/row"),)
    assert "Which link" in understand("add a QR code", LUNCH).question


def test_other_colours_need_not_be_named():
    edited = edit(FAIR, understand("try a different colour scheme", FAIR).operations, WITH_LOGO).document
    assert (edited.wording, edited.palette == FAIR.palette) == (FAIR.wording, False)
    assert isinstance(understand("try a different colour scheme", None), Revision)
