"""What each column of a table fills, and a row's cells as operations on the template."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from makeready.design.brief import Copy, Role
from makeready.design.document import operations as op
from makeready.design.document.document import Document
from makeready.design.document.nodes import Code, Image, Tag, Text
from makeready.errors import InvalidError
from makeready.files.tables import plain_key
from makeready.generations.checking import checked_words
from makeready.inputs import checked_metadata

NAME, METADATA, IGNORED = "name", "metadata", ""
PICTURES = (Tag.PHOTO, Tag.LOGO)

Cells = Mapping[str, str]
"""A row, by its columns' names."""
Targets = Mapping[str, str]
"""For each column: a role, a node's id, `name`, `metadata`, `metadata.` and a key, or nothing if it is ignored."""

_ALSO_CALLED = {"qr": Tag.CODE, "qrcode": Tag.CODE, "qrlink": Tag.CODE, "photoid": Tag.PHOTO, "logoid": Tag.LOGO}


def fillable(document: Document) -> list[str]:
    """The names that a column may have."""
    nodes = (node.id for node in document.by_id.values() if isinstance(node, Text | Image | Code))
    return list(dict.fromkeys((*map(str, Role), *map(str, PICTURES), "qr", *nodes, NAME, METADATA)))


def target_of(name: str, document: Document) -> str | None:
    """In any letter case and spacing. A role may go by its everyday name, such as "button"."""
    head, dot, key = name.strip().partition(".")
    if dot and key.strip() and plain_key(head) == METADATA:
        return f"{METADATA}.{key.strip()}"
    nouns = {plain_key(Tag(role).noun): role.value for role in Role}
    own = {plain_key(target): target for target in reversed(fillable(document))}
    found = (
        name if name in document.by_id and name in own.values() else (nouns | own | _ALSO_CALLED).get(plain_key(name))
    )
    return found and str(found)


def targets_for(header: Sequence[str], document: Document, chosen: Mapping[str, str | None]) -> dict[str, str | None]:
    """None for a column that matches nothing. `chosen` sends a column elsewhere, or with None ignores it."""
    said = {plain_key(column): target for column, target in chosen.items()}
    if absent := [column for column in chosen if plain_key(column) not in map(plain_key, header)]:
        raise InvalidError(f"The table has no column {absent[0][:80]!r}. It has: {', '.join(header)}.", ("columns",))
    wanted = {column: said.get(plain_key(column), column) for column in header if plain_key(column)}
    return {column: IGNORED if name is None else target_of(name, document) for column, name in wanted.items()}


def checked_targets(targets: Mapping[str, str | None], document: Document, field: str) -> dict[str, str]:
    if strays := [column for column, target in targets.items() if target is None]:
        named = ", ".join(repr(column[:60]) for column in strays[:10])
        raise InvalidError(
            f"Nothing in the design matches the column{'s' * (len(strays) > 1)} {named}. These names would: "
            f"{', '.join(fillable(document)[:40])}. Rename it, or map or ignore it in `columns`.",
            (field,),
        )
    seen: dict[str, str] = {}
    for column, target in targets.items():
        if target and seen.setdefault(target, column) != column:
            part = f"the {Tag(target).noun}" if target in set(Tag) else target
            raise InvalidError(f"The columns {seen[target]!r} and {column!r} both fill {part}. Keep one.", (field,))
    if not any(_fills_design(target, document) for target in seen):
        raise InvalidError(f"No column fills the design. Name one of: {', '.join(fillable(document)[:40])}.", (field,))
    return {column: target or IGNORED for column, target in targets.items()}


def _fills_design(target: str, document: Document) -> bool:
    return target in document.by_id or (target not in (NAME, IGNORED) and not target.startswith(METADATA))


def name_in(cells: Cells, targets: Targets) -> str:
    return next((cells.get(column, "") for column, target in targets.items() if target == NAME), "")


def metadata_in(cells: Cells, targets: Targets) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for column, target in targets.items():
        if target == METADATA and (text := cells.get(column)):
            try:
                found |= checked_metadata(json.loads(text))
            except (ValueError, RecursionError):
                raise InvalidError(f'The column {column!r} needs a JSON object, such as {{"shop": 7}}.') from None
        elif target.startswith(f"{METADATA}.") and cells.get(column):
            found[target.partition(".")[2]] = cells[column]
    return checked_metadata(found)


def picture_cells(cells: Cells, targets: Targets, document: Document) -> Iterator[tuple[str, Tag, str]]:
    """Each cell that names an upload: its target, the kind of picture, and what it says."""
    for column, target in targets.items():
        node = document.by_id.get(target)
        if (isinstance(node, Image) or (node is None and target in PICTURES)) and (
            text := cells.get(column, "").strip()
        ):
            yield target, node.tag if node else Tag(target), text


def filling(cells: Cells, targets: Targets, document: Document, assets: Mapping[str, str]) -> list[op.Operation]:
    """An empty cell removes what it would fill, so that no row shows the template's. `assets` are by target."""
    operations: list[op.Operation] = []
    for column, target in targets.items():
        if not _fills_design(target, document):
            continue
        node, text = document.by_id.get(target), cells.get(column, "").strip()
        tag = node.tag if node else Tag(target)
        if target in assets:
            operations.append(
                op.SetPicture(node=target, asset=assets[target]) if node else op.Add(tag=tag, content=assets[target])
            )
        elif not (text and checked_words(text, tag, ())):
            if tag in (Tag.HEADLINE, Tag.ITEM_TITLE) and len(document.tagged(tag)) == 1:
                raise InvalidError(f"The column {column!r} is empty, and a design needs its {tag.noun}.")
            gone = document.tagged(tag) if target == tag.role else [node] if node else []
            operations += [
                op.Remove(node=own.id if tag is not Tag.ITEM_TITLE else own.id.removesuffix("-title")) for own in gone
            ]
        elif target == tag.role:
            operations += op.rewording(document, Copy(**{target: text}))
        else:
            operations.append(op.SetText(node=target, text=text) if node else op.Add(tag=tag, content=text))
    return operations


def filled_nodes(targets: Targets, document: Document) -> Collection[str]:
    """What a row gives is never left out: its design fits it, or fails."""
    named = set(targets.values())
    return [
        node.id
        for node in document.by_id.values()
        if isinstance(node, Text | Code) and {node.id, node.tag.role} & named
    ]
