"""Writing, listing and searching patterns."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Annotated, Any
from uuid import UUID

import strawberry
from strawberry.scalars import JSON

from makeready.access.permissions import LIBRARY, Permission, require
from makeready.api.arguments import (
    After,
    Deleted,
    First,
    Id,
    IdInput,
    WorkspaceId,
    WorkspaceInput,
    omissible,
)
from makeready.api.connections import Connection, connection_of, page_of
from makeready.api.context import Info
from makeready.api.mutations import Payload, UserError, mutation
from makeready.api.node import from_id
from makeready.api.types.patterns import Pattern
from makeready.api.types.search import FilterArgument, SearchArgument, SearchConnection, run_search
from makeready.background import one_by_one
from makeready.db import pool
from makeready.errors import InvalidError
from makeready.patterns import store
from makeready.patterns.library import question_like, searchable
from makeready.patterns.pattern import MAX_BATCH, parse_pattern
from makeready.search.request import Question, Request

Starters = Annotated[bool, strawberry.argument(description="Whether to search the starter library too.")]


@strawberry.input(description="A box in a layout, measured from the top left.")
class PatternElementInput:
    role: str = strawberry.field(
        description="`eyebrow`, `headline`, `subhead`, `offer`, `details`, `cta`, `legal`, `logo`, `image` or"
        " `graphic`. Any other word is kept, but lends nothing to a design."
    )
    x: float = strawberry.field(description="The left edge.")
    y: float = strawberry.field(description="The top edge.")
    width: float = strawberry.field(description="Above 0.")
    height: float = strawberry.field(description="Above 0.")


@strawberry.input(description="Boxes on a canvas of any size.")
class PatternLayoutInput:
    width: float = strawberry.field(description="The canvas's width.")
    height: float = strawberry.field(description="The canvas's height.")
    elements: list[PatternElementInput] = strawberry.field(description="Up to 200 boxes.")


@strawberry.input(description="A pattern to write.")
class PatternInput:
    external_id: str = strawberry.field(description="Your own name for it. Writing the name again replaces it.")
    content: str = strawberry.field(description="The description that searches match, up to 20,000 characters.")
    metadata: JSON | None = strawberry.field(default=None, description="A JSON object of up to 32 KB.")
    layout: PatternLayoutInput | None = strawberry.field(default=None, description="Its boxes.")


@strawberry.input(description="Patterns to add or replace.")
class PatternsUpsertInput(WorkspaceInput):
    patterns: list[PatternInput] = strawberry.field(description="Up to 500.")


@strawberry.input(description="Changes to a pattern. Whatever is left out stays, and null clears it.")
class PatternUpdateInput(IdInput):
    content: str | None = strawberry.field(default=None, description="A new description.")
    metadata: JSON | None = omissible("Replaces all the metadata.")
    layout: PatternLayoutInput | None = omissible("Null removes it.")


@strawberry.type(description="The patterns that were written.")
class PatternsUpsertPayload(Payload):
    ids: strawberry.Private[tuple[UUID, ...]] = ()

    @strawberry.field(description="In the order given, without those that `userErrors` names.")
    async def patterns(self, info: Info) -> list[Pattern]:
        async with info.context.transaction() as connection:
            found = await Pattern.load_many(connection, self.ids)
        return [found[pattern_id] for pattern_id in self.ids if pattern_id in found]


@strawberry.type(description="The pattern that a mutation made or changed.")
class PatternPayload(Payload):
    pattern: Pattern | None = strawberry.field(default=None, description="The result; null if the input was refused.")


def _given_fields(given: PatternInput | PatternUpdateInput) -> dict[str, Any]:
    fields: dict[str, Any] = {} if given.content is None else {"content": given.content}
    if given.metadata is not strawberry.UNSET:
        fields["metadata"] = {} if given.metadata is None else given.metadata
    if given.layout is not strawberry.UNSET:
        fields["layout"] = asdict(given.layout) if given.layout else None
    return fields


async def _search(
    info: Info,
    asked: Request | Question,
    workspace_id: str | None,
    starters: bool,
    first: int | None,
    after: str | None,
) -> SearchConnection[Pattern]:
    workspace = from_id(workspace_id, "workspace_id")
    return await run_search(
        info,
        store.PATTERNS,
        asked,
        first,
        after,
        select=lambda connection: searchable(connection, workspace, starters=starters),
        load=Pattern.load_many,
        text_of=lambda pattern: (pattern.content, None),
    )


async def _change(
    info: Info, given: IdInput, change: Callable[[pool.Connection, UUID], Awaitable[None]]
) -> PatternPayload:
    async with info.context.transaction() as connection:
        pattern_id = from_id(given.id)
        await change(connection, pattern_id)
        return PatternPayload(pattern=(await Pattern.load_many(connection, [pattern_id]))[pattern_id])


@strawberry.type
class Query:
    @strawberry.field(description="A pattern, or null if there is none that the caller may see.")
    async def pattern(self, info: Info, id: Id) -> Pattern | None:
        return await Pattern.load(info, id)

    @strawberry.field(description="A workspace's own patterns.")
    async def patterns(
        self,
        info: Info,
        workspace_id: WorkspaceId = None,
        filter: FilterArgument = None,
        deleted: Deleted = False,
        first: First = None,
        after: After = None,
    ) -> Connection[Pattern]:
        page, condition = page_of(first, after), filter.parsed() if filter else None
        async with info.context.transaction() as connection:
            workspace = await require(connection, from_id(workspace_id, "workspace_id"), Permission.PATTERNS_READ)
            rows = await store.list_patterns(connection, workspace, condition, deleted, page)
        return connection_of(rows, page, Pattern.of)

    @strawberry.field(description="The starter library, which every workspace shares.")
    async def starter_patterns(
        self, info: Info, filter: FilterArgument = None, first: First = None, after: After = None
    ) -> Connection[Pattern]:
        page, condition = page_of(first, after), filter.parsed() if filter else None
        async with info.context.transaction() as connection:
            rows = await store.list_patterns(connection, LIBRARY, condition, False, page)
        return connection_of(rows, page, Pattern.of)

    @strawberry.field(description="Searches a workspace's patterns and the starter library.")
    async def pattern_search(
        self,
        info: Info,
        input: SearchArgument,
        workspace_id: WorkspaceId = None,
        starters: Starters = True,
        first: First = None,
        after: After = None,
    ) -> SearchConnection[Pattern]:
        return await _search(info, input.request(), workspace_id, starters, first, after)

    @strawberry.field(description="More like this: the patterns nearest in meaning to one, without that one.")
    async def similar_patterns(
        self,
        info: Info,
        pattern_id: Annotated[strawberry.ID, strawberry.argument(description="The pattern to start from.")],
        filter: FilterArgument = None,
        workspace_id: WorkspaceId = None,
        starters: Starters = True,
        first: First = None,
        after: After = None,
    ) -> SearchConnection[Pattern]:
        embeddings, actor_id = info.context.services.embeddings, info.context.caller.actor_id
        condition = filter.parsed() if filter else None
        question = await question_like(embeddings, actor_id, from_id(pattern_id, "pattern_id"), condition)
        return await _search(info, question, workspace_id, starters, first, after)


@strawberry.type
class Mutation:
    @mutation("Adds or replaces patterns. A bad one is reported and the rest go in. Keywords find them at once.")
    async def patterns_upsert(self, info: Info, input: PatternsUpsertInput) -> PatternsUpsertPayload:
        transaction = info.context.transaction()
        if (count := len(input.patterns)) > MAX_BATCH:
            raise InvalidError(f"A call takes at most {MAX_BATCH} patterns, and this has {count:,}.", ("patterns",))
        patterns, errors = [], []

        def take(position: int) -> None:
            given = input.patterns[position]
            try:
                patterns.append(parse_pattern({"external_id": given.external_id, **_given_fields(given)}))
            except InvalidError as error:
                errors.append(UserError.of(error, "patterns", position))

        await one_by_one(take, range(count))
        async with transaction as connection:
            workspace = await require(
                connection, from_id(input.workspace_id, "workspace_id"), Permission.PATTERNS_WRITE
            )
            ids = await store.upsert_patterns(connection, workspace, patterns)
        return PatternsUpsertPayload(ids=tuple(ids), user_errors=errors)

    @mutation("Changes a pattern's description, metadata or layout.")
    async def pattern_update(self, info: Info, input: PatternUpdateInput) -> PatternPayload:
        changes = _given_fields(input)
        return await _change(info, input, lambda connection, key: store.update_pattern(connection, key, changes))

    @mutation("Deletes a pattern. It leaves every search at once, and can be restored until it is purged.")
    async def pattern_delete(self, info: Info, input: IdInput) -> PatternPayload:
        return await _change(info, input, store.delete_pattern)

    @mutation("Brings back a deleted pattern.")
    async def pattern_restore(self, info: Info, input: IdInput) -> PatternPayload:
        return await _change(info, input, store.restore_pattern)
