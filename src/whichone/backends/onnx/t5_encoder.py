"""T5's encoder as ONNX graphs, one for each of an `EncoderSpec`'s stages.

Each runs tokens that may follow `known` others, and is given those others' keys and values in each of its layers. Its
last outputs are the same for all the tokens.

A graph is written node by node and not traced. That needs no torch, and it uses ONNX Runtime's fused
attention, norm and GELU, which its optimiser does not find in a traced T5.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from onnx import TensorProto

from whichone.backends.onnx.graph import FUSED, Graph
from whichone.backends.onnx.t5_parts import Config, embedding, feed_forward, norm, through
from whichone.networks.inputs import Shortcuts

POSITIONS = "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"


def _buckets(count: int, farthest: int) -> np.ndarray:
    """T5's bucket for each distance from -farthest to farthest: exact when near, logarithmic beyond."""
    distance = np.arange(-farthest, farthest + 1)
    side, exact = count // 2, count // 4
    share = np.log(abs(distance).clip(min=1) / exact) / math.log(farthest / exact)
    far = exact + (share * (side - exact) + 1e-6).astype(int)  # A power of two must not be rounded down.
    return np.where(abs(distance) < exact, abs(distance), far.clip(max=side - 1)) + np.where(distance > 0, side, 0)


def _by_distance(graph: Graph, config: Config) -> tuple[str, int]:
    """The position bias, [heads, each distance from -farthest to farthest], and that farthest distance."""
    farthest = config.get("relative_attention_max_distance", 128)
    table = graph.weights[POSITIONS]
    return graph.store("by_distance", table[_buckets(len(table), farthest)].T), farthest


def _position_bias(graph: Graph, config: Config, start: str, tokens: str) -> str:
    """[1, heads, the tokens from `start` on, tokens], computed once for all layers."""
    op, constant = graph.op, graph.constant
    by_distance, farthest = _by_distance(graph, config)
    queries, keys = (op("Range", first, tokens, constant(1)) for first in (start, constant(0)))
    distance = op("Sub", keys, op("Unsqueeze", queries, constant([1])))
    column = op("Clip", op("Add", distance, constant(farthest)), constant(0), constant(2 * farthest))
    columns = op("Expand", op("Reshape", column, constant([1, -1])), constant([config["num_heads"], 1]))
    shape = op("Concat", constant([1, config["num_heads"]]), op("Shape", column), axis=0)
    return op("Reshape", op("GatherElements", by_distance, columns, axis=1), shape)


def _rows_bias(graph: Graph, config: Config, bias: str, tokens: str) -> str:
    """The bias of the watched `rows`, with all that comes before them far away."""
    op, constant = graph.op, graph.constant
    far_behind = op("Gather", _by_distance(graph, config)[0], constant([[0]]), axis=1)
    before = op("Less", op("Range", constant(0), tokens, constant(1)), op("Gather", "rows", constant(0)))
    return op("Where", before, far_behind, op("Gather", bias, "rows", axis=2))


def _looks(graph: Graph, config: Config, q: str, k: str, bias: str) -> str:
    """Where each group of the rows in `q` looks in one layer: [1, heads, groups, tokens]."""
    op, shape = graph.op, graph.constant([0, 0, config["num_heads"], config["d_kv"]])
    q = op("Transpose", op("Reshape", q, shape), perm=[0, 2, 1, 3])
    k = op("Transpose", op("Reshape", k, shape), perm=[0, 2, 3, 1])
    return op("MatMul", "groups", op("Softmax", op("Add", op("MatMul", q, k), bias), axis=-1))


def _normed(graph: Graph, config: Config, n: int, x: str) -> str:
    return norm(graph, config, x, f"encoder.block.{n - 1}.layer.0.layer_norm")


def _project(graph: Graph, n: int, x: str, *matrices: str) -> list[str]:
    return through(graph, x, f"encoder.block.{n - 1}.layer.0.SelfAttention", *matrices)


def _update(graph: Graph, config: Config, n: int, x: str, q: str, k: str, v: str, bias: str) -> str:
    """The rest of block `n`, for the tokens that have queries."""
    y = graph.op("MultiHeadAttention", q, k, v, "", "", bias, domain=FUSED, num_heads=config["num_heads"], scale=1.0)
    return feed_forward(
        graph, config, graph.op("Add", x, *_project(graph, n, y, "o")), f"encoder.block.{n - 1}.layer.1"
    )


def _new_tokens(graph: Graph, config: Config, first: int) -> tuple[str, str, str]:
    """Their states before layer `first`, the number of all tokens, and their bias. Layer 1 is given ids."""
    op = graph.op
    if first == 1:
        x = op("Gather", graph.weight(embedding(graph)), graph.input("x", TensorProto.INT64, 1, "new"))
    else:
        x = graph.input("x", TensorProto.FLOAT, 1, "new", config["d_model"])
    known = graph.input("known", TensorProto.INT64)
    tokens = op("Add", known, op("Gather", op("Shape", x), graph.constant(1)))
    return x, tokens, _position_bias(graph, config, known, tokens)


def _after_known(graph: Graph, config: Config, n: int, *new: str) -> list[str]:
    """The keys and the values of all tokens in layer `n`."""
    shape = (1, "earlier", config["num_heads"] * config["d_kv"])
    known = (graph.input(f"{name}{n}", TensorProto.FLOAT, *shape) for name in ("keys", "values"))
    return [graph.op("Concat", *pair, axis=1) for pair in zip(known, new, strict=True)]


def shared_layers(graph: Graph, config: Config, layers: range) -> None:
    """-> the new tokens' states [1, new, width]"""
    (x, _, bias), memory = _new_tokens(graph, config, layers[0]), []
    for n in layers:
        q, *new = _project(graph, n, _normed(graph, config, n, x), *"qkv")
        k, v = _after_known(graph, config, n, *new)
        memory += [k, v]
        x = _update(graph, config, n, x, q, k, v, bias)
    graph.outputs = [x, *memory]


def upper_layers(graph: Graph, config: Config, layers: Sequence[int], shortcuts: Shortcuts) -> None:
    """The layers above the shared. For each that may be skipped, `resting` says how many tokens it does not update.

    -> states [1, new, layers * width], and attention [these layers, heads, groups, tokens]: that of the new tokens at
    `rows`, averaged by the matrix `groups` [groups, rows].
    """
    op, constant, top = graph.op, graph.constant, max(layers)
    x, tokens, bias = _new_tokens(graph, config, shortcuts.shared + 1)
    resting = graph.input("resting", TensorProto.INT64, shortcuts.skipped)
    rows = graph.input("rows", TensorProto.INT64, "rows")
    graph.input("groups", TensorProto.FLOAT, "groups", "rows")
    rows_bias, end = _rows_bias(graph, config, bias, tokens), op("Unsqueeze", tokens, constant([0]))

    def part(tensor: str, start: str, stop: str = end, axis: int = 1) -> str:
        return op("Slice", tensor, start, stop, constant([axis]))

    states, attention, memory = {}, [], []
    for n in range(shortcuts.shared + 1, top + 1):
        y = _normed(graph, config, n, x)
        if n <= top - shortcuts.skipped:
            q, *new = _project(graph, n, y, *"qkv")
            k, v = _after_known(graph, config, n, *new)
            watched, x = op("Gather", q, rows, axis=1), _update(graph, config, n, x, q, k, v, bias)
        else:
            start = op("Gather", resting, constant([n - top - 1]))
            (q,) = _project(graph, n, part(y, start), "q")
            k, v = _after_known(graph, config, n, *_project(graph, n, y, *"kv"))
            watched = op("Gather", q, op("Sub", rows, start), axis=1)
            updated = _update(graph, config, n, part(x, start), q, k, v, part(bias, start, axis=2))
            x = op("Concat", part(x, constant([0]), start), updated, axis=1)
        memory += [k, v]
        attention.append(_looks(graph, config, watched, k, rows_bias))
        if n in layers:
            states[n] = norm(graph, config, x, "encoder.final_layer_norm")
    graph.outputs = [op("Concat", *(states[n] for n in layers), axis=-1), op("Concat", *attention, axis=0), *memory]
