"""Chooses a genre and icons by meaning."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from makeready.design.style.icons import icon_names, icon_tags
from makeready.language.english import tag, words_of
from makeready.language.meaning import Embed, Vector, stored_vector, stored_vectors
from makeready.language.vocabulary import either, expression, listed, table

MAX_ICONS = 8
# Cosines under all-MiniLM-L6-v2.
_CLOSE_GENRE = 0.42
_SURE_HERO = 0.62
_BROAD_HANDICAP = 0.13
_BEATS_EMBLEM = 0.8
_RELATED_ICON = 0.55
_GENRE_BONUS = 0.12
_MAX_KEYWORDS = 5
_KEYWORD_WEIGHTS = (0.9, 0.75)
"""For a noun of the first phrase, and of a later one."""


@dataclass(frozen=True)
class Genre:
    cues: tuple[str, ...]
    fields: tuple[str, ...]
    icons: tuple[str, ...]
    """Its emblem first."""
    palettes: tuple[tuple[str, ...], ...]
    broad: bool


@dataclass(frozen=True)
class Clue:
    """The meaning of some of the brief's words, and how much they count."""

    vector: Vector
    weight: float


@cache
def genres() -> tuple[Genre, ...]:
    palettes = table("palettes")
    return tuple(
        Genre(
            listed(entry["cues"]),
            listed(entry["fields"]),
            tuple(entry["icons"].split()),
            tuple(tuple(palettes[name]) for name in entry["palettes"].split()),
            entry.get("broad", False),
        )
        for entry in table("genres").values()
    )


@cache
def pictorial_icons() -> tuple[str, ...]:
    """Every icon that shows a thing, rather than a control of some interface."""
    interface = expression(either(table("words")["interface_icon"]))
    own = {name for genre in genres() for name in genre.icons}
    return tuple(name for name in icon_names() if name in own or not interface.search(name))


@cache
def icon_phrases() -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Each pictorial icon's name in words, and its name with its tags."""
    names = tuple(name.replace("-", " ").rstrip(" 0123456789") for name in pictorial_icons())
    tags = (", ".join(icon_tags(name)[:10]) for name in pictorial_icons())
    return names, tuple(f"{name}: {tagged}" for name, tagged in zip(names, tags, strict=True))


def topic_clues(topic: str, embed: Embed) -> list[Clue]:
    """The whole topic, then its nouns one by one: a phrase's vector blurs the one thing that could be drawn."""
    topic = expression(r"(?<=\w \w+)(?:,| for) (?:\w+ )?<audience>").sub("", topic)
    weights: dict[str, float] = {}
    for position, phrase in enumerate(topic.lower().split(", ")):
        for word in words_of(phrase):
            if (
                word.isascii()
                and tag(word).startswith(("NN", "VB"))
                and not expression("<undrawable>|<predicating>").fullmatch(word)
            ):
                weights.setdefault(word, _KEYWORD_WEIGHTS[position > 0])
    keywords = [word for word in weights if word != topic.lower()][:_MAX_KEYWORDS]
    # The model gives even no words a meaning, and it is close to "baby".
    whole = embed(topic) * bool(topic)
    return [Clue(whole, 1), *(Clue(stored_vector(word, embed), weights[word]) for word in keywords)]


def _similarity(phrases: tuple[str, ...], clues: list[Clue], embed: Embed) -> Vector:
    """A row for each phrase and a column for each clue."""
    similarity: Vector = stored_vectors(phrases, embed) @ np.array([clue.vector * clue.weight for clue in clues]).T
    return similarity


def closest_genre(clues: list[Clue], embed: Embed) -> Genre | None:
    """The first clue is the whole topic; it has half the say, so that one word with two senses cannot mislead."""
    similarity = _similarity(tuple(cue for genre in genres() for cue in genre.cues), clues, embed)
    starts = np.cumsum([0, *(len(genre.cues) for genre in genres()[:-1])])
    by_genre = np.maximum.reduceat(similarity, starts)
    scores = (by_genre[:, 0] + by_genre.max(axis=1)) / 2
    handicaps = np.array([_BROAD_HANDICAP * genre.broad for genre in genres()])
    best = int(np.where(scores >= _CLOSE_GENRE, scores - handicaps, -1).argmax())
    return genres()[best] if scores[best] >= _CLOSE_GENRE else None


def choose_icons(clues: list[Clue], genre: Genre | None, embed: Embed) -> tuple[str, ...]:
    names, descriptions = icon_phrases()
    by_name, by_tags = _similarity(names, clues, embed), _similarity(descriptions, clues, embed)
    # An icon must answer to some of the words and fit the topic as a whole: "apple" is not always a fruit.
    scores = 0.7 * np.maximum(by_name, by_tags).max(axis=1) + 0.45 * by_tags[:, 0]
    own = genre.icons if genre else ()
    scores[[pictorial_icons().index(name) for name in own]] += _GENRE_BONUS
    score = {pictorial_icons()[place]: scores[place] for place in np.argsort(-scores, kind="stable")[: 3 * MAX_ICONS]}
    ranked = list(score)
    hero = [ranked[0]] if score[ranked[0]] >= (_BEATS_EMBLEM if genre else _SURE_HERO) else []
    if not hero and not genre:
        return ()
    related = [name for name in ranked if score[name] >= _RELATED_ICON + (0.2 if genre else 0)]
    # "book" and "book-open" are one picture, and the genre's is the one chosen by eye.
    kinds = {name.split("-")[0]: name for name in reversed(own)}
    hero = [name if name in own else kinds.get(name, name) for name in hero]
    chosen: dict[str, None] = {}
    for name in (*hero, *own[:1], *related[:3], *own, *related):
        if name.split("-")[0] not in {other.split("-")[0] for other in chosen}:
            chosen[name] = None
    return tuple(chosen)[:MAX_ICONS]
