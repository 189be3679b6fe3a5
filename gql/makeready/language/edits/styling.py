"""Changes of size, colour, place and style."""

import regex

from makeready.design.brief import Tone
from makeready.design.color import same_hue
from makeready.design.document import operations as op
from makeready.design.document.constraints import Attribute, Relation, RelationKind
from makeready.design.document.nodes import Alignment, Length, Repeat, Tag, Text
from makeready.design.style.families import FAMILIES
from makeready.design.typeset.text import capitals
from makeready.language.colors import colors_named
from makeready.language.edits.editing import Editing
from makeready.language.edits.requests import Label, Phrase
from makeready.language.edits.rewording import replaced
from makeready.language.edits.targets import Target, UnsureError, facts_of, find, named_tag
from makeready.language.facts import Kind
from makeready.language.meaning import stored_vector
from makeready.language.vocabulary import either, expression, is_one_of, mentions, table

_STEPS = {"twice": 2.0, "slightly": 1.12, "greatly": 1.5}
_USUAL_STEP = 1.25
_GAP = 0.4
"""In text sizes."""
_COUNTS = {"single": 1, "one": 1, "two": 2, "three": 3, "four": 4} | {str(count): count for count in range(1, 7)}


def _factor(request: str, larger: bool) -> float:
    if percent := regex.search(r"(\d{1,3}) ?%", request):
        return min(4, 1 + int(percent[1]) / 100) if larger else max(0.25, 1 - int(percent[1]) / 100)
    step = next((step for name, step in _STEPS.items() if mentions(request, name)), _USUAL_STEP)
    return step if larger else 1 / step


def _along(words: str, start: str, end: str) -> float | None:
    sides = ((start, 0.0), (end, 1.0), ("middle|cent", 0.5))
    return next((share for side, share in sides if expression(side).search(words)), None)


def _align(editing: Editing, node: str | None, noun: str, words: str, request: str) -> bool:
    said = (words if expression("left|right|cent|middle").search(words) else request).lower()
    alignment = next((side for side in (Alignment.LEFT, Alignment.RIGHT) if side in said), Alignment.CENTER)
    said = "centred" if alignment is Alignment.CENTER else f"aligned {alignment}"
    return editing.do(op.Align(node=node, alignment=alignment), f"{noun} {said}")


def _styled(editing: Editing, target: Target, part: str, how: Phrase, request: str) -> bool:
    node, noun, words = target.node.id, f"the {target.node.noun}", how.words.lower()
    match how.label:
        case Label.LARGER | Label.SMALLER:
            return editing.do(
                op.Scale(node=node, factor=_factor(request, how.label is Label.LARGER)), f"{noun} {how.label}"
            )
        case Label.SIZE if found := regex.fullmatch(r"([1-9]\d{0,2}) ?(?:px|pixels)", words):
            return editing.do(op.Resize(node=node, size=Length(amount=int(found[1]))), f"{noun} at {found[1]} px")
        case Label.COLOR | Label.GROUND if len(colors := colors_named(words)) == 1:
            is_button = target.node.tag is Tag.CTA
            if is_button and not mentions(part, "lettering"):
                return editing.do(op.SetColor(swatch=op.Swatch.BUTTON, color=colors[0]), f"the button {colors[0]}")
            return editing.do(op.Recolor(node=node, color=colors[0]), f"{noun}{'’s text' * is_button} {colors[0]}")
        case Label.ALIGN:
            return _align(editing, node, noun, words, request)
        case Label.PLACE:
            across, down = (
                _along(words, "left", "right(?! (?:at|up|down|in|to))"),
                _along(words, "top|upper", "bottom|lower|foot"),
            )
            is_place = (across, down) != (None, None)
            return is_place and editing.do(op.Move(node=node, across=across, down=down), f"{noun} moved")
        case Label.ABOVE | Label.BELOW if others := [
            one.node for one in find(editing, how, is_harmless=True) if one.node.id != node
        ]:
            edge = Attribute.BOTTOM if how.label is Label.ABOVE else Attribute.TOP
            order = Relation(kind=RelationKind.GAP, subject=node, target=others[0].id, attribute=edge, value=_GAP)
            return editing.do(op.Constrain(add=(order,)), f"{noun} {how.label} the {others[0].noun}")
        case Label.LINES if ("column" in words) == isinstance(target.node, Repeat):
            count = next((_COUNTS[word] for word in words.split() if word in _COUNTS), 0)
            return bool(count) and editing.do(op.Break(node=node, lines=count), f"{noun} in {words}")
        case Label.CAPS if isinstance(target.node, Text):
            language = editing.document.language
            said = regex.sub(r"(?<=(\S*)\s*)\S+", lambda word: capitals(word[0], word[1], language), target.words)
            return editing.reword(target.node, replaced(target, said, editing.document, True), f"“{said}” in capitals")
    return False


def _whole(editing: Editing, how: Phrase, request: str) -> bool:
    match how.label:
        case Label.DARKER | Label.LIGHTER:
            return editing.do(op.Restyle(tone=Tone.DARK if how.label is Label.DARKER else Tone.LIGHT), how.label)
        case Label.COLOR if colors := colors_named(how.words)[:8]:
            return editing.do(op.Restyle(hints=tuple(colors)), f"a palette built on {' and '.join(colors)}")
        case Label.ALIGN:
            return _align(editing, None, "the text", how.words, request)
        case Label.FAMILY:
            named = set(regex.findall(r"\w+", how.words.lower()))
            found = next((family for family in FAMILIES.values() if named <= set(family.key.split("-"))), None)
            return found is not None and editing.do(op.Restyle(family=found.key), f"the {found.name} style")
    return False


def _another_palette(editing: Editing, wish: str) -> bool:
    """Of those unlike the design's own, the one whose name is nearest in meaning."""
    palettes, own = table("palettes"), editing.document.theme.hints[:1]
    names = [name for name in palettes if not any(same_hue(palettes[name][0], color) for color in own)]
    name = max(names, key=lambda name: stored_vector(name, editing.embed) @ editing.embed(wish))
    return editing.do(op.Restyle(hints=tuple(palettes[name])), f"the {name} palette")


def restyle(editing: Editing, part: Phrase | None, how: Phrase, request: str) -> bool:
    """For the whole design, one of its colours, or some of its parts."""
    what = (
        expression("^all (?:the )?|^everything$").sub("", part.words)
        if part
        else "background" * (how.label is Label.GROUND)
    )
    scheme = expression(r"colou?rs|(?:colou?r )?scheme|palette|theme")
    if scheme.fullmatch(what) or (not what and scheme.search(request) and how.label is Label.COLOR):
        return _whole(editing, how, request) or (how.label is Label.COLOR and _another_palette(editing, how.words))
    if (
        not what
        and how.label in (Label.LARGER, Label.SMALLER)
        and expression(r"\b(?:everything|all)\b").search(request)
    ):
        what = "text"
    if is_one_of(what, "lettering") and named_tag(editing.subject) is Tag.CTA and "the " not in request:
        # As in "a green button with white text".
        what = "button text"
    swatch = next(
        (name for name, own in table("edits")["swatches"].items() if expression(either(own)).fullmatch(what)), ""
    )
    if swatch and how.label in (Label.COLOR, Label.GROUND) and len(colors := colors_named(how.words)) == 1:
        return editing.do(op.SetColor(swatch=op.Swatch(swatch), color=colors[0]), f"the {swatch} {colors[0]}")
    if swatch == "text" and how.label is Label.PLACE and how.words.lower() in ("left", "right"):
        return _align(editing, None, "the text", how.words, request)
    if not what or swatch == "background" or (swatch == "text" and how.label is Label.ALIGN):
        return _whole(editing, how, request)
    found = (
        [Target(piece) for piece in editing.document.pieces if isinstance(piece, Text | Repeat)]
        if swatch == "text"
        else find(editing, Phrase(Label.PART, what, bool(part and part.is_quoted)), request, is_harmless=True)
    )
    nodes = {target.node.id: target for target in found}
    return bool(nodes) and all(_styled(editing, target, what, how, request) for target in nodes.values())


def hold(editing: Editing, part: Phrase, how: Label) -> bool:
    """Locks a part, unlocks it, or has it always shown. A new QR code leads to the design's own link."""
    if how is Label.SHOW and named_tag(part.words) is Tag.CODE and not editing.document.tagged(Tag.CODE):
        if len(links := facts_of(editing.document, Kind.LINK)) != 1:
            raise UnsureError("Which link should the QR code open?")
        return editing.do(op.Add(tag=Tag.CODE, content=links[0].words), f"a QR code for “{links[0].words}”")
    nodes = {target.node.id: target.node for target in find(editing, part, is_harmless=True)}
    for node in nodes.values():
        if how is Label.SHOW:
            editing.do(op.Keep(node=node.id), f"the {node.noun} always shown")
        else:
            editing.do(op.SetLock(node=node.id, locked=how is Label.LOCK), f"the {node.noun} {how}ed")
    return bool(nodes)
