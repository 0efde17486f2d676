"""The flags that choose a model and say how it runs."""

from __future__ import annotations

import os
from typing import Annotated

import typer

MODEL_HELP = (
    "dcmn-base (the default), sliding-window, random, prompted:HUB_NAME_OR_FOLDER, a trained folder, "
    "or several joined by +."
)

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Device = Annotated[str, typer.Option("--device", metavar="DEVICE", help="auto, cpu, cuda or cuda:N.")]
Runtime = Annotated[str, typer.Option("--runtime", metavar="RUNTIME", help="auto, onnx or torch.")]
Precision = Annotated[str, typer.Option("--precision", metavar="PRECISION", help="auto, fp32 or bf16.")]
Threads = Annotated[int | None, typer.Option("--threads", metavar="N", help="CPU threads; one a core if not given.")]
EncoderFolder = Annotated[
    str | None,
    typer.Option("--encoder", metavar="FOLDER", help="A copy of the model's encoder, used in place of the hub."),
]


def is_first_process() -> bool:
    """Under `accelerate launch` every process runs the command, and only the first should speak."""
    return os.environ.get("RANK", "0") == "0"
