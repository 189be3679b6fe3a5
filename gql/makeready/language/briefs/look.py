"""Chooses the palette, and ranks the style families."""

import random
from dataclasses import dataclass

import regex

from makeready.design.brief import Copy
from makeready.design.color import has_hue, same_hue
from makeready.design.style.families import FAMILIES
from makeready.language.briefs.imagery import Clue, Genre
from makeready.language.colors import ColorOrders, color_orders, hues_named
from makeready.language.meaning import Embed, Vector, stored_vector, stored_vectors
from makeready.language.negation import is_refused
from makeready.language.spans import Span, clauses
from makeready.language.vocabulary import expression, mentions, table

# Each is added to a cosine, where 0.1 is a clear lead.
_NEAR_TIE = 0.04
_OWN_TONE = 0.05
_HAS_OFFER = 0.2
_HAS_PRICE = 0.08
"""A bare price of three figures or more is less of a bargain to shout about."""
_SHOWS_BOTH = 1.0
"""For a family with a place for a second colour, when the brief names two. An order outranks the topic."""
_TOPIC_WEIGHT = 0.6
_FIELD_WEIGHT = 0.4
_MOOD_WEIGHT = 0.5
_QUIET_PALETTES = ("dusk", "navy", "steel")
_NEUTRAL_FIELD = "culture"
"""For a topic with no genre. The families that suit it lean on type and need no icon."""


@dataclass(frozen=True)
class Wishes:
    """What a brief asks of the look."""

    colors: ColorOrders
    mood: tuple[str, ...]
    sought: str
    shunned: str
    """These two are its own words, compared with the families by meaning."""
    playful: bool
    keep_case: bool


def read_wishes(request: str, look: str) -> Wishes:
    """`request` is the brief without its copy, and `look` is the part of that which tells of the look."""
    moods = expression("<mood>").finditer(request)
    mood = tuple(dict.fromkeys(found[0].lower() for found in moods if not is_refused(request, Span(*found.span()))))
    said = {True: list[str](), False: list[str]()}
    for clause in clauses(regex.sub(r"\bbut\b", ",", look)):
        words = clause.of(regex.sub(r"\bbut\b", ",", look))
        said[mentions(words, "refusing")].append(expression(r".*<refusing>(?: too| so)?").sub("", words).strip())
    sought, shunned = (", ".join(filter(None, said[refused])) for refused in (False, True))
    keep_case = expression(
        r"\blower[ -]?case|\b(?:as|how) (?:i )?(?:typed|written)|<denying> (?:\w+ ){0,2}cap(?:ital)?s\b"
    ).search(request)
    return Wishes(
        color_orders(request),
        mood[:4],
        sought or ", ".join(mood),
        shunned,
        mentions(sought, "playful"),
        bool(keep_case),
    )


def choose_palette(
    orders: ColorOrders, genre: Genre | None, headline: str, quiet: bool, chance: random.Random
) -> tuple[str, ...]:
    """Empty when neither the brief nor its topic suggests a colour, which leaves the family its own."""
    if orders.wanted:
        # Black, white and grey have no hue to theme a family with, so a real colour leads.
        return tuple(sorted(orders.wanted, key=lambda color: not has_hue(color)))

    def allowed(color: str) -> bool:
        return not any(same_hue(color, avoided) for avoided in orders.avoided)

    suited = [table("palettes")[name] for name in _QUIET_PALETTES] if quiet else genre.palettes if genre else ()
    choices = [palette for palette in suited if allowed(palette[0])]
    if shown := next(filter(allowed, hues_named(headline)), None):
        # "Blue Tulips" is no order to use blue, but it looks wrong in pink.
        for palettes in (choices, table("palettes").values()):
            if matching := [palette for palette in palettes if same_hue(palette[0], shown)]:
                choices = matching
                break
    if not choices and orders.avoided:
        choices = [palette for palette in table("palettes").values() if all(map(allowed, palette))]
    return tuple(filter(allowed, chance.choice(choices))) if choices else ()


def rank_families(
    clues: list[Clue], orders: ColorOrders, copy: Copy, chance: random.Random, embed: Embed
) -> tuple[str, ...]:
    """Best first. Each clue votes, by its weight, for the family with the nearest `suits` phrase."""
    has_number = bool(regex.search(r"\d", copy.offer or ""))
    loudness = _HAS_PRICE if regex.fullmatch(r"\p{Sc}[\d.,]{3,}", copy.offer or "") else _HAS_OFFER
    hues = [color for color in orders.wanted if has_hue(color)]
    two_hues = any(not same_hue(hues[0], other) for other in hues[1:])
    scores = {}
    for key, family in FAMILIES.items():
        if family.needs_offer and not has_number:
            continue
        suits = stored_vectors(family.suits, embed)
        score = sum(clue.weight * float((suits @ clue.vector).max()) for clue in clues)
        score += chance.uniform(0, _NEAR_TIE) + loudness * family.needs_offer
        score += _OWN_TONE * (orders.tone is family.tones[0])
        score += _SHOWS_BOTH * (two_hues and family.scheme(orders.tone).accent_hue is not None)
        scores[key] = score
    return tuple(sorted(scores, key=lambda key: -scores[key]))


def quiet_families(meaning: Vector, embed: Embed) -> tuple[str, ...]:
    """Best first."""
    quiet = {key: family.quiet_suits for key, family in FAMILIES.items() if family.quiet_suits}
    return tuple(sorted(quiet, key=lambda key: -float((stored_vectors(quiet[key], embed) @ meaning).max())))


def style_clues(topic: Vector, genre: Genre | None, wishes: Wishes, chance: random.Random, embed: Embed) -> list[Clue]:
    """A topic such as "yoga" is near no family's phrases, but its field, wellbeing, is."""
    field = chance.choice(genre.fields) if genre else _NEUTRAL_FIELD
    clues = [Clue(topic, _TOPIC_WEIGHT), Clue(stored_vector(field, embed), _FIELD_WEIGHT)]
    wished = ((wishes.sought, _MOOD_WEIGHT), (wishes.shunned, -_MOOD_WEIGHT))
    return [*clues, *(Clue(stored_vector(words, embed), weight) for words, weight in wished if words)]
