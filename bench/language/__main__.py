"""python -m bench.language DATA [PART ...]"""

import argparse
from pathlib import Path

from bench.language import briefs, edits, gravity
from bench.language.marked import read_marked

PARTS = ("aside", "grammar", "other", "seen", "edits", "gravity")

parser = argparse.ArgumentParser(description="Scores the reading of briefs and of chat edits.")
parser.add_argument("data", type=Path, help="the folder with everyday-briefs/")
parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
args = parser.parse_args()
if unknown := set(args.parts) - set(PARTS):
    parser.error(f"There is no part {unknown.pop()!r}.")
parts, marked = args.parts or PARTS, read_marked(args.data / "everyday-briefs" / "marked.txt")
aside = [brief for brief in marked if brief.is_set_aside]
if "aside" in parts:
    briefs.report("briefs set aside", aside, show=False)
if "grammar" in parts:
    briefs.report("briefs set aside, read by the grammar", aside, show=False, by_grammar=True)
if "other" in parts:
    briefs.report("briefs by another writer", read_marked(Path(__file__).with_name("later-briefs.txt")), show=False)
if "seen" in parts:
    seen = [brief for brief in marked if not brief.is_set_aside] + read_marked(Path(__file__).with_name("briefs.txt"))
    briefs.report("briefs seen in development", seen, show=True)
if "edits" in parts:
    edits.report("edits.txt")
    edits.report("later-edits.txt")
if "gravity" in parts:
    gravity.report()
