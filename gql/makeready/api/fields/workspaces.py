"""Workspaces."""

from typing import Annotated

import strawberry

from makeready.access import workspaces
from makeready.access.erasure import erase_workspace
from makeready.access.export import require_whole
from makeready.access.own_ids import Lookup, attach
from makeready.access.permissions import require
from makeready.api.account_export import EXPORT_ROUTE, EXPORT_SECONDS
from makeready.api.arguments import (
    After,
    Deleted,
    ExternalId,
    First,
    IdInput,
    Metadata,
    OwnIdsInput,
    WorkspaceId,
    given_fields,
)
from makeready.api.connections import Connection, connection_of, page_of
from makeready.api.context import Info
from makeready.api.links import sign
from makeready.api.mutations import DonePayload, Payload, mutation
from makeready.api.node import from_id
from makeready.api.types.workspaces import Workspace


@strawberry.input(description="A new workspace.")
class WorkspaceCreateInput(OwnIdsInput):
    name: str = strawberry.field(description="Up to 200 characters.")


@strawberry.input(description="Changes to a workspace. Whatever is left out stays.")
class WorkspaceUpdateInput(OwnIdsInput):
    name: str | None = strawberry.field(default=None, description="Up to 200 characters.")
    id: strawberry.ID | None = strawberry.field(
        default=None, description="The workspace; by default the caller's personal one."
    )


@strawberry.type(description="The workspace that a mutation made or changed.")
class WorkspacePayload(Payload):
    workspace: Workspace | None = strawberry.field(
        default=None, description="The result; null if the input was refused."
    )


@strawberry.type
class Query:
    @strawberry.field(description="A workspace, or null if there is none that the caller may see.")
    async def workspace(
        self,
        info: Info,
        id: Annotated[strawberry.ID | None, strawberry.argument(description="By default the personal one.")] = None,
    ) -> Workspace | None:
        if id is not None:
            return await Workspace.load(info, id)
        async with info.context.transaction() as connection:
            home = await require(connection, None, None)
        return await Workspace.load(info, home)

    @strawberry.field(description="The workspaces that the caller belongs to. A platform key's are its customers.")
    async def workspaces(
        self,
        info: Info,
        deleted: Deleted = False,
        external_id: ExternalId = None,
        metadata: Metadata = None,
        first: First = None,
        after: After = None,
    ) -> Connection[Workspace]:
        page = page_of(first, after)
        async with info.context.transaction() as connection:
            rows = await workspaces.list_workspaces(connection, deleted, page, Lookup(external_id, metadata))
        return connection_of(rows, page, Workspace.of)

    @strawberry.field(
        description="For an owner: downloads a ZIP of all that is in a workspace, but for the conversations that"
        " others have not shared, and what is deleted and not restored. It works for ten minutes, without a token."
    )
    async def workspace_export_url(self, info: Info, workspace_id: WorkspaceId = None) -> str:
        async with info.context.transaction() as connection:
            workspace = await require_whole(connection, from_id(workspace_id, "workspace_id"))
        return sign(info.context, EXPORT_ROUTE.name, workspace, "workspace.zip", EXPORT_SECONDS, whole=True).url


@strawberry.type
class Mutation:
    @mutation("Creates a workspace that the caller owns. A platform key's is a customer of its platform.")
    async def workspace_create(self, info: Info, input: WorkspaceCreateInput) -> WorkspacePayload:
        most = info.context.services.settings.workspaces_per_user
        async with info.context.transaction() as connection:
            workspace_id = await workspaces.create_workspace(connection, input.name, most)
            await attach(connection, "workspace", workspace_id, given_fields(input))
        return WorkspacePayload(workspace=await Workspace.load(info, workspace_id))

    @mutation("Renames a workspace, or changes what is attached to it.")
    async def workspace_update(self, info: Info, input: WorkspaceUpdateInput) -> WorkspacePayload:
        async with info.context.transaction() as connection:
            workspace_id = await workspaces.update_workspace(connection, from_id(input.id), given_fields(input))
        return WorkspacePayload(workspace=await Workspace.load(info, workspace_id))

    @mutation("Deletes a workspace. It can be restored until it is purged.")
    async def workspace_delete(self, info: Info, input: IdInput) -> WorkspacePayload:
        async with info.context.transaction() as connection:
            await workspaces.delete_workspace(connection, from_id(input.id))
        return WorkspacePayload(workspace=await Workspace.load(info, input.id))

    @mutation("Brings back a deleted workspace, with its members and keys.")
    async def workspace_restore(self, info: Info, input: IdInput) -> WorkspacePayload:
        most = info.context.services.settings.workspaces_per_user
        async with info.context.transaction() as connection:
            await workspaces.restore_workspace(connection, from_id(input.id), most)
        return WorkspacePayload(workspace=await Workspace.load(info, input.id))

    @mutation("Erases a workspace with its files, vectors and keys, at once and for good. Its published URLs end.")
    async def workspace_erase(self, info: Info, input: IdInput) -> DonePayload:
        await erase_workspace(info.context.services.database, info.context.caller.actor_id, from_id(input.id))
        return DonePayload(done=True)
