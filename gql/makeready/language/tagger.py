"""Labels a text word by word, with one of the networks that `scripts/train-reader` trains: for briefs, or for chat.

The embedding model, slightly adapted, gives each word a vector. Two small layers score that for every label, and for
starting a new stretch.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from makeready.language.meaning import Embed, Vector

_WINDOW = 100
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}\n]")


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


@cache
def _head(network: Path) -> list[Vector]:
    with np.load(network) as stored:
        return [stored[name].astype(np.float32) for name in ("entry", "entry_bias", "exit", "exit_bias")]


def score(network: Path, tokens: list[str], embed: Embed) -> Scores:
    entry, entry_bias, exit_, exit_bias = _head(network)
    meanings = np.vstack([embed.words(list(map(spoken, window)), network) for window in _windows(tokens)])
    logits = np.maximum(meanings @ entry + entry_bias, 0) @ exit_ + exit_bias
    odds = np.exp(logits[:, :-1] - logits[:, :-1].max(axis=1, keepdims=True))
    return Scores(odds / odds.sum(axis=1, keepdims=True), (1 + np.tanh(logits[:, -1] / 2)) / np.float32(2))
