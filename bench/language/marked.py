"""Briefs whose copy is marked, and how a design is scored against the marks."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_MARK = re.compile(r"\[\w+ ([^\]]+)\]")
JOINING = frozenset("a an the and at on in of for from to with by is are".split())  # noqa: SIM905
"""Unmarked words that may be printed, as the "at" between a date and a place is."""


@dataclass(frozen=True)
class Marked:
    line: str

    @property
    def prompt(self) -> str:
        return _MARK.sub(r"\1", self.line).replace("\\n", "\n")

    @property
    def facts(self) -> list[str]:
        return _MARK.findall(self.line)

    @property
    def is_set_aside(self) -> bool:
        """A third of the briefs are only ever scored: nothing prints them, and nothing is tuned on them."""
        return int(hashlib.sha256(self.line.encode()).hexdigest(), 16) % 3 == 0


@dataclass(frozen=True)
class Score:
    broken: list[str]
    """Facts whose words are not all in one text or one item, in their order and side by side."""
    unlisted: list[str]
    """Facts with a word that is neither drawn nor among the omissions."""
    instructions: list[str]

    @property
    def is_right(self) -> bool:
        return not (self.broken or self.instructions)


def read_marked(file: Path) -> list[Marked]:
    return [Marked(line) for line in file.read_text("utf-8").splitlines() if line.strip()]


def _words(text: str) -> list[str]:
    """Without articles. "Not to" counts as "not", since "ask people not to smoke" is printed as "Do not smoke"."""
    return re.findall(r"\w+|[$£€%]", re.sub(r"\b(?:the|an?|(?<=not )to)\b", "", text.casefold()))


def score(brief: Marked, drawn: Sequence[str], omitted: Sequence[str]) -> Score:
    texts = [f" {' '.join(_words(text))} " for text in drawn]
    shown, listed, copy = (set(_words(" ".join(group))) for group in (drawn, omitted, brief.facts))
    return Score(
        [fact for fact in brief.facts if not any(f" {' '.join(_words(fact))} " in text for text in texts)],
        [fact for fact in brief.facts if set(_words(fact)) - shown - listed - JOINING],
        sorted((shown & set(_words(brief.prompt))) - copy - JOINING),
    )
