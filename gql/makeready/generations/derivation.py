"""Starting generations from a finished one: its revisions, its other sizes and its variants."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from makeready.assets.loading import AssetChoice, choose_assets
from makeready.brands.kits import kit_in
from makeready.db.pool import Connection
from makeready.design.designer import MAX_VARIANTS
from makeready.design.document import operations as op
from makeready.design.document.document import Document
from makeready.design.document.nodes import Image, Tag, walk
from makeready.design.formats import Canvas
from makeready.design.materials import LOGO, PHOTO
from makeready.errors import ConflictError, InvalidError
from makeready.generations.checking import checked_operations
from makeready.generations.generation import Generation, writable_generation
from makeready.generations.iterations import read_design
from makeready.generations.request import Origin, Request, Source
from makeready.generations.submission import Placement, submit

MAX_SIZES = 50
_MOST_SKIPPED = 1000


async def read_source(connection: Connection, parent_id: UUID, field: str = "id") -> tuple[Generation, Source]:
    parent = await writable_generation(connection, parent_id, field)
    document, _ = await read_design(connection, parent, field)
    if parent.intent is None:
        raise ConflictError("This generation ended before it drew anything.", (field,))
    return parent, Source(intent=parent.intent, document=document)


async def revise_generation(
    connection: Connection,
    parent_id: UUID,
    operations: Sequence[op.Operation],
    assets: AssetChoice | None = None,
    idempotency_key: str | None = None,
    brand_kit_id: UUID | None = None,
) -> Generation:
    """`assets` replaces the parent's choice of uploads, and `brand_kit_id` its kit."""
    parent, source = await read_source(connection, parent_id)
    request = derived(parent, Origin.REVISION, source, operations, assets)
    if brand_kit_id:
        request = request.but(brand_kit_id=(await kit_in(connection, parent.workspace_id, brand_kit_id))["id"])
    (revision,) = await _submit(connection, parent, [request], idempotency_key)
    return revision


async def resize_generation(
    connection: Connection,
    parent_id: UUID,
    canvases: Sequence[Canvas],
    idempotency_key: str | None = None,
    operations: Sequence[op.Operation] = (),
) -> list[Generation]:
    if not 1 <= len(canvases) <= MAX_SIZES:
        raise InvalidError(f"Name from 1 to {MAX_SIZES} formats or sizes, not {len(canvases)}.", ("formats",))
    parent, source = await read_source(connection, parent_id)
    requests = [
        derived(parent, Origin.RESIZE, source.but(intent=source.intent.but(canvas=canvas)), operations)
        for canvas in canvases
    ]
    return await _submit(connection, parent, requests, idempotency_key)


async def vary_generation(
    connection: Connection, parent_id: UUID, count: int, skip: int = 0, idempotency_key: str | None = None
) -> list[Generation]:
    if not 1 <= count <= MAX_VARIANTS:
        raise InvalidError(f"Ask for 1 to {MAX_VARIANTS} variants, not {count}.", ("count",))
    if not 0 <= skip <= _MOST_SKIPPED:
        raise InvalidError(f"Skip from 0 to {_MOST_SKIPPED} variants, not {skip}.", ("skip",))
    parent, source = await read_source(connection, parent_id)
    request = derived(parent, Origin.VARIANT, source, ())
    requests = [request.but(variant=skip + number + 1) for number in range(count)]
    return await _submit(connection, parent, requests, idempotency_key)


def derived(
    parent: Generation,
    origin: Origin,
    source: Source,
    operations: Sequence[op.Operation],
    assets: AssetChoice | None = None,
) -> Request:
    operations = checked_operations(operations, source.document)
    intent = source.intent.but(wording=op.reworded(source.document, operations))
    canvases = (one.canvas for one in reversed(operations) if isinstance(one, op.Reformat) and one.canvas)
    source = source.but(intent=intent.but(canvas=next(canvases, intent.canvas)))
    assets = _with_pictures(assets or parent.request.assets, source.document, operations)
    return parent.request.but(
        origin=origin, source=source, operations=operations, assets=assets, pattern_id=None, variant=0
    )


def _with_pictures(assets: AssetChoice, document: Document, operations: Sequence[op.Operation]) -> AssetChoice:
    """With just the further pictures that the design will show."""
    named = list(_pictures(document, operations))
    if _is_removed(PHOTO, document, named):
        assets = assets.but(photo_id=None)
    if _is_removed(LOGO, document, named):
        assets = assets.but(logo_id=None, logo_removed=True)
    elif any(isinstance(one, op.Add) and (one.tag, one.content) == (Tag.LOGO, LOGO) for one in operations):
        assets = assets.but(logo_removed=False)

    def ids(*tags: Tag) -> tuple[UUID, ...]:
        return tuple(dict.fromkeys(UUID(asset) for tag, asset in named if tag in tags and asset not in (LOGO, PHOTO)))

    further = {"partner_logo_ids": ids(Tag.LOGO, Tag.PARTNER), "photo_ids": ids(Tag.PHOTO)}
    return assets.but(**further, item_photo_ids=ids(Tag.ITEM_PHOTO))


def _is_removed(asset: str, document: Document, named: Sequence[tuple[Tag, str]]) -> bool:
    was_shown = any(isinstance(piece, Image) and piece.asset == asset for piece in document.pieces)
    return was_shown and all(own != asset for _, own in named)


def _pictures(document: Document, operations: Sequence[op.Operation]) -> Iterator[tuple[Tag, str]]:
    removed = [
        document.by_id[one.node] for one in operations if isinstance(one, op.Remove) and one.node in document.by_id
    ]
    removed += document.tagged(Tag.LIST) if any(isinstance(one, op.SetItems) for one in operations) else []
    swaps = {one.node: one.asset for one in operations if isinstance(one, op.SetPicture)}
    gone = {node.id for node in walk(removed)}
    yield from (
        (n.tag, swaps.get(n.id, n.asset)) for n in document.by_id.values() if isinstance(n, Image) and n.id not in gone
    )
    for operation in operations:
        if isinstance(operation, op.Add) and operation.tag in (Tag.LOGO, Tag.PARTNER, Tag.PHOTO):
            yield operation.tag, operation.content
        elif isinstance(operation, op.SetItems):
            yield from ((Tag.ITEM_PHOTO, item.photo) for item in operation.items if item.photo)


async def _submit(
    connection: Connection, parent: Generation, requests: Sequence[Request], idempotency_key: str | None
) -> list[Generation]:
    await choose_assets(connection, parent.workspace_id, requests[0].assets)
    placement = Placement(project_id=parent.project_id, parent_id=parent.id)
    return await submit(connection, requests, placement, idempotency_key)
