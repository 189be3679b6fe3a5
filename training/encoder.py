"""The embedding model in PyTorch, made from the very graph that the product runs, with low-rank changes to learn."""

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import nn
from torch.nn import functional

from makeready.models.local import DIMENSIONS, graph_file

LAYERS, HEADS, RANK = 6, 12, 32
CASE_PACE = 0.1
"""The embeddings are small numbers, so they must learn in smaller steps."""


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        graph = onnx.load(graph_file()).graph
        arrays = {tensor.name: to_array(tensor).astype(np.float32) for tensor in graph.initializer}
        self.fixed = {name: torch.tensor(array) for name, array in arrays.items() if "_quantized" not in name}
        for name in (name.removesuffix("_quantized") for name in arrays if name.endswith("_quantized")):
            steps = arrays[f"{name}_quantized"] - arrays[f"{name}_zero_point"]
            self.fixed[name] = torch.tensor(steps * arrays[f"{name}_scale"])
        products = (node for node in graph.node if node.op_type == "MatMulInteger")
        self.matrices = {node.name: self.fixed[node.input[1].removesuffix("_quantized")] for node in products}
        self.adapted = list(self.matrices)
        self.cases = nn.Parameter(torch.zeros(3, DIMENSIONS))
        shapes = [self.matrices[name].shape for name in self.adapted]
        self.down = nn.ParameterList(torch.randn(rows, RANK) / rows**0.5 for rows, _ in shapes)
        self.up = nn.ParameterList(torch.zeros(RANK, columns) for _, columns in shapes)

    def _linear(self, path: str, values: torch.Tensor) -> torch.Tensor:
        name = f"/{path}/MatMul_quant"
        result = values @ self.matrices[name] + self.fixed[f"{path.replace('/', '.')}.bias"]
        return result + values @ self.down[self.adapted.index(name)] @ self.up[self.adapted.index(name)]

    def _normal(self, path: str, values: torch.Tensor) -> torch.Tensor:
        weight, bias = (self.fixed[f"{path.replace('/', '.')}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(values, (DIMENSIONS,), weight, bias, eps=1e-12)

    def _output(self, path: str, values: torch.Tensor, before: torch.Tensor) -> torch.Tensor:
        return self._normal(path, before + self._linear(f"{path}/dense", values))

    def _types(self) -> torch.Tensor:
        return self.fixed["embeddings.token_type_embeddings.weight"][0] + CASE_PACE * self.cases

    def forward(self, pieces: torch.Tensor, cases: torch.Tensor) -> torch.Tensor:
        """Piece 0 is padding."""
        table = {name: self.fixed[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position")}
        values = table["word"][pieces] + table["position"][: pieces.shape[1]] + self._types()[cases]
        values = self._normal("embeddings", values)
        for path in (f"encoder/layer.{layer}" for layer in range(LAYERS)):
            heads = (
                self._linear(f"{path}/attention/self/{part}", values).unflatten(2, (HEADS, -1)).transpose(1, 2)
                for part in ("query", "key", "value")
            )
            attended = functional.scaled_dot_product_attention(*heads, (pieces != 0)[:, None, None])
            values = self._output(f"{path}/attention/output", attended.transpose(1, 2).flatten(2), values)
            widened = functional.gelu(self._linear(f"{path}/intermediate/dense", values))
            values = self._output(f"{path}/output", widened, values)
        return values

    def arrays(self) -> dict[str, torch.Tensor]:
        factors = zip(self.adapted, self.down, self.up, strict=True)
        changes = {key: own for name, down, up in factors for key, own in ((f"{name}.down", down), (f"{name}.up", up))}
        return changes | {"cases": self._types()}
