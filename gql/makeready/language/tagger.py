"""Labels a text word by word, with one of the networks that `scripts/train-reader` trains: for briefs, or for chat.

The embedding model, slightly adapted, gives each word a vector. An LSTM reads those in both directions, with each
word's traits, and scores it for every label and for starting a new stretch.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from makeready.language.english import is_known, tag
from makeready.language.meaning import Embed, Vector
from makeready.language.vocabulary import expression, table

_WINDOW = 100
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}\n]")
_SHAPE = (r"^\p{Lu}", r"^\p{Lu}{2,}$", r"\d", r"^\d+$", r"\p{Sc}", "%", r"\w[.@]\p{L}{2}", r"[^\x00-\x7f]", r"^\W")
_MARKS = (r"\n", r"[.。]", r"[,،、，]", ":", r"[!?]", r"[-–—•*|;]", r"[\"'“”‘’«»]", r"[()]")
_TAGS = ("NNS", "NN", "VBG", "VBN", "VBZ", "VB", "JJ", "RB", "IN", "TO", "DT", "PRP$", "PRP", "CC", "MD", "W")
_LISTS = ("<medium>", "<platform>", "<mood>", "<denying>", "<colored_part>")
_SHAPES = [regex.compile(shape) for shape in (*_SHAPE, *(f"^{mark}$" for mark in _MARKS))]


class Scores(NamedTuple):
    """Probabilities, a row for each word."""

    labels: Vector
    starts: Vector


def _windows(tokens: list[str]) -> Iterator[list[str]]:
    """As many sentences at a time as the model can read."""
    while len(tokens) > _WINDOW:
        ends = [end for end in range(_WINDOW // 2, _WINDOW) if _SENTENCE_END.fullmatch(tokens[end - 1])]
        yield tokens[: (end := ends[-1] if ends else _WINDOW)]
        tokens = tokens[end:]
    yield tokens


def spoken(token: str) -> str:
    """As the model is shown it. It would take a line end for a space."""
    return "¶" if token == "\n" else token


@lru_cache(maxsize=4096)
def traits(token: str) -> list[bool]:
    """Its shape, its commonest part of speech, and the word lists that have it."""
    part = next((part for part in _TAGS if tag(token).startswith(part)), None) if token[0].isalpha() else None
    return [
        *(bool(shape.search(token)) for shape in _SHAPES),
        *(part == one for one in _TAGS),
        *(bool(expression(names).fullmatch(token)) for names in _LISTS),
        token.lower() in table("colors")["plain"],
        is_known(token.lower()),
    ]


@cache
def _weights(network: Path) -> dict[str, Vector]:
    with np.load(network) as stored:
        return {name: stored[name].astype(np.float32) for name in stored if not name.endswith((".down", ".up"))}


def _sigmoid(values: Vector) -> Vector:
    squashed: Vector = 0.5 + 0.5 * np.tanh(0.5 * values)
    return squashed


def _lstm(inputs: Vector, weights: dict[str, Vector]) -> Vector:
    """Each weight has the two directions side by side, so that they run together."""
    gates = np.stack([inputs, inputs[::-1]]) @ weights["input"] + weights["bias"]
    size = weights["recurrent"].shape[1]
    state = cell = np.zeros((2, 1, size), np.float32)
    states = []
    for position in range(len(inputs)):
        step = gates[:, position : position + 1] + state @ weights["recurrent"]
        opened = _sigmoid(step)
        cell = opened[..., size : 2 * size] * cell + opened[..., :size] * np.tanh(step[..., 2 * size : 3 * size])
        states.append(state := opened[..., 3 * size :] * np.tanh(cell))
    forwards, backwards = np.concatenate(states, axis=1)
    both: Vector = np.hstack([forwards, backwards[::-1]])
    return both


def score(network: Path, tokens: list[str], embed: Embed) -> Scores:
    weights = _weights(network)
    meanings = np.vstack([embed.words(list(map(spoken, window)), network) for window in _windows(tokens)])
    inputs = np.hstack([meanings, np.array(list(map(traits, tokens)), np.float32)])
    hidden = np.maximum(inputs @ weights["entry"] + weights["entry_bias"], 0)
    logits = np.hstack([hidden, _lstm(hidden, weights)]) @ weights["exit"] + weights["exit_bias"]
    odds = np.exp(logits[:, :-1] - logits[:, :-1].max(axis=1, keepdims=True))
    return Scores(odds / odds.sum(axis=1, keepdims=True), _sigmoid(logits[:, -1]))
