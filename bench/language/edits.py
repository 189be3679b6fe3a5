"""Chat edits: does each do just what it says?"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from makeready.design import designer
from makeready.design.brief import Copy, Item
from makeready.design.compose.editing import edit
from makeready.design.document import operations as op
from makeready.design.document.document import Document
from makeready.design.document.nodes import Text
from makeready.design.materials import Materials
from makeready.language.edits.messages import Revision, understand
from makeready.models.local import embed
from tests.support.designs import intent, logo

_MATERIALS = Materials(logo=logo())


def _cases(file: str) -> Iterator[tuple[Document, str, list[str]]]:
    for line in Path(__file__).with_name(file).read_text("utf-8").splitlines():
        if line.startswith("{"):
            copy = json.loads(line)
            items = [Item(title=title, value=value) for title, value in copy.pop("items", {}).items()]
            document = designer.draft(intent("poster", Copy(**copy), items=items), (), _MATERIALS).document
        elif line and not line.startswith("#"):
            message, _, expected = line.partition(" | ")
            yield document, message, [change for change in expected.split(" ; ") if change != "nothing"]


def _counted(text: str) -> Counter[str]:
    return Counter(word for word in re.findall(r"\w+|[£%]", text.casefold()) if word not in ("the", "a"))


def _words(document: Document) -> Counter[str]:
    return _counted(" ".join(node.text for node in document.by_id.values() if isinstance(node, Text)))


def _styling(operation: op.Operation) -> str | None:
    match operation:
        case op.Scale():
            return f"{'bigger' if operation.factor > 1 else 'smaller'} {operation.node}"
        case op.Move(across=across, down=down):
            return f"moved {operation.node} " + " ".join("-" if at is None else f"{at:g}" for at in (across, down))
        case op.Recolor() | op.SetColor():
            return f"color {getattr(operation, 'node', None) or operation.swatch}"
        case op.Restyle():
            return operation.tone or ("family" if operation.family else "theme" if operation.hints else "avoided")
        case op.Align():
            return f"aligned {operation.alignment}"
        case op.Break() | op.SetLock():
            return f"{'lines' if isinstance(operation, op.Break) else 'locked'} {operation.node}"
        case op.Remove(node="logo"):
            return "removed logo"
        case op.Add(tag="code"):
            return "code"
    return None if isinstance(operation, op.SetText | op.Add | op.SetItems | op.Remove) else operation.op


def report(file: str) -> None:
    outcomes: Counter[str] = Counter()
    for document, message, expected in _cases(file):
        wish = understand(message, document, embed)
        revision = wish if isinstance(wish, Revision) else Revision()
        before, after = _words(document), _words(edit(document, revision.operations, _MATERIALS).document)
        changes = [change.split("=>") for change in expected if "=>" in change]
        old, new = (_counted(" ".join(change[side] for change in changes)) for side in (0, 1))
        styles = {
            *filter(None, map(_styling, revision.operations)),
            *(f"canvas {c.width}x{c.height}" for c in revision.canvases),
        }
        if before - old - after or "removed logo" in styles - set(expected):
            outcome = "destroyed something"
        elif after == before - old + new and styles == {change for change in expected if "=>" not in change}:
            outcome = "right"
        else:
            outcome = "changed nothing" if after == before and not styles else "did part, or something else"
        outcomes[outcome] += 1
        if outcome != "right":
            print(f"  {outcome}: {message} → {getattr(wish, 'summary', None) or wish}")
    print(
        f"Of {outcomes.total()} chat edits in {file}:",
        ", ".join(f"{count} {name}" for name, count in outcomes.most_common()),
    )
