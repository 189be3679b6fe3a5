"""Vectors for the fixed phrases that briefs are compared with. Most are shipped, so a new process starts quickly."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from makeready.language.vocabulary import DATA

Vector = NDArray[np.float32]


class Embed(Protocol):
    """Always all-MiniLM-L6-v2: the shipped vectors and weights, and every threshold here, belong to that model."""

    def __call__(self, text: str) -> Vector: ...

    def __hash__(self) -> int: ...

    def words(self, words: Sequence[str], adapter: Path) -> Vector: ...


_VECTORS_FILE = DATA / "vectors.npz"


def _compact(vector: Vector) -> NDArray[np.int8]:
    """Five bits a dimension keep cosines to about 0.005, and compress well."""
    compact: NDArray[np.int8] = np.round(vector / np.abs(vector).max() * 15).astype(np.int8)
    return compact


@cache
def shipped_vectors() -> dict[str, NDArray[np.int8]]:
    with np.load(_VECTORS_FILE) as stored:
        return dict(zip(stored["phrases"].tobytes().decode().split("\n"), stored["vectors"], strict=True))


def stored_vector(phrase: str, embed: Embed) -> Vector:
    """A phrase that is not shipped is embedded now, so editing the data needs no rebuild."""
    shipped = shipped_vectors()
    row = (shipped[phrase] if phrase in shipped else _compact(embed(phrase))).astype(np.float32)
    return row / np.float32(np.linalg.norm(row))


@lru_cache(maxsize=128)
def stored_vectors(phrases: tuple[str, ...], embed: Embed) -> Vector:
    return np.array([stored_vector(phrase, embed) for phrase in phrases])


def write_vectors(phrases: Iterable[str], embed: Embed) -> None:
    ordered = sorted(set(phrases))
    np.savez_compressed(
        _VECTORS_FILE,
        phrases=np.frombuffer("\n".join(ordered).encode(), np.uint8),
        vectors=np.array([_compact(embed(text)) for text in ordered]),
    )
