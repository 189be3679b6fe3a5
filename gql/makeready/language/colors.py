"""The colours, and the dark or light tone, that a text speaks of, and whether it is for or against each."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
from coloraide import Color

from makeready.design.brief import Colors, Tone
from makeready.design.color import BLACK, WHITE, has_hue, lch, shifted
from makeready.language.english import tag, words_of
from makeready.language.negation import clause_round, refuses
from makeready.language.spans import Span
from makeready.language.vocabulary import expression, is_one_of, table

_HEX = r"#(?:[\da-f]{6}|(?=[a-f]*\d|(?P<digit>[a-f])(?P=digit){2})[\da-f]{3})(?![\w-])"
# Ignoring case, "pİnk" would match "pink" and then not be found in the table.
_ASCII = r"\b(?=(?-i:[A-Za-z]+)\b)"


@dataclass(frozen=True)
class Mention:
    """A run of colours, such as "navy, white and gold", or a tone, with the rest of its clause on either side."""

    colors: tuple[str, ...]
    tone: Tone | None
    span: Span
    before: str
    after: str

    @property
    def refused(self) -> bool:
        return refuses(self.before, self.after)

    @property
    def is_anothers(self) -> bool:
        """As in "our competitor always uses red" and "my mum loves pink", which tell of nobody here."""
        return bool(expression("<others>").search(self.before)) and not expression(
            r"\b(?:so|we|i|us)\b(?!.*<others>)"
        ).search(self.before)

    @property
    def replaces(self) -> bool:
        """As in "orange instead" and "switch to orange"."""
        return bool(
            expression(r"\b(?:instead|actually|(?:switch|chang|mov)\w* (?:\w+ ){0,2}to)\b(?! of)").search(
                f"{self.before} {self.after}"
            )
        )


def _one_color() -> str:
    names = table("colors")
    name = "|".join([*names["plain"], *names["things"]])
    shade = "|".join(names["shades"])
    return (
        rf"(?:(?:{_ASCII}(?P<shade>{shade})[ -]?|<intensity> )?(?(shade)(?=(?-i:[A-Za-z]+)\b)|{_ASCII})(?P<name>{name})"
        rf"(?:s|d?ish)?(?: (?:blue|green|pink|red))?\b|{_HEX})"
    )


def _hexadecimal(found: regex.Match[str]) -> str:
    if not found["name"]:
        return Color(found[0]).to_string(hex=True)
    names = table("colors")
    color = Color((names["plain"] | names["things"])[found["name"].casefold()])
    if found["shade"]:
        color = color.convert("oklch").set("l", names["shades"][found["shade"].casefold()]).convert("srgb")
    return color.to_string(hex=True, fit="oklch-chroma")


def _is_about_color(run: regex.Match[str], colors: list[regex.Match[str]]) -> bool:
    """False for "green tea", "Black Friday", "go green" and "Sarah Brown", where the word belongs to a subject."""
    before, after = run.string[max(0, run.start() - 60) : run.start()], run.string[run.end() : run.end() + 60]
    if "#" in run[0] or expression(r"[ -](?:<mood> )?(?:<colored_part>|<platform>|<medium>)|-colou?red|-themed").match(
        after
    ):
        return True
    if expression(r"\b(?:go|goes|going|feeling|the|fresh|leafy) $").search(before) and not regex.match(
        " (?:is|has)", after
    ):
        return False
    if (
        run[0][0].isupper()
        and regex.search(r"\p{Lu}\p{Ll}+ $", before)
        and not expression("<color_opening> $").search(before)
    ):
        return False
    following = regex.match(r"[ -](\w[\w'’]*)(?: (\w[\w'’]*))?", after)
    if following and not is_one_of(following[1], "after_color"):
        first, second = (tag(word) if word else "" for word in following.groups())
        if first.startswith(("NN", "JJ", "VBG")) or (first.startswith("VB") and second.startswith("NN")):
            return False
    plain = any(color["name"].casefold() in table("colors")["plain"] for color in colors)
    spoken_of = expression(r"(?:<color_opening>|<liking>|<refusing>):? $").search(before)
    return plain or len(colors) > 1 or bool(spoken_of) or bool(regex.match(r" (?:is|are) ", after))


def _spans(text: str, surely: bool) -> Iterator[tuple[tuple[int, int], tuple[str, ...], Tone | None]]:
    for tone in Tone:
        bare = (
            rf"(?<=^|[,.:;] |\b(?:an?|it|them|something|and|too|so|prefer|not|nothing|keep \w+) ){tone}(?:er)?"
            rf"(?= ?(?:$|[,.;!?\n]|and |or |but |this |please|<mood>|<medium>|<platform>))"
        )
        for found in expression(f"<{tone}>|{bare}").finditer(text):
            yield found.span(), (), tone
    one = _one_color()
    for found in expression(rf"<monochrome>(?: (?:in )?(?P<run>{one}))?").finditer(text):
        hue = color_named(found["run"] or "")
        yield found.span(), (hue, shifted(hue, 0.2)) if hue else (BLACK, WHITE), None
        text = text[: found.start()] + ";" * len(found[0]) + text[found.end() :]
    for run in expression(
        rf"{one}(?:(?:,? (?:and|or|nor|&|\+) |, ?(?!\w+ (?:is|are) )|/|-and-| \(){one}\)?){{0,7}}"
    ).finditer(text):
        colors = list(expression(one).finditer(run[0]))
        if surely or _is_about_color(run, colors):
            exact = [color for color in colors if not color["name"]] if "(#" in run[0] else colors
            yield run.span(), tuple(map(_hexadecimal, exact)), None


def color_named(text: str) -> str | None:
    """The colour that the whole text names. Words such as "cream", which a brief may mean otherwise, count here."""
    found = expression(_one_color()).fullmatch(text.strip())
    return _hexadecimal(found) if found else None


def colors_named(text: str) -> list[str]:
    """Empty unless the text is nothing but a list of colours."""
    named = [color_named(one) for one in regex.split(r"(?i),? and |, | & |/", text)]
    return [color for color in named if color] if all(named) else []


def hues_named(text: str) -> list[str]:
    """Those of the words that are plainly colours, whatever they describe. Black, white and grey have none."""
    plain = table("colors")["plain"]
    return [plain[word] for word in words_of(text.casefold()) if word in plain and has_hue(plain[word])]


def color_mentions(text: str, surely: bool = False) -> list[Mention]:
    """`surely` says that the text is about a design's look, so that "sage" and "cream" in it can only be colours."""
    spans = sorted(_spans(text, surely), key=lambda found: found[0])
    # A word for or against reaches only as far as the next colour.
    lefts, rights = [0, *(end for (_, end), _, _ in spans)], [*(start for (start, _), _, _ in spans[1:]), len(text)]
    mentions = []
    for ((start, end), colors, tone), left, right in zip(spans, lefts, rights, strict=False):
        before, after = clause_round(text, Span(start, end), Span(left, right))
        runs_on = right < len(text) and after == text[end:right]
        mentions.append(Mention(colors, tone, Span(start, end), before, "" if runs_on else after))
    return mentions


@dataclass(frozen=True)
class ColorOrders:
    wanted: tuple[str, ...]
    avoided: tuple[str, ...]
    tone: Tone | None
    exact: Colors


def tone_meant(mention: Mention) -> Tone | None:
    if mention.tone and mention.refused:
        return Tone.LIGHT if mention.tone is Tone.DARK else Tone.DARK
    return mention.tone


def _tone_implied(colors: list[str]) -> Tone | None:
    """In "black and gold" the black is the ground, and in "blue and white" the white is."""
    neutrals = [lch(color)[0] for color in colors if not has_hue(color)]
    tones = {Tone.DARK if lightness < 0.5 else Tone.LIGHT for lightness in neutrals if not 0.35 < lightness < 0.9}
    return tones.pop() if len(tones) == 1 and len(neutrals) < len(colors) else None


def _exact_colors(text: str) -> Colors:
    """A code that is given a use, as in "#999999 text on white", is as binding as the brief's own fields."""
    uses = {"background": "background|bg", "text": "text|type|font", "accent": "accent|button"}
    exact = {}
    for use, words in uses.items():
        after_its_use = (
            rf"\b(?:{words})(?: colou?r)?(?: is| in| of)?[ :(]{{1,3}}"
            rf"(?P<code>{_HEX})(?! (?:{'|'.join(uses.values())}) ?(?:$|[,.]))"
        )
        if found := expression(rf"{after_its_use}|(?P<code>{_HEX})\)? (?:{words})\b(?![ :(]{{1,3}}#)").search(text):
            exact[use] = Color(found["code"]).to_string(hex=True)
    if "text" in exact and (found := expression(rf"\bon (?:an? )?({_HEX}|white\b|black\b)").search(text)):
        exact.setdefault("background", Color(found[1]).to_string(hex=True))
    return Colors(**exact)


def color_orders(instructions: str) -> ColorOrders:
    """What a brief's instructions order. A colour that someone else uses is none."""
    avoided: dict[str, None] = {}
    wanted: list[str] = []
    mentions = [
        mention for mention in color_mentions(instructions, surely=True) if mention.refused or not mention.is_anothers
    ]
    for mention in mentions:
        if mention.refused:
            avoided |= dict.fromkeys(mention.colors)
        elif mention.colors:
            wanted = [*(() if mention.replaces else wanted), *mention.colors]
    wanted = [color for color in dict.fromkeys(wanted) if color not in avoided]
    tone = next(filter(None, map(tone_meant, mentions)), None) or _tone_implied(wanted)
    return ColorOrders(tuple(wanted), tuple(avoided), tone, _exact_colors(instructions))
