"""Fits the weights of `makeready.language.briefs.gravity`."""

from collections import Counter

import numpy as np

from makeready.language.briefs.gravity import WEIGHTS_FILE
from makeready.models.local import embed
from training.examples import INSTRUCTIONS, sections, written

LIGHT = ("everyday", "light")
PENALTY = 0.15
NEWTON_STEPS = 12
ODDS = -0.4
"""Added to the bias, since most briefs are not grave and the two kinds are weighted equally."""


def examples() -> dict[str, str]:
    """Each text with its kind."""
    found = {}
    for example in (one for one in written() if one.tone != "unjudged"):
        for labels in (("headline", "subhead"), None):
            said = [
                words for label, words in example.marked if (label in labels if labels else label not in INSTRUCTIONS)
            ]
            found[". ".join(said)] = example.tone
    for heading, lines in sections("gravity.txt").items():
        found |= {text: heading for line in lines for text in (line, line.split(". ")[0])}
    return {text: kind for text, kind in found.items() if text}


def train() -> None:
    known = examples()
    rows, grave = np.array([[*embed(text), 1] for text in known]), ~np.isin(list(known.values()), LIGHT)
    # A rare kind such as grief must not drown among the notices.
    counts = Counter(known.values())
    shares = np.array([counts[kind] ** -0.75 for kind in known.values()])
    shares *= len(known) / 2 / np.where(grave, shares[grave].sum(), shares[~grave].sum())
    weights = np.zeros(rows.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * shares * chances * (1 - chances)) @ rows + PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, rows.T @ (shares * (chances - grave)) + PENALTY * weights)
    weights[-1] += ODDS
    np.save(WEIGHTS_FILE, weights.astype(np.float32))
