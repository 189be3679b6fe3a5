"""The embedding model that needs no key: all-MiniLM-L6-v2 as 8-bit ONNX, on one thread."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from makeready.errors import UnavailableError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""Other weights under the same name would give vectors that cannot be compared with the stored ones."""
DIMENSIONS = 384
WINDOW = 256
"""How many tokens the model reads, as `count_tokens` counts them. The rest of a longer text is ignored."""

_TOKENIZER, _GRAPH = "tokenizer.json", "onnx/model_quantized.onnx"
_PIECES_A_WORD = 5
_UNKNOWN_PIECE = 100
_LARGEST_WEIGHT = 64
"""The published graph uses seven of its eight bits, so that no processor's sums overflow."""
_loading = threading.Lock()


@dataclass(frozen=True)
class LocalModel:
    tokenizer: CompiledTokenizer
    session: "InferenceSession"


class _Embed:
    """One text a call: inside a batch the 8-bit model's answer depends on the other texts."""

    def __call__(self, text: str) -> NDArray[np.float32]:
        """A unit vector."""
        pooled: NDArray[np.float32] = _token_vectors(_token_ids(text)).mean(axis=0)
        return pooled / np.float32(np.linalg.norm(pooled))

    def words(self, words: Sequence[str], adapter: Path) -> NDArray[np.float32]:
        """A row for each of up to 100 words, with its meaning among them, from the model as fine-tuned for one task."""
        first, last = _token_ids("")
        pieces = list(map(word_pieces, words))
        cases = [letter_case(word) for word, own in zip(words, pieces, strict=True) for _ in own]
        vectors = _token_vectors([first, *chain.from_iterable(pieces), last], adapter, [0, *cases, 0])
        ends = np.cumsum([1, *map(len, pieces)])
        return np.array([vectors[start:end].mean(axis=0) for start, end in pairwise(ends)])


embed = _Embed()


def _token_ids(text: str) -> list[int]:
    with _loading:
        tokenizer = _tokenizer()
    window = Truncation(max_length=WINDOW)
    return list(tokenizer.encode(encodable(text), padding=None, truncation=window, encode_special_tokens=True).ids)


def word_pieces(word: str) -> list[int]:
    return _token_ids(word)[1:-1][:_PIECES_A_WORD] or [_UNKNOWN_PIECE]


def letter_case(word: str) -> int:
    """The tokenizer drops capitals, so an adapted model gets them as the token's type: none, the first, or all."""
    return 2 if len(word) > 1 and word.isupper() else int(word[0].isupper())


def _token_vectors(token_ids: list[int], adapter: Path | None = None, types: Sequence[int] = ()) -> NDArray[np.float32]:
    with _loading:
        session = _session(adapter)
    ids = np.array([token_ids], dtype=np.int64)
    kinds = np.array([types], dtype=np.int64) if types else np.zeros_like(ids)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": kinds}
    vectors: NDArray[np.float32] = session.run(None, inputs)[0][0]
    return vectors


def count_tokens(text: str) -> int:
    """The text's length in tokens, with the two that mark its start and end."""
    with _loading:
        tokenizer = _tokenizer()
    return len(tokenizer.encode(encodable(text), padding=None, truncation=None, encode_special_tokens=True))


def encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(model_file(MODEL, REVISION, _TOKENIZER)).compile()


@cache
def _session(adapter: Path | None) -> "InferenceSession":
    return open_session(_adapted(adapter) if adapter else graph_file())


def graph_file() -> str:
    return model_file(MODEL, REVISION, _GRAPH)


def is_downloaded() -> bool:
    from huggingface_hub import try_to_load_from_cache

    return all(isinstance(try_to_load_from_cache(MODEL, name, revision=REVISION), str) for name in (_TOKENIZER, _GRAPH))


def _adapted(adapter: Path) -> bytes:
    """The graph with a low-rank change (LoRA) added to each matrix for which the file has a `.down` and an `.up`.

    The file's `cases` take the place of the token types.
    """
    import onnx
    from onnx.numpy_helper import from_array, to_array

    model = onnx.load(graph_file())
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    with np.load(adapter) as changes:
        for node in (node for node in model.graph.node if f"{node.name}.up" in changes):
            weights, scales = tensors[node.input[1]], tensors[node.input[1].replace("_quantized", "_scale")]
            down, up = (changes[f"{node.name}.{factor}"].astype(np.float32) for factor in ("down", "up"))
            changed = to_array(weights) * to_array(scales) + down @ up
            scale = np.abs(changed).max(axis=0) / np.float32(_LARGEST_WEIGHT)
            weights.CopyFrom(from_array(np.round(changed / scale).astype(np.int8), weights.name))
            scales.CopyFrom(from_array(scale, scales.name))
        cases = changes["cases"].astype(np.float32)
    step = np.abs(cases).max() / np.float32(127)
    table = {"quantized": np.round(cases / step + 128).astype(np.uint8), "scale": step, "zero_point": np.uint8(128)}
    for part, values in table.items():
        name = f"embeddings.token_type_embeddings.weight_{part}"
        tensors[name].CopyFrom(from_array(np.asarray(values), name))
    return bytes(model.SerializeToString())


def open_session(graph: str | bytes) -> "InferenceSession":
    """Of a file or of the graph itself."""
    # ONNX Runtime reports usage to its maker unless this is set before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    # Imported here because it takes a noticeable time, and many processes never embed.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def model_file(model: str, revision: str, name: str) -> str:
    """The cached file, which is downloaded with a progress bar the first time."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, name, revision=revision)
    if isinstance(cached, str):
        return cached
    try:
        return hf_hub_download(model, name, revision=revision)
    except Exception as error:
        raise UnavailableError(
            f"The model {model} could not be downloaded ({type(error).__name__}). Check the connection to "
            "Hugging Face, or point HF_HOME at a folder that already holds the model."
        ) from error
