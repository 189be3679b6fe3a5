"""Trains the network that reads briefs."""

from makeready.language.briefs.stretches import NETWORK, Label
from training.examples import Mixer, written
from training.tagger import fit

BRIEFS = 144_000


def train() -> None:
    mixer = Mixer(written(), seed=0)
    fit([mixer.brief() for _ in range(BRIEFS)], {label.value: label.is_copy for label in Label}, NETWORK)
