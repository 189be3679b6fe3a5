"""Trains the network that reads chat messages, on the marked ones of messages.txt and the patterns of chat.txt.

Both are model-written and model-labelled.
"""

import re

from makeready.language.edits.requests import NETWORK, NEW_WORDS, Label
from training.examples import Marked, Mixer, parse, sections, written
from training.tagger import fit

MESSAGES = 144_000
_ALONE = re.compile(r"\[(?:brief|undo) ")


class Chatter(Mixer):
    """A `"` in a message stands for a whole quotation, as the network is shown one."""

    def __init__(self) -> None:
        super().__init__(written(), seed=0)
        self.grammar = self.grammar | {f"chat_{name}": lines for name, lines in sections("chat.txt").items()}
        self.messages = sections("messages.txt")[""]
        self.requests = [line.rstrip(".!?") for line in self.messages if "[" in line and not _ALONE.search(line)]

    def _phrase(self, name: str) -> str:
        if f"chat_{name}" in self.grammar:
            return self._filled(f"chat_{name}")
        return self._draw(name)[1] if name in self.pools[""] else self._expanded(name)

    def _said(self) -> str:
        if self._odds(0.3):
            return self._phrase("message")
        if self._odds(0.08):
            return self._phrase("joint").join(self.chance.sample(self.requests, 2))
        return self.chance.choice(self.messages).rstrip(".")

    def message(self) -> Marked:
        if self._odds(0.08):
            said = "".join(words for _, words in self.chance.choice(self.examples).marked)
            if any(f" {medium}" in f" {said[:60].lower()}" for medium in ("poster", "flyer", "banner", "ad ", "sign ")):
                return [("brief", said)]
        opening = self._phrase("hello") + " " if self._odds(0.08) else ""
        closing = self._phrase("thanks") if self._odds(0.06) else self.chance.choice(("", "", "", "", ".", "?", "!"))
        said = self._said()
        said = re.sub(" +", " ", opening + said + closing * (said[-1] not in "?!")).strip()
        marked = parse(said, unmarked="other")
        if self._odds(0.3):
            marked = [(label, self._renamed(words) if label in NEW_WORDS else words) for label, words in marked]
        if self._odds(0.15):
            marked = [(label, self._mistyped(words)) for label, words in marked]
        if self._odds(0.4):
            marked[0] = marked[0][0], marked[0][1][0].upper() + marked[0][1][1:]
        case = self.chance.choices((str, str.lower, str.upper), (84, 15, 1))[0]
        return [(label, case(words)) for label, words in marked]


def train() -> None:
    chatter = Chatter()
    examples = [chatter.message() for _ in range(MESSAGES)]
    fit(examples, {label.value: label is not Label.OTHER for label in Label}, NETWORK)
