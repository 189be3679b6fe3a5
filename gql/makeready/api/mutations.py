"""The shape of every mutation: one input, and a payload whose `userErrors` say what the caller can put right."""

import functools
from collections.abc import Awaitable, Callable
from enum import StrEnum
from typing import Any, get_type_hints

import strawberry
from strawberry.utils.str_converters import to_camel_case

from makeready.api.conversion import Unconverted, defer_conversion
from makeready.api.enums import described_enum
from makeready.errors import ConflictError, InvalidError, MakereadyError, NotFoundError, QuotaError

USER_ERRORS = (InvalidError, NotFoundError, ConflictError, QuotaError)


class UserErrorCode(StrEnum):
    INVALID = "INVALID"
    NOT_FOUND = "NOT_FOUND"
    CONFLICT = "CONFLICT"
    QUOTA_EXCEEDED = "QUOTA_EXCEEDED"
    STOPPED = "STOPPED"


described_enum(
    UserErrorCode,
    "Why a mutation refused its input.",
    INVALID="A value is malformed or out of range.",
    NOT_FOUND="An id names nothing that the caller may see.",
    CONFLICT="The input clashes with what is stored.",
    QUOTA_EXCEEDED="The workspace's plan does not allow it.",
    STOPPED="A call with several items was stopped at or before this one. Send it again.",
)


@strawberry.type(description="A fault in a mutation's input.")
class UserError:
    code: UserErrorCode = strawberry.field(description="The kind of fault.")
    field: list[str] | None = strawberry.field(description="The path to the value at fault, within `input`.")
    message: str = strawberry.field(description="What is wrong, and what to do about it.")

    @classmethod
    def of(cls, error: MakereadyError, *prefix: str | int) -> "UserError":
        """`prefix` places the fault of one item within a batch."""
        path = [to_camel_case(str(part)) for part in (*prefix, *error.field)]
        code = error.code if isinstance(error, USER_ERRORS) else InvalidError.code
        return cls(code=UserErrorCode[code], field=path or None, message=error.message)


@strawberry.interface(description="The result of a mutation.")
class Payload:
    """Every other field of a payload has a default, which stands when the mutation is refused."""

    user_errors: list[UserError] = strawberry.field(default_factory=list, description="Empty when all went well.")


@strawberry.type(description="The result of a mutation that has nothing to return.")
class DonePayload(Payload):
    done: bool = strawberry.field(default=False, description="Whether it took effect.")


def mutation(description: str) -> Callable[[Callable[..., Awaitable[Payload]]], Any]:
    """Declares a mutation. A user error that its resolver raises becomes the payload's `userErrors`."""

    def declare(resolver: Callable[..., Awaitable[Payload]]) -> Any:
        @functools.wraps(resolver)
        async def resolve(*args: Any, **kwargs: Any) -> Any:
            if isinstance(given := kwargs.get("input"), Unconverted):
                kwargs["input"] = await given.converted()
            try:
                return await resolver(*args, **kwargs)
            except USER_ERRORS as error:
                return get_type_hints(resolver)["return"](user_errors=[UserError.of(error)])

        field: Any = strawberry.mutation(resolve, description=description)
        for argument in field.arguments:
            argument.description = argument.description or "What the mutation needs."
            defer_conversion(argument.type)
        return field

    return declare
