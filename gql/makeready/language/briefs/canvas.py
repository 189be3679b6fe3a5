"""Which canvas a brief asks for."""

from functools import cache

import regex

from makeready.design.brief import Brief
from makeready.design.formats import FORMATS, MM_PER_INCH, Canvas, named_canvas, printed_canvas, sized_canvas
from makeready.errors import InvalidError
from makeready.language.vocabulary import either, expression, mentions, table

_SIZE = expression(
    r"(?<![\w.,$/-])(?P<width>\d{1,9}(?:[.,]\d{1,3})?) ?(?:px)? ?(?:[x×*]|by) ?(?P<height>\d{1,9}(?:[.,]\d{1,3})?)"
    r"(?: ?(?P<unit>px|pixels?|mm|cm|inch(?:es)?|in(?! [a-z])|ft|feet|m)\b|(?![\w%]))"
)
DEFAULT_FORMAT = "open-graph"
_MILLIMETRES = {"mm": 1, "cm": 10, "m": 1000, "in": MM_PER_INCH, "ft": 12 * MM_PER_INCH, "fe": 12 * MM_PER_INCH}


def _sized(words: str) -> Canvas | None:
    for found in _SIZE.finditer(words):
        width, height = (float(regex.sub(r",(?=\d{3})", "", found[side]).replace(",", ".")) for side in (1, 2))
        unit = (found["unit"] or "").lower()[:2]
        if unit.startswith("p") or (not unit and (max(width, height) >= 100 or min(width, height) == 0)):
            if unit or not expression(" ?<measured>").match(words, found.end()):
                return sized_canvas(round(width), round(height))
        # "24x36 poster" is in inches, where "4x4 tours" and "a 2x3 m rug" give no size at all.
        elif expression(" ?<medium>").match(words, found.end()) or (
            unit and expression(r"(?:<medium>|size)\W+$").search(words[: found.start()])
        ):
            return printed_canvas(*(side * _MILLIMETRES[unit or "in"] for side in (width, height)))
    return None


def stated_canvas(brief: Brief, instructions: str | None = None) -> Canvas | None:
    """The canvas fixed by the brief's fields or by a size in its prompt or instructions. Raises if it is impossible."""
    if (brief.width is None) != (brief.height is None):
        given, missing = ("width", "height") if brief.height is None else ("height", "width")
        raise InvalidError(f"A {given} needs a {missing}. Give both, or name a format.", (missing,))
    size = None if brief.width is None or brief.height is None else (brief.width, brief.height)
    if brief.format is not None:
        canvas = named_canvas(brief.format)
        if size and size != (canvas.width, canvas.height):
            raise InvalidError(
                f"The format {brief.format!r} is {canvas.width}×{canvas.height}, not {size[0]}×{size[1]}. "
                "Give the format or the size.",
                ("format",),
            )
        return canvas
    if size:
        return sized_canvas(*size)
    try:
        return _sized(brief.prompt if instructions is None else instructions)
    except InvalidError as error:
        raise InvalidError(f"The prompt asks for a size that cannot be made. {error}", ("prompt",)) from None


@cache
def _named(names: str) -> regex.Pattern[str]:
    return expression(rf"(?<![a-z]){either(names)}(?![a-z])")


def mentioned_canvas(instructions: str) -> Canvas | None:
    """The format that the words name: the first mentioned, in the first tier of formats.toml that has one."""
    for tier in table("formats").values():
        found = [
            (match.start(), -len(match[0]), key)
            for key, names in tier.items()
            if (match := _named(names).search(instructions))
        ]
        if found:
            canvas = named_canvas(min(found)[2])
            if canvas.width > canvas.height or not regex.search(
                r"(?i)\b(?:landscape|horizontal)\b(?! (?!poster|flyer|sign|card|please)\w{4}| in the )", instructions
            ):
                return canvas
            if turned := FORMATS.get(f"{canvas.format}-landscape"):
                return turned.canvas
            if canvas.dpi:
                return printed_canvas(*(side / canvas.dpi * MM_PER_INCH for side in (canvas.height, canvas.width)))
            return sized_canvas(canvas.height, canvas.width)
    return None


def implied_canvas(instructions: str, subject: str) -> Canvas | None:
    if mentioned := mentioned_canvas(instructions):
        return mentioned
    personal = expression("<person>$").search(subject) or mentions(instructions, "personal_page")
    return (
        named_canvas("linkedin-banner")
        if personal and regex.search(r"(?i)\b(?:banner|header|cover)\b", instructions)
        else None
    )


def without_canvas(instructions: str) -> str:
    """With a plain word for each size, format and platform. "Menu" and "price list" stay, as they may be headings."""
    names = (_named(", ".join(tier.values())) for name, tier in table("formats").items() if name != "printed")
    for pattern in (_SIZE, *names, expression("<platform>|<medium>")):
        instructions = pattern.sub("it", instructions)
    return instructions
