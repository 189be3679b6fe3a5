"""From a brief to an intent."""

import random
from collections.abc import Sequence

from makeready.design.brief import Brief, Colors, Intent
from makeready.design.formats import named_canvas
from makeready.design.typeset import plain
from makeready.language.briefs.canvas import (
    DEFAULT_FORMAT,
    implied_canvas,
    mentioned_canvas,
    stated_canvas,
    without_canvas,
)
from makeready.language.briefs.gravity import is_grave
from makeready.language.briefs.imagery import choose_icons, closest_genre, topic_clues
from makeready.language.briefs.look import choose_palette, quiet_families, rank_families, read_wishes, style_clues
from makeready.language.briefs.omissions import omissions
from makeready.language.briefs.stretches import Label, Mark, Stretch, read_stretches
from makeready.language.briefs.wording import write_copy
from makeready.language.english import is_known, language_of, repeats, tag, words_of
from makeready.language.limits import checked_brief
from makeready.language.meaning import Embed
from makeready.language.vocabulary import either, expression, table

_TOPIC_WORDS = 16
_SHORT_REQUEST = 8


def _said(text: str, stretches: Sequence[Stretch], *labels: Label) -> list[str]:
    return [stretch.span.of(text) for label in labels for stretch in stretches if stretch.label is label]


def _occasion(text: str, stretches: Sequence[Stretch]) -> list[str]:
    """What a short opening request says that the design is for, as "a wedding invitation" does."""
    opening = next((one for one in stretches if one.label is not Label.LOOK), None)
    said = words_of(without_canvas(opening.span.of(text))) if opening and opening.label is Label.REQUEST else ()
    nouns = [
        word
        for word in said
        if is_known(word.lower()) and tag(word).startswith("NN") and not expression("<filler>|<make>").match(word)
    ]
    return [" ".join(nouns)] if nouns and len(said) <= _SHORT_REQUEST and "for" in said else []


def _topic(phrases: Sequence[str]) -> str:
    told = [phrase for place, phrase in enumerate(phrases) if not repeats(phrase, " ".join(phrases[:place]))]
    return " ".join(", ".join(told[:3] or phrases[:1]).split()[:_TOPIC_WORDS])[:200]


def _in_english(prompt: str) -> str:
    """What little of a foreign brief the embedding model can read."""
    return ", ".join(word for word, stems in table("glossary").items() if expression(either(stems)).search(prompt))


def _instructions(text: str, stretches: Sequence[Stretch], *labels: Label) -> str:
    """The brief with only the stretches of these labels, and the punctuation, left in it."""
    for stretch in reversed(stretches):
        if stretch.label not in labels:
            text = f"{text[: stretch.span.start]};{text[stretch.span.end :]}"
    return text


def read_brief(brief: Brief, embed: Embed, marks: Sequence[Mark] = ()) -> Intent:
    """The same brief always gives the same intent. Raises InvalidError as `checked_brief` does.

    A language model's `marks` outrank the tagger wherever their words are really the brief's.
    """
    brief = checked_brief(brief)
    text = plain(brief.prompt)
    language = language_of(text)
    stretches = read_stretches(text, embed, language, marks)
    request = _instructions(text, stretches, Label.REQUEST, Label.LOOK)
    wishes = read_wishes(request, _instructions(text, stretches, Label.LOOK))
    brief = brief.but(keep_case=brief.keep_case or wishes.keep_case)
    wording = write_copy(text, stretches, brief, language)
    copy, headline = wording.copy, wording.copy.headline or ""

    printed = ". ".join([*copy.by_role().values(), *(item.title for item in wording.items)])
    language = language_of(printed) or language
    # A name in lower case is a kind of business, which says more of the subject than a slogan does.
    kinds = filter(str.islower, _said(text, stretches, Label.NAME))
    about = _said(text, stretches, Label.ABOUT) or _occasion(text, stretches)
    subjects = [*about, *kinds, *_said(text, stretches, Label.HEADLINE)]
    topic = _topic([*subjects, headline, *_said(text, stretches, Label.SUBHEAD, Label.NAME)[: len(subjects) < 2]])
    is_english = language_of(topic) == "en"
    clues = topic_clues(topic if is_english else _in_english(text) or topic * topic.isascii(), embed)
    whole = embed(". ".join([printed, *about]))
    meaning = clues[0].vector if is_english else whole
    quiet = not wishes.playful and is_grave(meaning, whole)
    genre = closest_genre(clues, embed)
    if not genre and is_english and (more := _said(text, stretches, Label.PICTURE, Label.ITEM, Label.OFFER)):
        clues = topic_clues(", ".join([topic, *more[:3]]), embed)
        genre = closest_genre(clues, embed)

    chance = random.Random(f"{brief.seed} {topic}")
    orders = wishes.colors
    ranking = rank_families(style_clues(clues[0].vector, genre, wishes, chance, embed), orders, copy, chance, embed)
    ranking = quiet_families(meaning, embed) if quiet else ranking
    canvas = stated_canvas(brief, request) or implied_canvas(request, headline)
    return Intent(
        prompt=text,
        canvas=canvas or named_canvas(DEFAULT_FORMAT),
        is_sized=bool(stated_canvas(brief, request) or mentioned_canvas(request)),
        wording=copy,
        items=wording.items,
        omissions=tuple(dict.fromkeys(omissions(text, stretches, wording))),
        given=wording.given,
        keep_case=brief.keep_case,
        language=language,
        quiet=quiet,
        topic=topic,
        mood=wishes.mood,
        tone=orders.tone,
        colors=Colors(**{use: value or getattr(orders.exact, use) for use, value in brief.colors}),
        palette=choose_palette(orders, genre, headline, quiet, chance),
        is_colored=bool(orders.wanted),
        avoided_colors=orders.avoided,
        families=(brief.family,) if brief.family else ranking,
        icons=() if quiet else choose_icons(clues, genre, embed),
        seed=brief.seed,
    )
