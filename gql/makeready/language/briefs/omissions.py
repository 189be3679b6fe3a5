"""Lists the words of a brief that are not printed, unless they are plainly no more than an instruction."""

from collections.abc import Iterator, Sequence

from makeready.design.brief import Omission
from makeready.design.checks.message import unaccounted
from makeready.language.briefs.canvas import without_canvas
from makeready.language.briefs.stretches import Label, Stretch
from makeready.language.briefs.wording import Wording
from makeready.language.colors import color_named
from makeready.language.english import repeats, words_of
from makeready.language.spans import Span, sentences
from makeready.language.vocabulary import expression

_TO_PRINT = "Put it in quotation marks to print it."
_REASONS = {
    Label.REQUEST: f"It was read as an instruction. {_TO_PRINT}",
    Label.LOOK: f"It was read as a wish about the look. {_TO_PRINT}",
    Label.ABOUT: f"It was read as background. {_TO_PRINT}",
    Label.PICTURE: "Pictures are not drawn from a description. Upload a photo to show one.",
}
_DOUBT = 0.1
"""Words that are this likely to be copy are listed, however much they look like an instruction."""
_UNPLACED = "The copy that was given takes its place."


def omissions(text: str, stretches: Sequence[Stretch], wording: Wording) -> Iterator[Omission]:
    listed = (words for item in wording.items for _, words in item if words)
    printed = " ".join([*wording.copy.by_role().values(), *listed])
    telling = [Span(*word) for word in unaccounted(text, [printed])]
    for stretch in wording.unplaced:
        is_subject = stretch.label is Label.HEADLINE and not stretch.dictated
        if any(map(stretch.span.meets, telling)) or not (is_subject or repeats(stretch.span.of(text), printed)):
            yield Omission(text=stretch.span.of(text), reason=_UNPLACED)
    for stretch in (one for one in stretches if not one.label.is_copy):
        for sentence in sentences(stretch.span.of(text)):
            span = Span(stretch.span.start + sentence.start, stretch.span.start + sentence.end)
            is_doubtful = any(chance > _DOUBT for word, chance in stretch.chances if span.holds(word))
            if is_doubtful or any(map(span.meets, telling)) or not _is_explained(span.of(text), printed):
                yield Omission(text=span.of(text), reason=_REASONS[stretch.label])


def _is_explained(words: str, printed: str) -> bool:
    """Whether each word is a format, a colour, a mood, a word of any request, or printed anyway.

    It is not enough that the tagger was sure: it can be sure that "Quiet please" is a wish about the look.
    """
    known = expression("<filler>|<make>|<mood>|<colored_part>|<denying>|<intensity>")
    rest = (word for word in words_of(without_canvas(words)) if not (known.fullmatch(word) or color_named(word)))
    return repeats(" ".join(rest), printed)
