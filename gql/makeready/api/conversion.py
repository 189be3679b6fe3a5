"""Turns a mutation's input into its classes a slice at a time. Strawberry would do so in one go, on the event loop."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from typing import Any

from strawberry.types import get_object_definition
from strawberry.types.arguments import InputContext

from makeready.background import one_by_one


@dataclass(frozen=True)
class Unconverted:
    cls: type
    given: Mapping[str, Any]
    context: InputContext

    async def converted(self) -> Any:
        values: dict[str, Any] = {}
        for field in get_object_definition(self.cls, strict=True).fields:
            name = self.context.config.name_converter.from_field(field)
            if name in self.given:
                values[field.python_name] = await self._field(name, field.resolve_type())
            elif field.default_value is MISSING and field.default_factory is MISSING:
                values[field.python_name] = None
        return self.cls(**values)

    async def _field(self, name: str, kind: Any) -> object:
        value = self.given[name]
        if not (isinstance(value, list) and value and isinstance(value[0], dict)):
            return self.context.convert(value, kind, name)
        # Each as a list of one, which is of the field's own type whatever wraps that.
        singles: list[Any] = await one_by_one(lambda item: self.context.convert([item], kind, name), value)
        return [item for (item,) in singles]


def defer_conversion(input_type: Any) -> None:
    """Resolvers are then given an `Unconverted` in place of this type, so it must be used by mutations alone."""
    if definition := get_object_definition(input_type):
        definition.from_input = Unconverted
