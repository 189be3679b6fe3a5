"""The manual's fenced blocks. One whose language is followed by `output` shows what the block before it gives."""

import json
import re
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt

from tests.docs.reference import DOCS

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]

_VARYING = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d[\d.,]*")


@dataclass(frozen=True)
class Example:
    language: str
    code: str
    shown: str | None = None


def examples_in(page):
    found = []
    for token in MarkdownIt().parse(page.read_text("utf-8")):
        if token.type == "fence":
            language, _, role = token.info.partition(" ")
            if role == "output":
                found[-1] = replace(found[-1], shown=token.content)
            else:
                found.append(Example(language, token.content))
    return found


def is_shown(shown, result):
    """A page may leave out lines, fields and members of a list, and write ... for any text."""
    if not isinstance(result, str):
        return _holds(result, json.loads(shown))
    lines = map(_steady, result.splitlines())
    return all(any(_reads(line, _steady(wanted)) for line in lines) for wanted in shown.splitlines())


def _steady(line):
    """Without what differs from run to run in a program's output: ids, figures and padding."""
    return " ".join(_VARYING.sub("0", line).split())


def _reads(text, wanted):
    return re.fullmatch(".*".join(map(re.escape, wanted.split("..."))), text, re.DOTALL)


def _holds(value, wanted):
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(key in value and _holds(value[key], wanted[key]) for key in wanted)
    if isinstance(wanted, list):
        members = iter(value or ())
        return all(any(_holds(member, one) for member in members) for one in wanted) if wanted else value == []
    return isinstance(value, str) and _reads(value, wanted) if isinstance(wanted, str) else value == wanted
