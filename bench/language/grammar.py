"""A small grammar for the tagger to beat. It marks every clause, and marks outrank the tagger."""

from collections.abc import Iterator

import regex

from makeready.language.briefs.stretches import Label, Mark
from makeready.language.colors import color_mentions
from makeready.language.facts import Kind, facts
from makeready.language.spans import clauses
from makeready.language.vocabulary import expression

_OPENING = expression(r".*?<medium>(?:$| (?:for|about|saying|that (?:says|reads)|advertising)(?: an?| the| our| my)? )")
_WISH = expression(r"<mood>|<colored_part>|^(?:make|keep) it\b")
_CHAT = expression(r"<asking>|<platform>|^(?:(?:<filler>|<make>|<minor>) ?)+$")


def _label(clause: str, is_first: bool, is_list: bool) -> Label:
    kinds = {kind for _, kind in facts(clause)}
    if not kinds and (_WISH.search(clause) or color_mentions(clause)):
        return Label.LOOK
    if not kinds and _CHAT.search(clause):
        return Label.REQUEST
    if is_first:
        return Label.HEADLINE
    if kinds & {Kind.PRICE, Kind.PERCENTAGE}:
        return Label.ITEM if is_list else Label.OFFER
    return Label.CTA if kinds & {Kind.LINK, Kind.PHONE} else Label.DETAILS


def marks(text: str) -> Iterator[Mark]:
    is_first, is_list = True, len(regex.findall(r"\p{Sc}", text)) > 2
    for clause in (span.of(text) for span in clauses(text)):
        if opening := _OPENING.match(clause):
            yield Label.REQUEST, opening[0]
            clause = clause[opening.end() :]
        if clause:
            yield (label := _label(clause, is_first, is_list)), clause
            is_first = is_first and not label.is_copy
