"""Judges by their meaning whether words tell of grief, illness, danger or an official notice."""

from functools import cache

import numpy as np

from makeready.language.meaning import Vector
from makeready.language.vocabulary import DATA

WEIGHTS_FILE = DATA / "gravity.npy"
"""A logistic regression on a text's vector, its bias last. `scripts/train-reader` fits it."""
_SURE_ALONE = 2.0
"""The log of the odds at which one line makes the whole design quiet, however cheerful the rest."""


@cache
def _weights() -> Vector:
    weights: Vector = np.load(WEIGHTS_FILE)
    return weights


def is_grave(topic: Vector, whole: Vector) -> bool:
    """The topic has a say of its own, since the dates and prices of the whole copy blur its meaning."""
    odds = [float(meaning @ _weights()[:-1] + _weights()[-1]) for meaning in (topic, whole)]
    return sum(odds) > 0 or max(odds) > _SURE_ALONE
