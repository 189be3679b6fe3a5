"""Marked briefs, each read, designed and checked in this process."""

import statistics
import time
from collections.abc import Sequence

from lxml import etree

from bench.language.grammar import marks
from bench.language.marked import Marked, score
from makeready.design import designer, refining
from makeready.design.brief import Brief
from makeready.design.document.nodes import Stack, Tag, Text
from makeready.design.materials import Materials
from makeready.design.proof import Proof
from makeready.language import read_brief
from makeready.models.local import embed


def _drawn(proof: Proof, items: Sequence[Stack]) -> list[str]:
    """The texts of the SVG itself, and the parts of each item joined, with its value after its title or before it."""
    labels = etree.fromstring(proof.svg.encode()).xpath("//*[@data-kind='text']/@aria-label")
    rows = []
    for item in items:
        own = {part.tag: part.text for part in item.children if isinstance(part, Text) and not part.omitted}
        title, detail, value = (own.get(tag, "") for tag in (Tag.ITEM_TITLE, Tag.ITEM_DETAIL, Tag.ITEM_VALUE))
        if title in labels and (not value or value in labels):
            rows += [f"{title} {detail} {value}", f"{title} {value} {detail}", f"{value} {title}"]
    return [*labels, *rows]


def report(name: str, briefs: Sequence[Marked], show: bool, by_grammar: bool = False) -> None:
    counts = dict.fromkeys(
        ("right", "with every fact whole", "with no instruction", "passed", "passed with a fact unlisted"), 0
    )
    reading, designing = [], []
    for brief in briefs:
        start = time.process_time()
        intent = read_brief(Brief(prompt=brief.prompt), embed, list(marks(brief.prompt)) if by_grammar else ())
        read = time.process_time()
        document, proof = refining.finished(designer.draft(intent, (), Materials()), Materials())
        reading.append(read - start)
        designing.append(time.process_time() - start)
        items = [node for node in document.by_id.values() if node.tag is Tag.ITEM]
        found = score(brief, _drawn(proof, items), [omission.text for omission in document.omissions])
        holds = (
            found.is_right,
            not found.broken,
            not found.instructions,
            proof.passed,
            proof.passed and found.unlisted,
        )
        counts = {key: count + bool(held) for (key, count), held in zip(counts.items(), holds, strict=True)}
        if show and not (found.is_right and proof.passed):
            print(f"  {brief.line}\n    {found} {[violation.message for violation in proof.violations]}")
    print(f"Of {len(briefs)} {name}:", ", ".join(f"{count} {key}" for key, count in counts.items()))
    read, whole = statistics.median(reading), statistics.median(designing)
    print(f"Reading takes {read * 1000:.0f} ms of a design's {whole * 1000:.0f} ms ({read / whole:.0%}).")
