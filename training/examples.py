"""The marked briefs, and many more made by recombining their parts.

briefs.txt has whole briefs, pieces.txt has phrases by label, and grammar.txt has patterns for more phrases.
All are model-written and model-labelled.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from makeready.language.english import lexicon, tag
from makeready.models.local import word_pieces

HERE = Path(__file__).parent
INSTRUCTIONS = ("request", "look", "about", "picture")
FACTS = ("subhead", "details", "details", "details", "offer", "offer", "cta", "legal", "name")
RUNNING_ON = (("headline", "details"), ("headline", "offer"), ("headline", "subhead"), ("offer", "legal"))
"""Neighbours that people often write with no mark between them."""

Marked = list[tuple[str, str]]
"""A brief as (label, words), in order."""


@dataclass(frozen=True)
class Example:
    marked: Marked
    tone: str
    """"everyday", a kind of grave subject, or "unjudged"."""
    voice: str
    """"described" tells of a design in full sentences, "abroad" is not in English, and "" is any other."""


def parse(line: str, unmarked: str = "request") -> Marked:
    """`[label words]` marks a stretch, and `\\n` is a line end."""
    found = re.findall(r"\[(\w+) ([^\]]+)\]|([^\[]+)", line.replace("\\n", "\n"))
    return [(label or unmarked, words or plain) for label, words, plain in found]


def sections(name: str) -> dict[str, list[str]]:
    """The lines of a file under each `# heading`. One that opens with `×3` counts three times."""
    found, heading = defaultdict(list), ""
    for line in filter(None, (HERE / name).read_text("utf-8").splitlines()):
        if line.startswith("# "):
            heading = line[2:]
        else:
            weighted = re.fullmatch(r"(?:×(\d+) )?(.+)", line)
            found[heading] += [weighted[2]] * int(weighted[1] or 1)
    return found


def written() -> list[Example]:
    return [
        Example(parse(line), *heading.partition(" ")[::2])
        for heading, lines in sections("briefs.txt").items()
        for line in lines
    ]


class Mixer:
    """Makes new briefs, so that the tagger learns where a stretch stands and what it is like, and not the examples."""

    def __init__(self, examples: list[Example], seed: int) -> None:
        self.examples, self.chance = examples, random.Random(seed)
        self.grammar = sections("grammar.txt")
        common = [word for word in lexicon() if word.isalpha() and word.islower() and len(word_pieces(word)) == 1]
        self.nouns = {part: [word for word in common if tag(word) == part] for part in ("NN", "NNS")}
        self.pools = {"": sections("pieces.txt")}
        for example in examples:
            for label, words in example.marked:
                self.pools.setdefault(example.voice, defaultdict(list))[label].append(words)
        openings = (example.marked[0] for example in examples if not example.voice)
        stories = (re.match(r".{20,}[.!?] ", words) for label, words in openings if label == "request")
        self.stories = [story[0] for story in stories if story]

    def brief(self) -> Marked:
        if self._odds(0.04):
            marked = parse(self._expanded("short"))
        elif self._odds(0.015):
            names = ["describing", *["elaborating"] * self.chance.randint(0, 3)]
            marked = parse(" ".join(map(self._expanded, names)))
        else:
            marked = self._assembled() if self._odds(0.12) else self._varied(self.chance.choice(self.examples))
        marked[0] = marked[0][0], _capital(marked[0][1]) if self._odds(0.7) else marked[0][1]
        if self._odds(0.35):
            marked = [(label, words if label in INSTRUCTIONS else self._renamed(words)) for label, words in marked]
        if self._odds(0.1):
            marked = [(label, self._mistyped(words)) for label, words in marked]
        return self._retyped(marked)

    def _renamed(self, words: str) -> str:
        """With some nouns swapped for any others, since copy may be about anything."""

        def swapped(found: re.Match[str]) -> str:
            if (part := tag(found[0])) not in self.nouns or found[0].lower() not in lexicon() or self._odds(0.7):
                return found[0]
            noun = self.chance.choice(self.nouns[part])
            return noun.capitalize() if found[0].istitle() else noun

        return re.sub(r"\b[A-Za-z]{4,}\b(?!['.@]\w)", swapped, words)

    def _mistyped(self, words: str) -> str:
        """With a letter dropped, doubled or swapped here and there, and without apostrophes."""

        def slipped(found: re.Match[str]) -> str:
            word, at = found[0], self.chance.randrange(1, len(found[0]) - 2)
            slip = self.chance.choice((word[at], word[at + 1], word[at + 1] + word[at], word[at] + word[at : at + 2]))
            return word[:at] + slip + word[at + 2 :] if self._odds(0.15) else word

        return re.sub(r"[A-Za-z]{5,}", slipped, re.sub(r"(?<=\w)'(?=\w)", "", words))

    def _odds(self, share: float) -> bool:
        return self.chance.random() < share

    def _expanded(self, name: str) -> str:
        return re.sub(r"\b([Aa]) (?=(?:\[\w+ )?[aeiouAEIO])", r"\1n ", self._filled(name)).strip()

    def _filled(self, name: str) -> str:
        """In a pattern, `(a|b)` is either, and `<name>` is a phrase of that section."""
        pattern, count = self.chance.choice(self.grammar[name]), 1
        while count:
            pattern, count = re.subn(r"\(([^()]*)\)", lambda found: self.chance.choice(found[1].split("|")), pattern)
        return re.sub(r"<(\w+)>", lambda found: self._phrase(found[1]), pattern)

    def _phrase(self, name: str) -> str:
        return self._expanded(name)

    def _draw(self, label: str, voice: str = "") -> tuple[str, str]:
        pool = self.pools[voice][label] or self.pools[""][label]
        is_made = voice != "abroad" and label in self.grammar and (not pool or self._odds(0.3))
        words = self._expanded(label) if is_made else self.chance.choice(pool)
        return label if label in (*INSTRUCTIONS, *FACTS, "headline", "item", "section") else "request", words

    def _punctuated(self, marked: Marked) -> Marked:
        """With a mark between two stretches that have only a space between them, where the second has a capital."""
        marks = self.chance.choice([(". ",), (". ",), (". ", ". ", ", "), (". ", ", ", " - ", "! "), ("\n",)])
        marked = list(marked)
        for place in range(1, len(marked) - 1):
            (before, said), gap, (label, words) = marked[place - 1 : place + 2]
            is_apart = not words[0].islower() or (label in ("look", "picture") and before not in INSTRUCTIONS)
            if gap == ("request", " ") and is_apart and said[-1] not in ".!?":
                is_list = before == label == "item" and marks != ("\n",)
                marked[place] = "request", ", " if is_list else self.chance.choice(marks)
        return marked

    def _varied(self, example: Example) -> Marked:
        share = self.chance.choice((0, 0, 0.2, 0.4, 0.8))
        marked = []
        for label, words in self._punctuated(example.marked) if self._odds(0.7) else example.marked:
            # Words about the look are part of their sentence's grammar, unless they are the whole of it.
            fixed = label == "request" or (label in ("look", "picture") and not words[0].isupper())
            if not fixed and self._odds(share):
                new = self._draw(label, example.voice if self._odds(0.9) else "")[1]
                words = _capital(new) if words[0].isupper() else new if label == "name" else _small(new)
            marked.append((label, words))
        if not example.voice and self._odds(0.1):
            # Any story may come before any copy.
            marked.insert(0, ("request", self.chance.choice(self.stories)))
        if example.voice != "abroad" and self._odds(0.15):
            ending = " " if marked[-1][1][-1] in ".!?" else ". "
            label, words = self._draw(self.chance.choice(("look", "aside", "picture", *FACTS[:7:2], "cta", "legal")))
            marked += [("request", ending), (label, _capital(words))]
        return marked

    def _body(self) -> Marked:
        body = [self._draw(label) for label in ("headline", *self.chance.sample(FACTS, self.chance.randint(0, 4)))]
        if self._odds(0.15):
            kind = self.chance.choice(("item", "item", "hours", "thing"))
            body[1:3] = [("item", self._draw(kind)[1]) for _ in range(self.chance.randint(2, 5))]
        if self._odds(0.06):
            body[0] = self._draw("offer")
        if self._odds(0.12):
            body.insert(0, self._draw("name"))
        for kind, share in (("look", 0.45), ("look", 0.08), ("aside", 0.25), ("picture", 0.06)):
            if self._odds(share):
                body.insert(
                    self.chance.choice((0, *[len(body)] * 8, self.chance.randint(0, len(body)))), self._draw(kind)
                )
        return body

    def _opening(self, body: Marked) -> Marked:
        if self._odds(0.16):
            return parse(_capital(self._expanded("introduction")) + " ")
        if body[0][0] != "headline" or self._odds(0.55):
            return []
        opening = _capital(self._draw("opening")[1])
        if opening[-1].isalpha() and self._odds(0.8):
            body[0] = ("headline", _small(body[0][1]))
        if self._odds(0.15) and (found := re.search(r"(?<= a )", opening)):
            wish = self._expanded(self.chance.choice(("adjective", "adjective", "colour", "style")))
            return [("request", opening[: found.end()]), ("look", wish), ("request", f" {opening[found.end() :]} ")]
        return [("request", opening + " ")]

    def _assembled(self) -> Marked:
        body = self._body()
        marked = self._opening(body)
        separators = self.chance.choice(
            [(", ", ". ")] * 6 + [(", ", ". ", " ", " - "), (". ",), ("\n",), (" ", ", "), (" ",)]
        )
        for (label, words), (following, next_words) in zip(body, [*body[1:], ("", "")], strict=True):
            opens = not marked or marked[-1][1].endswith((". ", "\n"))
            if opens and marked and label in FACTS and self._odds(0.08):
                marked.append(("request", self._expanded("lead") + " "))
                opens = False
            marked.append((label, _capital(words) if opens else words))
            mark = self.chance.choice(separators)
            if (label in INSTRUCTIONS) != (following in INSTRUCTIONS) and ". " in separators and self._odds(0.75):
                mark = ". "
            elif following == "item" and mark != " ":
                mark = ", " if label == "item" else self.chance.choice((": ", ". ", " "))
            elif label == "headline" and following in FACTS and mark != " " and self._odds(0.2):
                mark = self.chance.choice((": ", ": ", "! ", " - "))
            elif following in FACTS and label not in INSTRUCTIONS:
                runs_on = (label, following) in RUNNING_ON and next_words[0].islower() and self._odds(0.45)
                mark = " " if runs_on else f" {self._expanded('bridge')} " if self._odds(0.03) else mark
            if following:
                marked.append(("request", "\n" if separators == ("\n",) else " " if words[-1] in ".!?" else mark))
        return marked

    def _retyped(self, marked: Marked) -> Marked:
        """As people also type: all in one case, without punctuation, or a sentence a line."""
        if self._odds(0.05):
            marked = [(label, re.sub(r"[.,:](?= |$)", "", words)) for label, words in marked]
        elif self._odds(0.05):
            marked = [(label, words.replace(". ", "\n") if label == "request" else words) for label, words in marked]
        elif self._odds(0.15) and marked[-1][1][-1].isalnum():
            marked = [*marked, ("request", self.chance.choice("..!"))]
        case = self.chance.choices((str, str.lower, str.upper), (80, 18, 2))[0]
        return [(label, case(words)) for label, words in marked if words]


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]


def _small(words: str) -> str:
    return words[0].lower() + words[1:] if words[1:] == words[1:].lower() else words
