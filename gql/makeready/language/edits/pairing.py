"""Pairs the changes of a request with the parts that they are for."""

from dataclasses import replace
from itertools import pairwise

import regex

from makeready.design.document.document import Document
from makeready.language.edits.requests import NEW_WORDS, Label, Phrase, Request
from makeready.language.edits.targets import UNIT, matching, named_tag
from makeready.language.english import words_of
from makeready.language.facts import facts
from makeready.language.vocabulary import expression

_REPEATABLE = (Label.SIZE, Label.WORDS, Label.ADDED, Label.COLOR)
_OPPOSITES = ((Label.LARGER, Label.SMALLER), (Label.DARKER, Label.LIGHTER), (Label.REMOVE, Label.WORDS))

Pair = tuple[list[Phrase], Phrase]


def _groups(request: Request) -> list[list[Phrase]]:
    """Its parts, with those together that "and" joins."""
    groups, between = list[list[Phrase]](), "\n"
    # In "put X before Y", Y is what the request is about.
    naming = (Label.ABOVE, Label.BELOW, Label.PART) if request.of(Label.ADDED) else (Label.PART,)
    for phrase in request.phrases:
        # "That line" points back at a part that is named already.
        points_back = groups and (between.endswith(" that") or expression(UNIT).fullmatch(phrase.words))
        if phrase.label not in naming or points_back or not phrase.is_sure:
            between += f" {phrase.words}"
        else:
            is_joined = expression(r"(?:,|and|or|nor|&|\+|the|our|also| )+").fullmatch(between)
            groups, between = [*groups[:-1], [*groups[-1], phrase]] if is_joined else [*groups, [phrase]], ""
    # In "the logo's fine, lock it" the name is in the reason.
    owners = expression(r"\b(?!(?:it|that|there|let|s?he)['’])(\w+)['’]s ").findall(request.said)
    owners += [word for word in words_of(request.said) if request.of(Label.LOCK) and named_tag(word)]
    meant = [owner for owner in owners if request.of(Label.REMOVE, Label.LOCK) or named_tag(owner)]
    return groups or [[Phrase(Label.PART, owner)] for owner in meant[:1]]


def _is_torn(pairs: list[Pair], request: Request) -> bool:
    new = request.of(Label.WORDS)
    is_cut = len(new) > len(request.of(Label.PART)) > 0 and not all(facts(one.words) for one in new)
    return is_cut or any(
        own == others
        and ((one.label, other.label) in _OPPOSITES or (Label.REMOVE is one.label is not other.label and own[1:]))
        for own, one in pairs
        for others, other in pairs
    )


def _with_whole_names(request: Request, document: Document) -> Request:
    """On a menu, "flat white" is a name and no order to make anything white."""
    phrases = list(request.phrases[:1])
    for phrase in request.phrases[1:]:
        both = f"{phrases[-1].words} {phrase.words}"
        if {phrases[-1].label, phrase.label} == {Label.PART, Label.COLOR} and matching(document, regex.escape(both)):
            phrases[-1] = replace(phrases[-1], label=Label.PART, words=both, chance=1)
        else:
            phrases.append(phrase)
    return replace(request, phrases=tuple(phrases))


def paired(request: Request, document: Document) -> list[Pair]:
    """Each change with the nearest parts. There are none if any of it is in doubt."""
    request = _with_whole_names(request, document)
    groups = _groups(request)
    # In "take it off the top" nothing is to be moved.
    is_unmoved = request.of(Label.REMOVE, Label.ADDED) and len(groups) < 2
    idle = (Label.PLACE, Label.ABOVE, Label.BELOW) if is_unmoved else ()
    asked = [one for one in request.phrases if one.label not in (Label.OTHER, Label.PART, *idle)]
    # "It's a bit dark, lighten it" asks once.
    asked = [
        one
        for one in asked
        if one.is_sure or not any(own.is_sure for own in request.of(one.label)) or one.label in NEW_WORDS
    ]
    changes = {(one.label, one.words * (one.label in _REPEATABLE or len(groups) > 1)): one for one in asked}
    if places := [one for one in changes.values() if one.label is Label.PLACE and len(groups) < 2]:
        changes[Label.PLACE, ""] = replace(places[0], words=" ".join(one.words for one in request.of(Label.PLACE)))
    pairs = []
    for place, change in enumerate(changes.values()):
        gaps = [
            max(change.start - own[-1].start - len(own[-1].words), own[0].start - change.start - len(change.words))
            for own in groups
        ]
        nearest = place if len(groups) == len(changes) else gaps.index(min(gaps)) if groups else None
        pairs.append(([] if nearest is None else groups[nearest], change))
    is_aimless = request.of(Label.PART) and not groups
    return pairs if all(one.is_sure for one in asked) and not is_aimless and not _is_torn(pairs, request) else []


def trails_off(request: Request) -> bool:
    """Whether some new words may go on further than they were taken to."""
    return any(
        one.label in NEW_WORDS and not (one.is_quoted or regex.search(r"[\d%]$", one.words) or following.is_sure)
        for one, following in pairwise(request.phrases)
        if following.label is Label.OTHER
    )
