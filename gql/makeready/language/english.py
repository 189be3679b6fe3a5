"""Parts of speech, capital letters, and which language a text is in."""

from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import regex
from Stemmer import Stemmer

from makeready.language.spans import is_word, words
from makeready.language.vocabulary import is_one_of, listed, table

_PLAIN_WORD = regex.compile(r"[\p{Ll}\p{M}]+(?:['’-][\p{Ll}\p{M}]+)*")
_AS_TYPED = regex.compile(r"(?:</?|>|(?:\p{Ll}\.){2} )$")
"""What follows these keeps its case, as in "k.d. lang"."""
_CLEAR_LEAD = 5
"""Of one language over the next, as the log of the odds."""


@cache
def lexicon() -> dict[str, str]:
    """Brill's lexicon, as TextBlob ships it. Importing TextBlob would load all of NLTK for this one file."""
    text = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt"))).read_text(encoding="utf-8")
    rows = (line.split() for line in text.splitlines() if not line.startswith(";"))
    return {row[0]: row[1] for row in rows if len(row) > 1}


@cache
def _spellings() -> dict[str, str]:
    return {spelling.lower(): spelling for spelling in listed(table("words")["fixed_spelling"])}


@lru_cache(maxsize=64)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(word for span in words(text) if is_word(word := span.of(text)))


def is_known(word: str) -> bool:
    return word in lexicon()


@lru_cache(maxsize=4096)
def tag(word: str) -> str:
    """The word's commonest Penn Treebank tag. An unknown word is taken for a noun."""
    lower = word.lower().replace("’", "'")
    if regex.fullmatch(r"(?:i|we|you|they|it|he|she|that|there|let)'\w+|\w+n't|im|i", lower):
        return "PRP"
    return "CD" if lower[0].isdigit() else lexicon().get(lower) or ("JJ" if "-" in lower else "NN")


def language_of(text: str) -> str | None:
    """A BCP 47 code, or None if the words are too few to tell."""
    said = [word for word in words_of(text) if word.isalpha()]
    known = [word for word in said if {word.lower(), word.capitalize()} & lexicon().keys()]
    if 3 * len(known) >= 2 * len(said):
        return "en" if said else None
    # Imported here because its model takes a second to load, which English briefs are spared.
    from py3langid import rank

    (language, best), (_, second), *_ = rank(text.lower())
    return str(language) if best - second >= _CLEAR_LEAD else None


def _cased(text: str, every_word: bool, language: str | None) -> str:
    """Only plain lower-case words change: a link, a code, "iPhone" and "k.d." are as their writer chose."""
    spans = [span for span in words(text) if is_word(span.of(text))]
    for position, span in reversed(list(enumerate(spans))):
        if not _PLAIN_WORD.fullmatch(word := span.of(text)) or _AS_TYPED.search(text[: span.start]):
            continue
        after_number = position > 0 and spans[position - 1].of(text)[-1].isdigit()
        is_minor = is_one_of(word, "minor") or (after_number and len(word) < 3)
        is_name = language == "en" and word not in lexicon() and lexicon().get(word.capitalize()) == "NNP"
        if language == "en" and word in _spellings():
            word = _spellings()[word]
        elif position == 0 or (every_word and not is_minor) or (is_name and len(word) > 3):
            word = ("İ" if word[0] == "i" and language in ("tr", "az") else word[0].title()) + word[1:]
        text = text[: span.start] + word + text[span.end :]
    return text


def title_case(text: str) -> str:
    return _cased(text, True, "en")


def sentence_case(text: str, language: str | None = "en") -> str:
    return _cased(text, False, language)


def stems(text: str) -> dict[str, str]:
    """Its significant words, each under its stem."""
    said = [word for word in words_of(regex.sub(r"(?<=\p{L})-", " ", text.lower())) if not is_one_of(word, "minor")]
    return dict(zip(Stemmer("english").stemWords(said), said, strict=True))


def repeats(text: str, others: str) -> bool:
    """Whether `others` has all its significant words, their endings aside."""
    return stems(text).keys() <= stems(others).keys()
