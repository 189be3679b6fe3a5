import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from makeready.design.brief import Brief, Colors, Copy, Item, Role, Tone
from makeready.design.color import same_hue
from makeready.design.style.families import FAMILIES
from makeready.design.style.icons import has_icon
from makeready.errors import InvalidError
from makeready.language import read_brief
from makeready.language.briefs.imagery import genres, icon_phrases, pictorial_icons
from makeready.language.briefs.stretches import Label
from makeready.language.meaning import shipped_vectors, stored_vectors
from makeready.language.vocabulary import table
from makeready.models.local import embed


def read(prompt, **fields):
    return read_brief(Brief(prompt=prompt, **fields), embed)


def printed(intent):
    listed = (" ".join(filter(None, (item.title, item.value, item.detail))) for item in intent.items)
    return "\n".join([*intent.wording.by_role().values(), *listed])


def test_a_profession_gets_a_profile_banner_with_its_own_tools():
    intent = read("Medical Student Banner")
    assert intent.wording == Copy(headline="Medical Student")
    assert intent.canvas.format == "linkedin-banner"
    assert intent.icons[0] == "stethoscope"
    assert intent.families[0] == "tile-mosaic"


def test_dark_mode_is_a_tone_and_not_the_subject():
    intent = read("Dark mode banner for a tech startup")
    assert (intent.wording.headline, intent.tone, intent.families[0]) == ("Tech Startup", Tone.DARK, "tech-glow")


@pytest.mark.parametrize(
    ("prompt", "headline"),
    [
        ("yoga", "Yoga"),
        ("Poster for a play called The Ferry, 3 May", "The Ferry"),
        ("Classy retirement dinner invitation", "Retirement Dinner"),
        ("tomato soup $6, club sandwich $9, lemon tart $5", "Prices"),
        ("Make a poster", "Poster"),
        ("Create a bold Facebook ad for a kayak tour. The image features a lake at dawn.", "Kayak Tour"),
        ("hi, could you make me a poster for our spring plant sale? thanks", "Spring Plant Sale"),
        ("Design an ad for a deli that sells homemade pickles", "Homemade Pickles"),
        ("youtube thumbnail: how to sharpen a chisel", "How to Sharpen a Chisel"),
        ("we're hiring a senior data engineer!", "We're hiring a senior data engineer!"),
        ("A poster to remind visitors to wipe their feet", "Wipe your feet"),
        ("logo for a brewery called Old Tom", "Old Tom"),
        ("Create a logo for a bakery that makes pancakes. The brand name is Flip House.", "Flip House"),
        ("Design a gift certificate for a pottery class", "Gift Certificate"),
        ("birthday card for my friend Noor", "Happy Birthday, Noor"),
        ("Make a banner that says Welcome Back Sam", "Welcome Back Sam"),
        ("An announcement that our cafe is now open", "Our cafe is now open"),
        ("The pool is closed on Monday", "The pool is closed on Monday"),
        ("ジャズコンサートのポスター", "ジャズコンサート"),
        ("Cartel para una feria del libro", "Feria del libro"),
    ],
)
def test_the_headline_is_the_subject_without_the_instruction(prompt, headline):
    assert read(prompt).wording.headline.casefold() == headline.casefold()


@pytest.mark.parametrize(
    ("prompt", "size"),
    [
        ("Instagram story for a book launch", (1080, 1920)),
        ("promote our bakery on instagram", (1080, 1080)),
        ("Instagram story about ski lessons, with a landscape in the background", (1080, 1920)),
        ("728x90 ad for a gym", (728, 90)),
        ("poster for a gym, 900 × 1,200 px", (900, 1200)),
        ("24x36 poster for a record fair", (1200, 1800)),
        ("4x4 tours in the desert", (1200, 630)),
        ("email header for a garden centre", (1200, 400)),
        ("business card for a florist", (1050, 600)),
        ("credit card rewards banner", (1200, 630)),
        ('Banner with the words "Every poster tells a story"', (1200, 630)),
    ],
)
def test_the_format_is_read_from_the_prompt(prompt, size):
    canvas = read(prompt).canvas
    assert (canvas.width, canvas.height) == size


def test_facts_are_printed_as_they_were_written():
    intent = read(
        "Flyer for a salsa night at Casa Azul on Friday 14 March, 8pm-11pm. Tickets $12.50. "
        "See www.salsa.example/tickets or ring +44 20 7946 0958. Encourage people to book now."
    )
    assert intent.wording.headline == "Salsa Night"
    assert intent.wording.cta == "Book now"
    for fact in ("Casa Azul", "Friday 14 March, 8pm-11pm", "$12.50", "www.salsa.example/tickets", "+44 20 7946 0958"):
        assert fact in printed(intent)


@pytest.mark.parametrize(
    ("prompt", "offer"),
    [
        ("Shoe sale, 50% off", "50% off"),
        ("guitar lessons, from £20 per lesson", "From £20 per lesson"),
        ("Happy hour, 2 for 1 cocktails", "2 for 1 cocktails"),
        ("Winter sale: coats 30% off, hats 10% off", None),
        ("100% organic cotton shirts", None),
    ],
)
def test_an_offer_is_found_but_never_invented(prompt, offer):
    wording = read(prompt).wording
    assert (wording.offer, wording.cta) == (offer, None)


def test_quotations_keep_their_words_and_take_the_role_they_are_given():
    intent = read("""Ad for a bakery's sale, with the button 'Grab one' and the text 'It's the bakers' day off'.""")
    assert (intent.wording.headline, intent.wording.cta) == ("It's the bakers' day off", "Grab one")
    assert intent.given == (Role.HEADLINE, Role.CTA)


def test_labelled_lines_are_dictation():
    intent = read("Headline: rest easy tonight\nSubhead: Pillows from $29\nCTA: See the range")
    assert intent.wording == Copy(headline="rest easy tonight", subhead="Pillows from $29", cta="See the range")


def test_the_callers_copy_is_kept_exactly_and_gains_only_facts():
    intent = read(
        "Poster for a bakery selling fresh bread, opens May 3", wording=Copy(headline=" <b>rise</b>  & shine")
    )
    assert intent.wording == Copy(headline=" <b>rise</b>  & shine", details="Opens May 3")


@pytest.mark.parametrize("subject", ["Black Friday", "Green Tea", "Red Wine Tasting", "Blue Whale Tours"])
def test_a_colour_in_the_subject_is_not_an_order(subject):
    intent = read(f"{subject.lower()} poster")
    assert intent.wording.headline == subject
    assert list(intent.palette) in [*table("palettes").values(), []]


def test_named_colours_lead_the_palette():
    intent = read("wine list banner in black and #0b3d2e, no pink")
    assert intent.wording == Copy(headline="Wine List")
    assert intent.palette == ("#0b3d2e", "#111111")
    assert intent.is_colored and not read("wine list banner").is_colored
    assert [same_hue(color, "#ff69b4") for color in intent.avoided_colors] == [True]


@pytest.mark.parametrize("seed", range(4))
def test_an_avoided_colour_stays_out_of_the_topics_palette(seed):
    palette = read("Christmas market poster without any red", seed=seed).palette
    assert palette
    assert not any(same_hue(color, "#d62828") for color in palette)


def test_a_colour_code_with_a_use_is_exact_unless_the_caller_gave_another():
    prompt = "Law firm banner, grey text (#999999) on white"
    assert read(prompt).colors == Colors(text="#999999", background="#ffffff")
    assert read(prompt, colors=Colors(text="navy")).colors.text == "#000080"


@pytest.mark.parametrize(
    ("prompt", "hero"),
    [
        ("piano lessons for children", "piano"),
        ("puppy training", "dog"),
        ("Elegant wedding invitation for Mia and Tom", "heart"),
        ("Плакат для кофейни", "coffee"),
    ],
)
def test_icons_follow_the_meaning(prompt, hero):
    icons = read(prompt).icons
    assert hero in icons[:2]
    assert 4 <= len(set(icons)) == len(icons) <= 8


@pytest.mark.parametrize("prompt", ["xqzvk", "Notwithstanding", "🎉"])
def test_no_icon_is_better_than_a_wrong_one(prompt):
    assert read(prompt).icons == ()


def test_interface_icons_are_never_candidates():
    assert not {"arrow-right", "chevron-down", "wifi-off", "ticket-x", "align-start-vertical"} & set(pictorial_icons())


def test_every_genre_names_real_icons():
    assert [name for genre in genres() for name in genre.icons if not has_icon(name)] == []


def test_the_shipped_vectors_belong_to_these_icons_and_this_model():
    names, descriptions = icon_phrases()
    assert {*names, *descriptions} <= shipped_vectors().keys(), "run scripts/vendor-icons --vectors"
    assert stored_vectors(("stethoscope",), embed)[0] @ embed("stethoscope") > 0.98


def test_a_family_that_needs_an_offer_is_ranked_only_with_one():
    assert set(read("big shoe sale").families) == {key for key in FAMILIES if not FAMILIES[key].needs_offer}
    assert set(read("big shoe sale, 40% off").families) == set(FAMILIES)
    assert read("big shoe sale", family="swiss").families == ("swiss",)


FRAGMENTS = (
    "create a|poster|banner|for|with|and|no|red|dark|'|\"|called|Acme|50% off|$5|May 3|at|7pm|,|.|:|\n|(|)|#fff|-|'s|"
    "how to|we're hiring|encourage people to|shop now|the|of|card|birthday|headline:|İ|ſ|שלום|猫|🎉|300x250|www.a.io"
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS.split("|")) | st.text(max_size=5), min_size=1, max_size=14).map(" ".join))
def test_any_prompt_is_refused_or_read_the_same_way_twice(prompt):
    try:
        intent = read(prompt)
    except InvalidError:
        return
    assert intent.wording.headline.strip()
    assert intent == read(prompt)


def test_only_a_personal_page_gets_a_profile_banner():
    assert read("Banner for a personal finance app").canvas.format == "open-graph"
    assert read("A personal banner about gardening").canvas.format == "linkedin-banner"


def test_a_brief_with_no_word_that_the_model_knows_gets_abstract_artwork():
    assert read("Верный выбор").icons == ()


def test_an_offer_in_the_callers_words_is_not_repeated_in_ours():
    assert printed(read("Ad for boots, save up to 40%", wording=Copy(headline="Save up to 40%"))).count("40%") == 1


@pytest.mark.parametrize(
    ("prompt", "headline", "main"),
    [
        ("Make a red Christmas sale banner", "Christmas Sale", "#d62828"),
        ("Design a gold and black New Year's Eve gala invitation", "New Year's Eve Gala", "#d4a933"),
        ("Greyscale poster for a jazz night", "Jazz Night", "#000000"),
        ("Monochrome blue banner for a chess club", "Chess Club", "#1f66e0"),
    ],
)
def test_a_colour_that_describes_the_design_is_followed_and_not_printed(prompt, headline, main):
    intent = read(prompt)
    assert (printed(intent).casefold(), intent.palette[0]) == (headline.casefold(), main)


@pytest.mark.parametrize(
    ("colours", "tone"), [("black and gold", Tone.DARK), ("blue and white", Tone.LIGHT), ("black and white", None)]
)
def test_black_or_white_beside_a_colour_is_the_ground(colours, tone):
    assert read(f"Poster for a gala in {colours}").tone is tone


def test_a_long_message_is_headed_by_its_first_sentence():
    wording = read("Card with the message 'Well done, Sam! You worked so hard for this and it shows.'").wording
    assert wording == Copy(headline="Well done, Sam!", subhead="You worked so hard for this and it shows.")


def test_a_colour_that_the_headline_names_sways_the_palette():
    assert same_hue(read('Card that says "Blue tulips are in"').palette[0], "#1f66e0")


def test_two_named_colours_get_a_family_that_shows_both():
    family = FAMILIES[read("Poster for a lecture in blue and yellow").families[0]]
    assert family.scheme(None).accent_hue is not None


@pytest.mark.parametrize(
    ("prompt", "items"),
    [
        (
            "Lunch menu: tomato soup $6, club sandwich $9, lemon tart $5",
            [("Tomato soup", "$6"), ("Club sandwich", "$9"), ("Lemon tart", "$5")],
        ),
        (
            "Opening hours\n- Mon-Thu 9am-5pm\n- Friday: 9-1\n- Sunday closed",
            [("Mon-Thu", "9am-5pm"), ("Friday", "9-1"), ("Sunday", "closed")],
        ),
        ("Ice creams: single $3 double $5 sundae $7", [("Single", "$3"), ("Double", "$5"), ("Sundae", "$7")]),
        (
            "Stall prices: pears 4 for £1, kids under 5 £2, quilts from £20",
            [("Pears", "4 for £1"), ("Kids under 5", "£2"), ("Quilts", "from £20")],
        ),
    ],
)
def test_a_price_stays_with_its_item_and_hours_with_their_days(prompt, items):
    assert [(item.title, item.value) for item in read(prompt).items] == items


@pytest.mark.parametrize(
    ("prompt", "facts", "instructions"),
    [
        ("Poster for Tuesdays: 2 for 1 on pizza. Make it loud", ["2 for 1 on pizza"], ["poster", "loud"]),
        ("Choir concert, 4 May, £12.50 or £8 concessions", ["£12.50 or £8 concessions"], []),
        ("sign to say the kitchen is closed until Friday pls", ["closed", "until Friday"], ["sign", "pls"]),
        ("Can you tell visitors not to feed the goats? Thanks!", ["Do not feed the goats"], ["tell", "thanks"]),
        ("Free refills if you bring a mug. Keep it plain", ["Free refills if you bring a mug"], ["plain"]),
        ("Flyer for a plant sale. Don't mention the £3 entry fee", ["plant sale"], ["£3", "mention"]),
        ("Ad for a bike shop, 10% off repairs", ["bike shop", "10% off repairs"], ["ad "]),
        ("Story for a summer music festival called Low Tide, 18 July", ["music festival", "Low Tide"], ["called"]),
        ("Night market at Dock 5 on Saturday", ["night market", "Dock 5", "Saturday"], []),
        ("Poster for a jazz concert featuring Mara Quill", ["jazz concert", "Mara Quill"], ["poster"]),
        ("Ad for a scooter priced at $499 with monthly payments of $45", ["$499", "monthly payments of $45"], []),
        ("My son is turning 7 and we're having a pirate party. Need an invite!", ["pirate party"], ["need"]),
        ("Poster for the Station Cafe. Lunch is back. Keep it simple", ["Station Cafe", "Lunch is back"], ["simple"]),
        ("Plakat für unser Hoffest am 3. Mai, Eintritt frei", ["Hoffest", "3. Mai", "Eintritt frei"], ["Plakat"]),
    ],
)
def test_facts_are_kept_whole_and_instructions_are_not_printed(prompt, facts, instructions):
    words = printed(read(prompt)).lower()
    assert [fact for fact in facts if fact.lower() not in words] == []
    assert [word for word in instructions if word.lower() in words] == []


def test_what_is_asked_for_and_not_shown_is_listed():
    intent = read("A4 poster for Instagram about a dog show, no red. Add a picture of a poodle")
    assert [("poodle" in one.text, "Upload" in one.reason) for one in intent.omissions] == [(True, True)]


def test_a_name_in_lower_case_keeps_its_ending():
    assert "luca's" in printed(read("pizza night every tuesday at big luca's. square pls")).lower()


def test_a_name_is_not_dropped_for_sharing_a_stem():
    assert "Formly" in printed(read("Pricing graphic for Formly. Free: 3 forms, Pro $15/month, Team $49/month"))


def test_a_format_that_may_be_a_heading_is_printed_or_listed():
    intent = read("its for my salon Shine by Jo. Price list: gel polish £24, acrylics £40, soak off £10")
    assert "price list" in " ".join([printed(intent), *(one.text for one in intent.omissions)]).lower()


def test_a_fact_that_the_callers_copy_leaves_no_room_for_is_listed():
    full = Copy(headline="Late Set", subhead="Live", details="Downstairs", legal="Over 18s")
    intent = read("Jazz night, 14 March", wording=full)
    assert (intent.wording, [one.text for one in intent.omissions]) == (full, ["14 March"])


def test_the_callers_items_are_kept():
    assert read("Menu", items=(Item(title="tea", value="2"),)).items == (Item(title="tea", value="2"),)


def test_a_models_marks_count_only_where_their_words_are_the_briefs():
    marks = [(Label.NAME, "Quiz night"), (Label.HEADLINE, "brains wanted"), (Label.OFFER, "Free beer")]
    intent = read_brief(Brief(prompt="Quiz night, brains wanted, Friday 8pm"), embed, marks)
    assert intent.wording == Copy(eyebrow="Quiz night", headline="Brains Wanted", details="Friday 8pm")


@pytest.mark.parametrize(
    ("prompt", "quiet"),
    [
        ("Poster for a concert in memory of our drummer, 9 May", True),
        ("An evening for parents who have lost a baby", True),
        ("Keep away from the quarry edge", True),
        ("The clinic will be shut on Monday", True),
        ("Memorial Day picnic with games and ice cream", False),
        ("Baby clothes swap", False),
        ("Killer karaoke night", False),
    ],
)
def test_a_grave_subject_gets_a_quiet_design_without_icons(prompt, quiet):
    intent = read(prompt)
    assert intent.quiet is quiet
    assert not quiet or (intent.icons, set(intent.families)) == ((), {"swiss", "soft-organic", "editorial-arch"})


def test_a_negated_wish_is_obeyed():
    intent = read("Poster for a book fair. Not too dark, no red, and nothing playful")
    assert (intent.tone, intent.mood, printed(intent)) == (Tone.LIGHT, (), "Book Fair")
    assert [same_hue(color, "#ff0000") for color in intent.avoided_colors] == [True]


def test_a_colour_may_be_one_word_or_two():
    assert read("Chess club poster in dark blue").palette == read("Chess club poster in darkblue").palette != ()


def test_letters_keep_their_case_where_it_matters():
    assert "k.d. lang" in printed(read("Poster for a night with k.d. lang"))
    assert read("open late on fridays", keep_case=True).wording.headline.startswith("open late")
    assert read("büyük indirim").language == "tr"


@pytest.mark.parametrize(
    ("prompt", "format"),
    [
        ("A4 flyer for a gym", "a4"),
        ("A3 landscape poster for a gym", "a3-landscape"),
        ("210 x 297 mm flyer for a gym", "a4"),
        ("LinkedIn company banner for a gym", "linkedin-company-banner"),
        ("Facebook group cover for a gym", "facebook-group-cover"),
        ("Twitch banner for a gamer", "twitch-banner"),
    ],
)
def test_paper_sizes_and_platforms_are_named(prompt, format):
    assert read(prompt).canvas.format == format


@pytest.mark.parametrize(
    "retyped", [("\n", "\r\n"), ("\n", "\r"), ("Caf", "\ufeffCaf"), ("é", "e\u0301"), (" £", "\xa0£")]
)
def test_a_brief_reads_the_same_however_it_was_saved(retyped):
    prompt = "Café menu\n- tomato soup £6\n- lemon tart £5"
    assert printed(read(prompt.replace(*retyped))) == "Café Menu\nTomato soup £6\nLemon tart £5"
