"""Finds the links, phone numbers, prices, dates, times and codes in a text. None is converted."""

from collections.abc import Iterator
from datetime import datetime
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from icu4py.messageformat import MessageFormat
from phonenumbers import Leniency, PhoneNumberMatcher

from makeready.language.spans import Span

_TO = r" ?(?:[-–—/&+]|\b(?:to|till?|until|and|through)\b) ?"
_AMOUNT = r"\d+(?:[.,]\d+)*"
_PRICE = (
    rf"\p{{Sc}} ?{_AMOUNT}[km]?\b\+?"
    rf"|\b{_AMOUNT} ?(?:\p{{Sc}}(?!\d)|円|元|(?:usd|eur|gbp|chf|kr|zł|tl|euros?|pounds|dollars)\b)"
    r"|\b\d{1,2}p\b"
)
_CLOCK = r"(?:\b\d{1,2}(?:[:.]\d\d)? ?(?:[ap]\.m\.|[ap]m\b|uhr\b|o['’]clock)|\b\d{1,2}(?::\d\d|h(?:\d\d)?)\b|\bnoon\b)"
_HOUR = r"\b[012]?\d(?:[:.]\d\d)?\b"
_DAY = r"(?<![\d:.])[0-3]?\d(?:st|nd|rd|th|er)?\b(?![:.]\d| ?[ap]m)"
_PHONE_DIGITS = 7
_DIALLING_PLANS = ("US", "GB")
"""Between them they allow the lengths that most countries' local numbers have."""


class Kind(StrEnum):
    """Where two could be read in the same words, the earlier is."""

    LINK = "link"
    PRICE = "price"
    PERCENTAGE = "percentage"
    DATE = "date"
    PHONE = "phone number"
    TIME = "time"
    CODE = "code"


class Fact(NamedTuple):
    span: Span
    kind: Kind


def _calendar_names(pattern: str, language: str) -> str:
    """The names that ICU has for the months or the weekdays, as alternatives of an expression."""
    days = [datetime(2024, month, day, 12) for month in range(1, 13) for day in (10, 11)]
    formats = [MessageFormat(f"{{day,date,{pattern}}}", locale) for locale in {language, "en_US", "en_GB"}]
    names = {name.rstrip(".") for one in formats for day in days for name in one.format({"day": day}).split("|")}
    return "|".join(map(regex.escape, sorted(names, key=lambda name: (-len(name), name))))


@cache
def _patterns(language: str) -> dict[Kind, regex.Pattern[str]]:
    month = rf"\b(?:{_calendar_names('MMMM|MMM', language)})\b"
    weekday = rf"\b(?:{_calendar_names('EEEE|EEE', language)}|tues|weds|thurs?)s?\b"
    days, year = rf"{_DAY}(?:{_TO}{_DAY})?", r"(?:,? (?:19|20)\d\d\b)?"
    dated = rf"{days}\.? (?:of |de )?{month}{year}|{month}\.? {days}{year}|\b\d{{1,4}}([./-])\d\d?\1\d{{2,4}}\b"
    date = (
        rf"(?:(?:{weekday},? (?:the )?)?(?:{dated})|(?:(?:this|next) )?{weekday}(?: (?:the )?\d\d?(?:st|nd|rd|th)\b)?)"
    )
    sources = {
        Kind.LINK: r"(?:https?://|www\.)\S*[\w/]|(?<![\w.])(?:[\w.+-]+@)?(?:[\w-]{2,}\.)+[a-z]{2,}\b(?:/\S*\w)?|\B@\w+",
        Kind.CODE: r"(?<=\bcode:? )(?-i:[\p{Lu}\d]{3,})\b|\b(?-i:\p{Lu}{3,}\d+)\b",
        Kind.PRICE: _PRICE,
        Kind.PERCENTAGE: rf"\b{_AMOUNT} ?%|%{_AMOUNT}",
        Kind.DATE: rf"{date}(?:{_TO}{date})*|\b(?:today|tonight|tomorrow)\b",
        Kind.TIME: rf"(?:(?:{_CLOCK}|{_HOUR}){_TO})?{_CLOCK}(?:{_TO}(?:{_CLOCK}|{_HOUR}(?! \w)))?"
        rf"|(?<!(?:ages?|aged|grades?|years?) ){_HOUR}(?: ?[-–] ?| till? ){_HOUR}|\b[012]?\d\.[0-5][05]\b",
    }
    return {kind: regex.compile(source, regex.IGNORECASE) for kind, source in sources.items()}


def _spans(kind: Kind, text: str, language: str) -> Iterator[Span]:
    if kind is not Kind.PHONE:
        yield from (Span(*found.span()) for found in _patterns(language)[kind].finditer(text))
        return
    for plan in _DIALLING_PLANS * (sum(map(str.isdigit, text)) >= _PHONE_DIGITS):
        for number in PhoneNumberMatcher(text, plan, Leniency.POSSIBLE):
            is_hours = _patterns(language)[Kind.TIME].fullmatch(number.raw_string)
            if sum(map(str.isdigit, number.raw_string)) >= _PHONE_DIGITS and not is_hours:
                yield Span(number.start, number.end)


@lru_cache(maxsize=64)
def facts(text: str, language: str | None = None) -> tuple[Fact, ...]:
    """In the text's order."""
    found: list[Fact] = []
    for kind in Kind:
        for span in _spans(kind, text, language or "en"):
            if not any(span.meets(earlier.span) for earlier in found):
                found.append(Fact(span, kind))
    return tuple(sorted(found))
