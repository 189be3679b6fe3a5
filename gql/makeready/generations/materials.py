"""Gathers what a generation is made with: its uploads, and the rules that bind it."""

from dataclasses import replace
from uuid import UUID

from makeready.assets.loading import choose_assets, load_assets
from makeready.blobs import Blobs
from makeready.brands.kits import no_kit
from makeready.brands.loading import asked_for, find_brands
from makeready.db.pool import Database
from makeready.design.materials import Materials
from makeready.errors import ConflictError
from makeready.generations.request import Request


async def load_materials(
    database: Database, blobs: Blobs, user_id: UUID, workspace_id: UUID, request: Request, design_id: UUID | None
) -> Materials:
    """`design_id` names the generation whose fonts are to be used."""
    async with database.as_actor(user_id) as connection:
        chosen = await choose_assets(connection, workspace_id, request.assets)
    rules = asked_for(chosen.families)
    if kit_id := request.brand_kit_id:
        # As the owner, because a workspace's kit also binds members who may design but not read kits.
        async with database.as_owner() as connection:
            brand = (await find_brands(connection, [kit_id], design_id)).get(kit_id)
        if brand is None or brand.kit["workspace_id"] != workspace_id:
            raise no_kit(kit_id, "brand_kit_id")
        takes_logo = not (chosen.logo or request.assets.logo_removed)
        if brand.logo_fault and takes_logo:
            raise ConflictError(brand.logo_fault)
        rules = await brand.for_engine(chosen.families)
        chosen = replace(chosen, fonts=chosen.fonts + brand.fonts)
        if takes_logo:
            chosen = replace(chosen, logo=brand.logo or brand.logo_on_dark, logo_on_dark=brand.logo_on_dark)
    assets = await load_assets(blobs, chosen)
    return Materials(**vars(assets), rules=rules)
