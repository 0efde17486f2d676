"""T5's encoder as an ONNX graph.

The graph is written node by node and not traced. That takes a second or two, and it uses ONNX Runtime's fused
attention, norm and GELU, which its optimiser does not find in a traced T5.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper, save_model
from torch import Tensor

from whichone.files import atomic

FUSED = "com.microsoft"
ALIGNMENT = 65536  # So that the weights can be mapped into memory on every system.


class _Graph:
    """Collects nodes, and streams weights to a file of their own: a protobuf holds 2 GB at most."""

    def __init__(self, weights: Mapping[str, Tensor], file: BinaryIO, file_name: str) -> None:
        self.weights, self.file, self.file_name = weights, file, file_name
        self.nodes: list[NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: Any, kind: type = np.int64) -> str:
        return self.op("Constant", value=numpy_helper.from_array(np.asarray(value, dtype=kind)))

    def weight(self, name: str, transpose: bool = False) -> str:
        return self.store(name, self.weights[name].T if transpose else self.weights[name])

    def store(self, name: str, value: Tensor) -> str:
        if name not in self.tensors:
            array = value.detach().contiguous().numpy()
            offset = self.file.seek(-self.file.tell() % ALIGNMENT, 1)
            self.file.write(array.data)
            tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
            tensor.data_location = TensorProto.EXTERNAL
            for key, entry in (("location", self.file_name), ("offset", offset), ("length", array.nbytes)):
                tensor.external_data.add(key=key, value=str(entry))
            self.tensors[name] = tensor
        return name

    def linear(self, x: str, *names: str) -> list[str]:
        """`x` times each of the named matrices."""
        return [self.op("MatMul", x, self.weight(name, transpose=True)) for name in names]

    def norm(self, x: str, name: str, epsilon: float) -> str:
        return self.op("SimplifiedLayerNormalization", x, self.weight(name), axis=-1, epsilon=epsilon)


class _Int8Graph(_Graph):
    """Multiplies in 8-bit integers, with a scale for each token and for each column of a matrix.

    A few of T5's tokens are far larger than the rest. With the usual one scale for a whole input, the
    rest round to zero.
    """

    def linear(self, x: str, *names: str) -> list[str]:
        op, constant = self.op, self.constant
        lowest, highest = (op(kind, x, axes=[0, 2], keepdims=0) for kind in ("ReduceMin", "ReduceMax"))
        largest = op("Max", highest, op("Neg", lowest), constant(1e-20, np.float32))
        scale, zero = op("Div", largest, constant(127, np.float32)), constant(128, np.uint8)
        rounded = op("QuantizeLinear", x, scale, op("Expand", zero, op("Shape", scale)), axis=1)
        scale = op("Unsqueeze", scale, constant([0, 2]))
        products = []
        for name in names:
            matrix, steps = quantise(self.weights[name].detach())
            matrix_name, steps_name = self.store(name, matrix.T), self.store(f"{name}.steps", steps)
            products.append(op("MatMulIntegerToFloat", rounded, matrix_name, scale, steps_name, zero, domain=FUSED))
        return products


def quantise(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """[outputs, inputs] -> the same in int8, and each output's step.

    AVX2 adds the products of neighbouring inputs in 16 bits, so no two neighbours may add up to more than 128.
    """
    pairs = torch.nn.functional.pad(matrix, (0, matrix.shape[1] % 2)).unflatten(1, (-1, 2))
    steps = torch.maximum(matrix.abs().amax(1), (pairs[..., 0] + pairs[..., 1]).abs().amax(1)).clamp(min=1e-20) / 127
    return (matrix / steps[:, None]).round_().to(torch.int8), steps


def _buckets(count: int, farthest: int) -> Tensor:
    """T5's bucket for each distance from -farthest to farthest: exact when near, logarithmic beyond."""
    distance = torch.arange(-farthest, farthest + 1)
    side, exact = count // 2, count // 4
    far = exact + (torch.log(distance.abs().clamp(min=1) / exact) / math.log(farthest / exact) * (side - exact)).long()
    return (distance > 0) * side + torch.where(distance.abs() < exact, distance.abs(), far.clamp(max=side - 1))


def _position_bias(graph: _Graph, config: Mapping[str, Any]) -> tuple[str, str]:
    """[1, heads, tokens, tokens], computed once for all layers; and its `rows`, with all before them far away."""
    op, constant = graph.op, graph.constant
    farthest = config.get("relative_attention_max_distance", 128)
    buckets = constant(_buckets(len(graph.weights["positions"]), farthest))
    by_distance = op("Gather", graph.weight("positions", transpose=True), buckets, axis=1)
    position = op("Range", constant(0), op("Size", "ids"), constant(1))
    distance = op("Sub", position, op("Unsqueeze", position, constant([1])))
    column = op("Clip", op("Add", distance, constant(farthest)), constant(0), constant(2 * farthest))
    heads = graph.weights["positions"].shape[1]
    columns = op("Expand", op("Reshape", column, constant([1, -1])), constant([heads, 1]))
    shape = op("Concat", constant([1, heads]), op("Shape", column), axis=0)
    bias = op("Reshape", op("GatherElements", by_distance, columns, axis=1), shape)
    far_behind = op("Gather", by_distance, constant([[0]]), axis=1)
    before = op("Less", position, op("Gather", "rows", constant(0)))
    return bias, op("Where", before, far_behind, op("Gather", bias, "rows", axis=2))


def _attention(graph: _Graph, q: str, k: str, bias: str, heads: int) -> str:
    """Where each group of `rows` looks in one layer: [1, heads, groups, tokens]."""
    op, shape = graph.op, graph.constant([0, 0, heads, len(graph.weights["1.q"]) // heads])
    q = op("Transpose", op("Reshape", op("Gather", q, "rows", axis=1), shape), perm=[0, 2, 1, 3])
    k = op("Transpose", op("Reshape", k, shape), perm=[0, 2, 3, 1])
    return op("MatMul", "groups", op("Softmax", op("Add", op("MatMul", q, k), bias), axis=-1))


def _encoder(graph: _Graph, config: Mapping[str, Any], layers: Sequence[int]) -> None:
    op, linear, epsilon = graph.op, graph.linear, config.get("layer_norm_epsilon", 1e-6)
    bias, rows_bias = _position_bias(graph, config)
    x = op("Gather", graph.weight("embedding"), "ids")
    states, attention = {}, []
    for n in range(1, max(layers) + 1):
        y = graph.norm(x, f"{n}.norm1", epsilon)
        q, k, v = linear(y, f"{n}.q", f"{n}.k", f"{n}.v")
        attention.append(_attention(graph, q, k, rows_bias, config["num_heads"]))
        y = op("MultiHeadAttention", q, k, v, "", "", bias, domain=FUSED, num_heads=config["num_heads"], scale=1.0)
        x = op("Add", x, *linear(y, f"{n}.o"))

        y = graph.norm(x, f"{n}.norm2", epsilon)
        if f"{n}.wi" in graph.weights:
            y = op("Relu", *linear(y, f"{n}.wi"))
        else:
            gate, value = linear(y, f"{n}.wi_0", f"{n}.wi_1")
            y = op("Mul", op("FastGelu", gate, domain=FUSED), value)
        x = op("Add", x, *linear(y, f"{n}.wo"))
        if n in layers:
            states[n] = graph.norm(x, "norm", epsilon)
    op("Concat", *(states[n] for n in layers), axis=-1, output="states")
    op("Concat", *attention, axis=0, output="attention")


def export(
    weights: Mapping[str, Tensor], config: Mapping[str, Any], layers: Sequence[int], int8: bool, path: Path
) -> None:
    """Write a graph from `ids` [1, tokens] to `states` [1, tokens, layers * width].

    It also gives `attention` [all layers, heads, groups, tokens]: the attention of the tokens at `rows`, averaged by
    the matrix `groups` [groups, rows]. Its weights are written first, so a graph that exists is whole.
    """
    data = path.with_suffix(".weights")
    with atomic(data) as temporary, temporary.open("wb") as file:
        graph = (_Int8Graph if int8 else _Graph)(weights, file, data.name)
        _encoder(graph, config, layers)
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])
    states = helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, "tokens", None])
    rows = helper.make_tensor_value_info("rows", TensorProto.INT64, ["rows"])
    groups = helper.make_tensor_value_info("groups", TensorProto.FLOAT, ["groups", "rows"])
    attention = helper.make_tensor_value_info("attention", TensorProto.FLOAT, [None, None, "groups", "tokens"])
    model = helper.make_model(
        helper.make_graph(
            graph.nodes, "t5-encoder", [ids, rows, groups], [states, attention], list(graph.tensors.values())
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
    with atomic(path) as temporary:
        save_model(model, temporary, format="protobuf")
