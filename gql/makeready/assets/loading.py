"""Turns the assets that a design names into the values that the engine takes."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from makeready.assets.library import AssetKind, find_assets
from makeready.blobs import Blobs
from makeready.db.pool import Connection, Row
from makeready.design.document.content import MAX_PARTNERS, MAX_PHOTOS
from makeready.design.media import Picture
from makeready.design.typeset import Fonts
from makeready.design.value import Value
from makeready.errors import InvalidError, NotFoundError
from makeready.inputs import FieldPath

MAX_FONTS = 8


class AssetChoice(Value):
    """The uploads that a design uses."""

    logo_id: UUID | None = None
    logo_removed: bool = False
    """The caller took the logo off, so a kit's does not take its place."""
    photo_id: UUID | None = None
    font_ids: tuple[UUID, ...] = ()
    partner_logo_ids: tuple[UUID, ...] = ()
    photo_ids: tuple[UUID, ...] = ()
    """Any after the first."""
    item_photo_ids: tuple[UUID, ...] = ()


@dataclass(frozen=True)
class ChosenAssets:
    """Rows read under the caller's row-level security, whose files have yet to be fetched."""

    logo: Row | None = None
    logo_on_dark: Row | None = None
    photo: Row | None = None
    fonts: tuple[Row, ...] = ()
    others: tuple[Row, ...] = ()

    @property
    def families(self) -> list[str]:
        """The chosen fonts' families, in the order given."""
        return list(dict.fromkeys(row["details"]["family"] for row in self.fonts))


@dataclass(frozen=True)
class LoadedAssets:
    logo: Picture | None
    logo_on_dark: Picture | None
    photo: Picture | None
    fonts: Fonts
    others: tuple[tuple[str, Picture], ...]


async def choose_assets(connection: Connection, workspace_id: UUID, choice: AssetChoice) -> ChosenAssets:
    """Refuses an id that is not a live asset of the right kind in this workspace."""
    if len(choice.font_ids) > MAX_FONTS:
        raise InvalidError(f"A design takes at most {MAX_FONTS} fonts, not {len(choice.font_ids)}.", ("font_ids",))
    if len(choice.partner_logo_ids) > MAX_PARTNERS:
        raise InvalidError(f"A design takes at most {MAX_PARTNERS} partners' logos.", ("partner_logo_ids",))
    if len(choice.photo_ids) + bool(choice.photo_id) > MAX_PHOTOS:
        raise InvalidError(f"A design takes at most {MAX_PHOTOS} photos, besides its items'.", ("photo_ids",))
    others: dict[tuple[UUID, AssetKind], FieldPath] = {
        **{(own, AssetKind.PHOTO): ("items",) for own in choice.item_photo_ids},
        **{(own, AssetKind.PHOTO): ("photo_ids", place) for place, own in enumerate(choice.photo_ids)},
        **{(own, AssetKind.LOGO): ("partner_logo_ids", place) for place, own in enumerate(choice.partner_logo_ids)},
    }
    ids = [
        wanted for wanted in (choice.logo_id, choice.photo_id, *choice.font_ids, *(own for own, _ in others)) if wanted
    ]
    found = await find_assets(connection, ids) if ids else {}

    def checked(asset_id: UUID, kind: AssetKind, field: FieldPath) -> Row:
        row = found.get(asset_id)
        if row is None or row["workspace_id"] != workspace_id:
            raise NotFoundError(f"This workspace has no {kind} {asset_id}. If it was deleted, restore it.", field)
        if row["kind"] != kind:
            raise InvalidError(f"The asset {row['name']!r} is a {row['kind']}, and a {kind} is needed.", field)
        return row

    return ChosenAssets(
        logo=checked(choice.logo_id, AssetKind.LOGO, ("logo_id",)) if choice.logo_id else None,
        photo=checked(choice.photo_id, AssetKind.PHOTO, ("photo_id",)) if choice.photo_id else None,
        fonts=tuple(
            checked(font_id, AssetKind.FONT, ("font_ids", place)) for place, font_id in enumerate(choice.font_ids)
        ),
        others=tuple(checked(own, kind, field) for (own, kind), field in others.items()),
    )


async def fonts_named(
    connection: Connection, workspace_id: UUID, families: Collection[str], design_id: UUID | None = None
) -> tuple[Row, ...]:
    """The workspace's faces of these families: the newest upload of each weight and slant.

    For a generation, it is the one that it chose, or else the newest when the first design of its line was asked for.
    So a later upload changes neither it nor its revisions and sizes.
    """
    rows = await connection.fetch(
        """
        WITH RECURSIVE line AS (
            SELECT id, parent_id, created_at FROM makeready.generations WHERE id = $3
            UNION ALL
            SELECT parent.id, parent.parent_id, parent.created_at
            FROM line JOIN makeready.generations AS parent ON parent.id = line.parent_id
        )
        SELECT DISTINCT ON (
            lower(details ->> 'family'), details -> 'weight', details -> 'italic', details -> 'variable') *
        FROM makeready.assets
        WHERE workspace_id = $1 AND kind = 'font' AND deleted_at IS NULL
          AND lower(details ->> 'family') IN (SELECT lower(name) FROM unnest($2::text[]) AS name)
        ORDER BY lower(details ->> 'family'), details -> 'weight', details -> 'italic', details -> 'variable',
            (SELECT request -> 'assets' -> 'font_ids' FROM makeready.generations WHERE id = $3) ? id::text DESC,
            greatest(created_at, (SELECT coalesce(min(created_at), 'infinity') FROM line)), created_at DESC
        """,
        *(workspace_id, list(families), design_id),
    )
    return tuple(rows)


async def load_assets(blobs: Blobs, chosen: ChosenAssets) -> LoadedAssets:
    """Call it with no transaction open."""
    return LoadedAssets(
        logo=await load_picture(blobs, chosen.logo) if chosen.logo else None,
        logo_on_dark=await load_picture(blobs, chosen.logo_on_dark) if chosen.logo_on_dark else None,
        photo=await load_picture(blobs, chosen.photo) if chosen.photo else None,
        others=tuple([(str(row["id"]), await load_picture(blobs, row)) for row in chosen.others]),
        fonts=Fonts(tuple([await blobs.get(row["blob_id"]) for row in chosen.fonts])),
    )


async def load_picture(blobs: Blobs, row: Row) -> Picture:
    details = row["details"] | {
        name: tuple(row["details"][name])
        for name in ("colors", "focus", "subject")
        if row["details"].get(name) is not None
    }
    return Picture(await blobs.get(row["blob_id"]), row["media_type"], **details)
