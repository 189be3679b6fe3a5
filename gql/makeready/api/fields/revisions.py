"""What can be made of a finished design: a revision, other sizes, variants, a pattern."""

import hashlib
from collections.abc import Iterator

import strawberry
from strawberry.scalars import JSON

from makeready.api.arguments import IdInput, faults_at, omissible
from makeready.api.context import Info
from makeready.api.fields.generations import GenerationPayload, GenerationsPayload
from makeready.api.fields.patterns import PatternPayload
from makeready.api.mutations import mutation
from makeready.api.node import from_id
from makeready.api.types.design_inputs import ColorsInput, CopyInput, SizesInput
from makeready.api.types.generations import Generation
from makeready.api.types.graph import Part, node_for
from makeready.api.types.graph_inputs import GraphInput, Placed
from makeready.api.types.operations import OperationInput
from makeready.api.types.patterns import Pattern
from makeready.assets.loading import AssetChoice
from makeready.brands.kits import kit_in
from makeready.design.brief import Copy, Tone
from makeready.design.document import operations as op
from makeready.design.document.document import Document
from makeready.design.document.nodes import Alignment
from makeready.errors import InvalidError
from makeready.generations.checking import checked_operations
from makeready.generations.derivation import derived, read_source, resize_generation, revise_generation, vary_generation
from makeready.generations.generation import Generation as StoredGeneration
from makeready.generations.generation import writable_generation
from makeready.generations.linked_sizes import revise_sizes
from makeready.generations.request import Origin, Request, Source
from makeready.generations.saving import save_as_pattern
from makeready.inputs import FieldPath
from makeready.language import checked_color

_KEY = "Sent again with the same input, it returns the first result; with other input, an error."


@strawberry.input(description="A change to the size of a text or the logo.")
class ScaleInput:
    part: Part = strawberry.field(description="What to change.")
    factor: float = strawberry.field(description="From 0.25 to 4; 1.25 makes it a quarter larger, if there is room.")


@strawberry.input(description="A colour for one text.")
class TextColorInput:
    part: Part = strawberry.field(description="The text; for `CTA`, the button's label.")
    color: str = strawberry.field(description="A CSS colour.")


@strawberry.input(description="Changes to a finished design. Whatever is left out stays as it is.")
class GenerationReviseInput(IdInput):
    copy: CopyInput | None = strawberry.field(default=None, description="New words. An empty string removes a role.")
    colors: ColorsInput | None = strawberry.field(default=None, description="New exact colours.")
    text_colors: list[TextColorInput] | None = strawberry.field(default=None, description="Colours for single texts.")
    button_color: str | None = strawberry.field(default=None, description="A CSS colour for the button alone.")
    theme: str | None = strawberry.field(default=None, description="A CSS colour to build the whole palette round.")
    tone: Tone | None = strawberry.field(
        default=None, description="Darker or lighter; a shade further if it is so already."
    )
    family: str | None = strawberry.field(default=None, description="Another style family.")
    alignment: Alignment | None = strawberry.field(default=None, description="Another alignment for the text.")
    scale: list[ScaleInput] | None = strawberry.field(default=None, description="Parts to make larger or smaller.")
    lock: list[Part] | None = strawberry.field(
        default=None, description="Parts that keep their size, lines and place, and that repairs leave alone."
    )
    unlock: list[Part] | None = strawberry.field(default=None, description="Parts to set free again.")
    graph: GraphInput | None = strawberry.field(default=None, description="The graph itself; other edits apply on top.")
    operations: list[OperationInput] | None = strawberry.field(
        default=None, description="Up to 200 changes to single nodes, made in order after those above."
    )
    logo_id: strawberry.ID | None = omissible("A logo; null removes it.")
    photo_id: strawberry.ID | None = omissible("A photo; null removes it.")
    font_ids: list[strawberry.ID] | None = strawberry.field(default=None, description="Replaces the uploaded fonts.")
    brand_kit_id: strawberry.ID | None = strawberry.field(default=None, description="Another kit to hold it to.")
    idempotency_key: str | None = strawberry.field(default=None, description=_KEY)

    def changes(self, document: Document) -> tuple[op.Operation, ...]:
        placed = list(self._placed(document))
        return checked_operations([operation for _, operation in placed], document, [field for field, _ in placed])

    def _placed(self, document: Document) -> Iterator[Placed]:
        """Locks come first, so that they hold what was there. One on a text that is being added comes after it."""
        yield from self.graph.operations(document) if self.graph else ()
        locks: list[Placed] = [
            ((name, place), op.SetLock(node=node_for(document, part), locked=name == "lock"))
            for name in ("unlock", "lock")
            for place, part in enumerate(getattr(self, name) or ())
        ]
        early = [lock for lock in locks if getattr(lock[1], "node", None) in document.by_id]
        yield from early
        for role, text in (self.copy or CopyInput()).value():
            with faults_at("copy", role):
                changes = list(op.rewording(document, Copy(**{role: text})))
            yield from ((("copy", role), operation) for operation in changes)
        if self.family or self.tone or self.theme is not None:
            hints = () if self.theme is None else (checked_color(self.theme, ("theme",)),)
            yield ("family",), op.Restyle(family=self.family, tone=self.tone, hints=hints)
        colors: dict[FieldPath, tuple[str, str | None]] = {
            ("colors", use): (use, color) for use, color in vars(self.colors or ColorsInput()).items()
        }
        for field, (use, color) in (colors | {("button_color",): ("button", self.button_color)}).items():
            if color is not None:
                yield field, op.SetColor(swatch=op.Swatch(use), color=checked_color(color, field))
        for place, ink in enumerate(self.text_colors or ()):
            color = checked_color(ink.color, ("text_colors", place, "color"))
            yield ("text_colors", place), op.Recolor(node=node_for(document, ink.part), color=color)
        if self.alignment:
            yield ("alignment",), op.Align(alignment=self.alignment)
        for place, scale in enumerate(self.scale or ()):
            with faults_at("scale", place):
                scaling = op.Scale(node=node_for(document, scale.part), factor=scale.factor)
            yield ("scale", place), scaling
        yield from (lock for lock in locks if lock not in early)
        for place, given in enumerate(self.operations or ()):
            with faults_at("operations", place):
                operation = given.operation(document)
            yield ("operations", place), operation

    def assets(self, before: AssetChoice) -> AssetChoice:
        changes: dict[str, object] = {
            name: from_id(given, name)
            for name, given in (("logo_id", self.logo_id), ("photo_id", self.photo_id))
            if given is not strawberry.UNSET
        }
        if "logo_id" in changes:
            changes["logo_removed"] = changes["logo_id"] is None
        if self.font_ids is not None:
            changes["font_ids"] = tuple(from_id(font, "font_ids", place) for place, font in enumerate(self.font_ids))
        return before.but(**changes)


@strawberry.input(description="Changes to a finished design in every one of its `sizes`. `id` may name any of them.")
class GenerationReviseSizesInput(GenerationReviseInput):
    move_publications: bool = strawberry.field(
        default=False,
        description="Once every size has passed, each published URL shows its size's revision. Otherwise none moves.",
    )


@strawberry.input(description="The sizes to compose a finished design for, up to 50.")
class GenerationResizeInput(IdInput, SizesInput):
    idempotency_key: str | None = strawberry.field(default=None, description=_KEY)


@strawberry.input(description="A finished design, to make others like.")
class GenerationVaryInput(IdInput):
    count: int = strawberry.field(default=3, description="How many variants, up to 8.")
    skip: int = strawberry.field(default=0, description="How many were made before, so that these are new ones.")
    idempotency_key: str | None = strawberry.field(default=None, description=_KEY)


@strawberry.input(description="A design that passed, to keep as a pattern.")
class GenerationSaveAsPatternInput(IdInput):
    external_id: str | None = strawberry.field(default=None, description="By default `generation/` and its id.")
    content: str | None = strawberry.field(default=None, description="What search matches; by default its subject.")
    metadata: JSON | None = strawberry.field(default=None, description="By default its source, family and shape.")


@strawberry.type
class Mutation:
    @mutation("Queues a changed copy of a finished design, as a child generation with its own audit log.")
    async def generation_revise(self, info: Info, input: GenerationReviseInput) -> GenerationPayload:
        async with info.context.transaction() as connection:
            parent, source = await read_source(connection, from_id(input.id))
            operations, assets = input.changes(source.document), input.assets(parent.request.assets)
            kit_id = from_id(input.brand_kit_id, "brand_kit_id")
            revision = await revise_generation(
                connection, parent.id, operations, assets, input.idempotency_key, brand_kit_id=kit_id
            )
        return GenerationPayload(generation=Generation.of(revision))

    @mutation("Queues the same revision of each of a design's sizes, or of none if it does not apply to one.")
    async def generation_revise_sizes(self, info: Info, input: GenerationReviseSizesInput) -> GenerationsPayload:
        if input.graph:
            raise InvalidError("A graph belongs to one size. Use the other edits, or `generationRevise`.", ("graph",))
        kit_id, key = from_id(input.brand_kit_id, "brand_kit_id"), input.idempotency_key

        def revision_of(size: StoredGeneration, source: Source) -> Request:
            operations, assets = input.changes(source.document), input.assets(size.request.assets)
            request = derived(size, Origin.REVISION, source, operations, assets)
            return request.but(brand_kit_id=kit_id or request.brand_kit_id)

        async with info.context.transaction() as connection:
            named = await writable_generation(connection, from_id(input.id))
            if kit_id:
                await kit_in(connection, named.workspace_id, kit_id)
            idempotency = None if key is None else (key, hashlib.sha256(ascii(input).encode()).digest())
            queued = await revise_sizes(connection, named.id, revision_of, input.move_publications, idempotency)
        return GenerationsPayload.of(queued)

    @mutation("Queues a child generation for each size, composed afresh with the design's copy, style and edits.")
    async def generation_resize(self, info: Info, input: GenerationResizeInput) -> GenerationsPayload:
        async with info.context.transaction() as connection:
            queued = await resize_generation(
                connection, from_id(input.id), list(input.canvases()), input.idempotency_key
            )
        return GenerationsPayload.of(queued)

    @mutation("Queues child generations with the design's words, pictures, colours and edits, in other looks.")
    async def generation_vary(self, info: Info, input: GenerationVaryInput) -> GenerationsPayload:
        async with info.context.transaction() as connection:
            queued = await vary_generation(
                connection, from_id(input.id), input.count, input.skip, input.idempotency_key
            )
        return GenerationsPayload.of(queued)

    @mutation("Adds a design's layout to its workspace's patterns, where search finds it for later briefs.")
    async def generation_save_as_pattern(self, info: Info, input: GenerationSaveAsPatternInput) -> PatternPayload:
        async with info.context.transaction() as connection:
            saved = await save_as_pattern(
                connection,
                from_id(input.id),
                input.external_id,
                input.content,
                input.metadata,  # type: ignore[arg-type]
            )
        return PatternPayload(pattern=await Pattern.load(info, saved))
