"""The first step of T5's decoder as an ONNX graph, scoring only the option letters.

With one query, cross-attention need not make a key and a value for every token. For the encoder's states H, a head's

    softmax(q (H Wk^T)^T) (H Wv^T)   is   (softmax((q Wk) H^T) H) Wv^T

so the matrices meet one row for each head, whatever the length of H. Self-attention sees one token, and is its value.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from onnx import TensorProto

from whichone.backends.onnx.graph import Graph
from whichone.backends.onnx.t5_parts import Config, embedding, feed_forward, norm, through


def decoder_step(graph: Graph, config: Config, letters: Sequence[int]) -> None:
    """`states` [1, tokens, width] -> the letters' logits [1, 1, letters]"""
    op, width = graph.op, config["d_model"]
    states = graph.input("states", TensorProto.FLOAT, 1, "tokens", width)
    transposed = op("Transpose", states, perm=[0, 2, 1])
    own_columns = graph.store("own_columns", np.eye(config["num_heads"], dtype=np.float32).repeat(config["d_kv"], 1))
    vectors = graph.weights[embedding(graph)]
    x = graph.store("start", vectors[config.get("decoder_start_token_id") or 0][None, None].copy())
    output = graph.weights.get("lm_head.weight", vectors)[list(letters)]
    del vectors

    for number in range(config.get("num_decoder_layers") or config["num_layers"]):
        layer = f"decoder.block.{number}.layer"
        own, cross = f"{layer}.0.SelfAttention", f"{layer}.1.EncDecAttention"
        (value,) = through(graph, norm(graph, config, x, f"{layer}.0.layer_norm"), own, "v")
        x = op("Add", x, *through(graph, value, own, "o"))

        (query,) = through(graph, norm(graph, config, x, f"{layer}.1.layer_norm"), cross, "q")
        (folded,) = graph.linear(op("Mul", query, own_columns), f"{cross}.k.weight", transposed=True)  # A row a head.
        seen = op("MatMul", op("Softmax", op("MatMul", folded, transposed), axis=-1), states)
        value = op("ReduceSum", op("Mul", *through(graph, seen, cross, "v"), own_columns), graph.constant([1]))
        x = op("Add", x, *through(graph, value, cross, "o"))

        x = feed_forward(graph, config, x, f"{layer}.2")

    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        output = output * width**-0.5
    graph.outputs = [op("MatMul", norm(graph, config, x, "decoder.final_layer_norm"), graph.store("letters", output.T))]
