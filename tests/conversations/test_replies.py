"""Replies, chat edits and long-term memory, with no language model and then with one."""

import json
import re

import pytest
from coloraide import Color

from tests.access.calls import mutate
from tests.conversations.chat import FOLLOW, MESSAGE, SEND, add, begin, design, follow, found, say
from tests.support.clients import GraphQLFailure
from tests.support.generations import generate, result
from tests.support.openai_server import refusal, running_openai

PUBLISH = "mutation($d: [DocumentInput!]!) { documentsPublish(input: {documents: $d}) { __typename } }"
GUIDE = {"externalId": "guide", "title": "Guide", "text": "# Logo\n\nKeep 24 px of clear space round the logo."}
REMEMBERED = "query($id: ID!) { generation(id: $id) { intent { remembered { id } } } }"
CHATTER = ("Which red wine goes with fish?", "The blue team won", "Send me the invoice", "Done", "See you on Monday")
TEXTS = ("HEADLINE", "SUBHEAD", "CTA")
LOOK = """query($id: ID!) { generation(id: $id) {
  graph { family canvas { width } copy { headline subhead cta } palette { ground ink button art }
    elements { part align } }
  best { boxes { part size color } } } }"""


async def red_unless_told(user):
    """A design in a new conversation, whose persona leans to red."""
    leanings = {"families": ["swiss"], "colors": ["red"]}
    made = await mutate(user, "personaCreate", "persona { id }", name="Loud", leanings=leanings)
    return await design(user, await begin(user, personaId=made["persona"]["id"]), "Make a 300x250 ad for a forum")


def has_red(svg):
    colors = [Color(code).convert("oklch") for code in set(re.findall(r'(?:fill|stroke|color)="(#[0-9a-f]{6})"', svg))]
    return any(color["chroma"] > 0.12 and 12 < color["hue"] < 36 for color in colors)


@pytest.mark.parametrize(
    "words",
    [
        "we never use red",
        "Red is off limits for our brand.",
        "Please keep anything crimson out of our designs",
        "Our founder can't stand red",
        "no red, ever",
    ],
)
async def test_a_buried_preference_shapes_a_new_conversation_until_it_is_deleted(server, user, words):
    old = await begin(user)
    (said,) = await add(user, old, {"content": words, "createdAt": "2026-01-05T10:00:00Z"})
    await add(user, old, *({"role": "ASSISTANT" if n % 2 else "USER", "content": CHATTER[n % 5]} for n in range(500)))
    shaped = await red_unless_told(user)
    assert not has_red(shaped["svg"])
    assert (await user(REMEMBERED, id=shaped["id"]))["intent"]["remembered"] == [{"id": said}]

    await mutate(user, "messageDelete", id=said)
    assert has_red((await red_unless_told(user))["svg"])
    assert (await user(REMEMBERED, id=shaped["id"]))["intent"]["remembered"] == []


async def test_a_later_word_and_todays_brief_outrank_a_ban(user):
    conversation = await begin(user)
    assert "avoid" in (await say(user, conversation, "We never use red"))["content"]
    assert has_red((await generate(user, "A red 300x250 ad for a chess club"))["svg"])
    await add(user, conversation, "Never mind, red is fine")
    assert has_red((await red_unless_told(user))["svg"])


async def look(user, generation):
    found = await user(LOOK, id=generation["id"])
    graph, sizes = found["graph"], {box["part"]: box["size"] for box in found["best"]["boxes"]}
    inks = {box["part"]: box["color"] for box in found["best"]["boxes"]}
    (align,) = [element["align"] for element in graph["elements"] if element["part"] == "HEADLINE"]
    seen = {"family": graph["family"], "width": graph["canvas"]["width"], "align": align}
    seen |= {f"{part.lower()} size": sizes.get(part) for part in TEXTS}
    seen |= {f"{part.lower()} ink": inks.get(part) for part in TEXTS}
    return seen | graph["copy"] | graph["palette"]


async def test_each_chat_edit_changes_only_what_it_asks(user):
    copy = {"headline": "Open Day", "subhead": "Meet the team", "cta": "Join us"}
    base = await generate(user, "Open day at a bank", width=728, height=400, family="orbit", copy=copy)
    before, conversation = await look(user, base), await begin(user)
    inks, sizes = ({f"{part.lower()} {name}" for part in TEXTS} for name in ("ink", "size"))
    palette = {"ground", "ink", "button", "art"} | inks
    # What must and what may follow from that.
    for words, asked, forced in [
        ("make the headline bigger", {"headline size"}, set()),
        ("Could you make the button a bit smaller?", {"cta size"}, set()),
        ("darker", {"ground"}, palette),
        ('change the headline to "Big, red and bigger"', {"headline"}, sizes),
        ("the button should say Book now, or call", {"cta"}, set()),
        ("remove the subhead", {"subhead"}, sizes | {"subhead ink"}),
        ("make the subhead purple", {"subhead ink"}, set()),
        ("a black button, please", {"button"}, set()),
        ("make the background cream", {"ground"}, set()),
        ("centre it", {"align"}, sizes),
        ("try the Swiss style", {"family"}, palette | sizes),
        ("now as a story", {"width"}, sizes),
    ]:
        edited = await design(user, conversation, words, generationId=base["id"])
        after = await look(user, edited)
        changed = {
            name
            for name in before
            if after[name] != (pytest.approx(before[name], rel=0.03) if name in sizes else before[name])
        }
        assert after["cta"] in ("Join us", "Book now, or call")
        assert asked <= changed <= asked | forced, words
        assert (edited["status"], edited["parent"]["id"]) == ("COMPLETED", base["id"]), words


async def test_one_message_may_state_a_preference_edit_and_resize_and_is_told_what_was_left(user):
    conversation = await begin(user)
    first = await design(user, conversation, "Make a 300x250 ad for a coffee shop, we never use red")
    reply = await say(user, conversation, 'We never use pink. Now 400x400, call it "Brew", and make it pop')
    assert re.fullmatch(
        r"Noted.*avoid.*\. Revising.*“Brew”\. Composing.*400×400\. I could not act on “make it pop”\.", reply["content"]
    )
    seen = await look(user, await result(user, reply["generation"]["id"]))
    assert (seen["width"], seen["headline"]) == (400, "Brew")
    assert (await design(user, conversation, "undo that"))["id"] == first["id"]
    assert "no earlier version" in (await say(user, conversation, "undo"))["content"]
    unsure = await say(user, conversation, "make the subhead blue")
    assert (unsure["content"], unsure["generation"]) == ("I changed nothing. This design has no subhead.", None)


async def test_a_reply_tells_what_was_left_out_and_what_could_not_be_done(user):
    conversation = await begin(user)
    reply = await say(user, conversation, "Make a 300x250 ad for a dog show. Add a picture of a poodle")
    assert re.fullmatch(r"Starting a new design\..* Left out: “.*poodle”\. Pictures are not drawn .*", reply["content"])
    await say(user, conversation, "lock the headline")
    again = (await say(user, conversation, "lock the headline"))["content"]
    assert again == "Revising the design: the headline locked. Not done: “Lock the headline”. It is already so."


async def test_a_colour_can_be_taken_out_of_a_design_and_asked_for_again(user):
    red = await generate(user, "A red 300x250 ad for a chess club", family="swiss")
    conversation = await begin(user)
    assert not has_red((await design(user, conversation, "less red", generationId=red["id"]))["svg"])
    assert has_red((await design(user, conversation, "make it red"))["svg"])


async def test_a_deleted_message_takes_the_reply_that_repeats_it(user):
    conversation = await begin(user)
    sent = await user(SEND, input={"conversationId": conversation, "content": "We never use red"})
    await follow(user, sent["reply"]["id"])
    asked, answered = await add(user, conversation, "Imported", {"role": "ASSISTANT", "content": "Also imported"})
    for message_id in (sent["message"]["id"], asked):
        await mutate(user, "messageDelete", id=message_id)
    assert await user(MESSAGE, id=sent["reply"]["id"]) is None
    assert await user(MESSAGE, id=answered)


async def test_messages_sent_at_once_build_on_each_other_with_the_personas_leanings(user):
    leanings = {"families": ["swiss"], "tone": "LIGHT"}
    made = await mutate(user, "personaCreate", "persona { id }", name="Plain", leanings=leanings)
    conversation = await begin(user, personaId=made["persona"]["id"])
    for content in ("Make a 300x250 ad for a bakery", 'the headline should read "Rye"', "darker"):
        sent = await user(SEND, input={"conversationId": conversation, "content": content})
    await follow(user, sent["reply"]["id"])
    last = await result(user, (await user(MESSAGE, id=sent["reply"]["id"]))["generation"]["id"])
    assert (last["graph"]["family"], last["graph"]["copy"]["headline"]) == ("swiss", "Rye")
    assert Color(last["graph"]["palette"]["ground"]).luminance() < 0.2


async def test_without_a_model_it_quotes_documents_and_is_honest_about_the_rest(user):
    await user(PUBLISH, d=[GUIDE])
    conversation = await begin(user)
    answer = await say(user, conversation, "How much clear space does the logo need?")
    assert answer["content"].startswith("[1] “Keep 24 px of clear space")
    assert "24 px" in answer["citations"][0]["text"]
    assert "I need a language model" in (await say(user, conversation, "Write me a sonnet"))["content"]
    assert "no design in this conversation" in (await say(user, conversation, "darker"))["content"]
    assert "from 50 to 4096" in (await say(user, conversation, "Make a 9000x9000 poster for a fair"))["content"]


async def test_a_clause_is_found_by_number_statement_or_question_and_cited_with_its_version(user):
    text = "# 1 Logo\n## 1.1 Size\nIt is at least 90 px wide.\n# 2 Type\n## 2.1 Captions\nSet captions in Lora italic."
    await user(PUBLISH, d=[GUIDE | {"text": text.replace("90", "70")}])
    await user(PUBLISH, d=[GUIDE | {"text": text}])
    conversation = await begin(user)
    for words in ("1.1", "What does clause 1.1 say?", "logo size in px", "How wide must the logo be?"):
        first = (await say(user, conversation, words))["content"].split("\n")[0]
        assert first == "[1] “It is at least 90 px wide.” — Guide, version 2, clause 1.1 (1 Logo > 1.1 Size)", words
    unanswered = await say(user, conversation, "When does the canteen open?")
    assert unanswered["content"].startswith("I found nothing") and unanswered["citations"] == []


async def test_a_branded_design_is_answered_from_its_own_guideline_first(user):
    ours = {"externalId": "ours", "title": "Ours", "text": "# Mark\n\nLeave at least 16px around the logo."}
    await user(PUBLISH, d=[GUIDE, ours])
    document = (await user('{ documentSearch(input: {query: "16px", mode: KEYWORD}) { nodes { id } } }'))["nodes"][0]
    kit = (await mutate(user, "brandKitCreate", "brandKit { id }", name="Ours"))["brandKit"]["id"]
    await mutate(user, "brandRuleCreate", brandKitId=kit, kind="LOGO_CLEAR_SPACE", amount=16, passageId=document["id"])
    question = "How much clear space does the logo need?"
    assert "24 px" in (await say(user, await begin(user), question))["citations"][0]["text"]
    branded = await generate(user, "A 300x250 ad for a forum", brandKitId=kit)
    assert "16px" in (await say(user, await begin(user), question, generationId=branded["id"]))["citations"][0]["text"]


async def test_sharing_a_conversation_does_not_share_a_restricted_document(server, user):
    owner_role = (await server.sql("SELECT id FROM makeready.roles WHERE name = 'owner'"))[0]["id"]
    await user(PUBLISH, d=[GUIDE | {"roleIds": [owner_role]}])
    conversation, viewer = await begin(user), await server.member(user.workspace_id, "viewer")
    answer = await say(user, conversation, "How much clear space does the logo need?")
    await mutate(user, "conversationUpdate", id=conversation, shared=True)
    assert "24 px" in answer["content"]
    assert await viewer(MESSAGE, id=answer["id"]) is None
    assert await found(viewer, "24 px", mode="KEYWORD", id=conversation) == []
    assert len(await server.sql_as(viewer, "SELECT FROM makeready.messages")) == 1
    with pytest.raises(GraphQLFailure, match="no reply"):
        await anext(viewer.subscribe(FOLLOW, id=answer["id"]))


async def test_a_reply_is_not_counted_once_what_it_quotes_is_restricted(server, user):
    await user(PUBLISH, d=[GUIDE])
    conversation, viewer = await begin(user), await server.member(user.workspace_id, "viewer")
    await say(user, conversation, "How much clear space does the logo need?")
    await mutate(user, "conversationUpdate", id=conversation, shared=True)
    count = 'query($id: ID) { messageSearch(input: {query: "24", mode: KEYWORD}, conversationId: $id) { totalCount } }'
    assert await viewer(count, id=conversation) == {"totalCount": 1}
    owner_role = (await server.sql("SELECT id FROM makeready.roles WHERE name = 'owner'"))[0]["id"]
    await user(PUBLISH, d=[GUIDE | {"roleIds": [owner_role]}])
    assert await viewer(count, id=conversation) == {"totalCount": 0}
    assert await user(count, id=conversation) == {"totalCount": 1}


async def test_a_model_streams_a_cited_answer_starts_designs_and_may_fail(start_server):
    decision = dict.fromkeys(
        ["format", "headline", "subhead", "cta", "theme_color", "tone", "family", "alignment", "headline_scale"]
    )

    async def answer(body):
        if "broken" in json.loads(body["messages"][-1]["content"]).get("message", "broken"):
            return refusal(400, "No.")
        return (
            "Leave 24 px 🎉 [1]."
            if body.get("stream")
            else decision | {"action": "design", "brief": "A 300x250 ad for tea"}
        )

    async with running_openai() as openai:
        openai.chat_answer = answer
        user = await (await start_server(chat_model="a-model", chat_base_url=openai.url)).user()
        await user(PUBLISH, d=[GUIDE])
        conversation = await begin(user)
        reply = await say(user, conversation, "How much clear space does the logo need?")
        shown = json.loads(openai.chat_requests[-1]["messages"][-1]["content"])
        assert (shown["persona"]["name"], "24 px" in shown["passages"]["1"]) == ("Art director", True)
        events = await follow(user, reply["id"])
        assert "".join(event.get("text", "") for event in events) == reply["content"] == "Leave 24 px 🎉 [1]."
        assert await follow(user, reply["id"], after=1) == events[1:]

        assert (await design(user, conversation, "Our tea is not selling well"))["status"] == "COMPLETED"
        (deciding,) = [body for body in openai.chat_requests if "You route" in body["messages"][0]["content"]]
        assert "24 px" not in deciding["messages"][-1]["content"]

        fallback = await say(user, conversation, "Is the clear space round the logo broken?")
        assert "The language model failed" in fallback["content"]
        assert "Keep 24 px" in fallback["content"]
