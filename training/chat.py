"""Trains the network that reads chat messages, on the model-written patterns of chat.txt."""

import re

from makeready.language.edits.requests import NETWORK, Label
from training.examples import Marked, Mixer, parse, sections, written
from training.tagger import fit

MESSAGES = 48_000


class Chatter(Mixer):
    """A `"` in a pattern stands for a whole quotation, as the network is shown one."""

    def __init__(self) -> None:
        super().__init__(written(), seed=0)
        self.grammar = self.grammar | {f"chat_{name}": lines for name, lines in sections("chat.txt").items()}

    def _phrase(self, name: str) -> str:
        if f"chat_{name}" in self.grammar:
            return self._filled(f"chat_{name}")
        return self._draw(name)[1] if name in self.pools[""] else self._expanded(name)

    def message(self) -> Marked:
        if self._odds(0.05):
            said = "".join(words for _, words in self.chance.choice(self.examples).marked)
            if any(f" {medium}" in f" {said[:60].lower()}" for medium in ("poster", "flyer", "banner", "ad ", "sign ")):
                return [("brief", said)]
        opening = self._phrase("hello") + " " if self._odds(0.1) else ""
        closing = self._phrase("thanks") if self._odds(0.08) else self.chance.choice(("", "", "", "", ".", "?", "!"))
        marked = parse(re.sub(" +", " ", opening + self._phrase("message") + closing).strip(), unmarked="other")
        if self._odds(0.5):
            marked[0] = marked[0][0], marked[0][1][0].upper() + marked[0][1][1:]
        case = self.chance.choices((str, str.lower, str.upper), (84, 15, 1))[0]
        return [(label, case(words)) for label, words in marked]


def train() -> None:
    chatter = Chatter()
    examples = [chatter.message() for _ in range(MESSAGES)]
    fit(examples, {label.value: label is not Label.OTHER for label in Label}, NETWORK)
