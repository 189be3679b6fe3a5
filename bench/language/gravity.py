"""Which headlines get a quiet design. In headlines.txt the grave ones come first, then a blank line, then the rest."""

from pathlib import Path

from makeready.language.briefs.gravity import is_grave
from makeready.models.local import embed


def report() -> None:
    groups = Path(__file__).with_name("headlines.txt").read_text("utf-8").split("\n\n")
    for name, group in zip(("grave", "other"), groups, strict=True):
        quiet = [is_grave(meaning, meaning) for meaning in map(embed, group.splitlines())]
        print(f"{sum(quiet)} of {len(quiet)} {name} headlines are made quiet.")
