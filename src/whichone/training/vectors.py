"""The vectors that an embedding table starts from: GloVe, a file in its format, or a pretrained encoder's."""

from __future__ import annotations

import logging
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor

from whichone.backends.hub import locate
from whichone.backends.tokenizer import load_tokenizer
from whichone.core.progress import Progress
from whichone.core.schema import InputError
from whichone.networks.configs import WordConfig
from whichone.networks.pretrained import first_line
from whichone.networks.stock import input_embeddings

log = logging.getLogger(__name__)

GLOVE_REPOSITORY = "stanfordnlp/glove"
GLOVE = {"glove.840B.300d": "glove.840B.300d.zip"} | {f"glove.6B.{d}d": "glove.6B.zip" for d in (50, 100, 200, 300)}
ENCODER = "encoder:"
OWN_FILE = "--set vectors=FILE"
SCALE = 0.4  # About the size of GloVe's numbers, which the papers' learning rates assume.


@dataclass(frozen=True)
class Vectors:
    """`table` [words, size] has a row for every word; `found` [words] says which are not noise."""

    table: Tensor
    found: Tensor
    description: str


def check_vectors(config: BaseModel, flag: str = OWN_FILE) -> None:
    """Refuse now the vectors that a run would not find. A named GloVe set is downloaded, and `flag` names others."""
    if not isinstance(config, WordConfig) or config.vectors == "random" or config.vectors.startswith(ENCODER):
        return
    if config.vectors not in GLOVE:
        with _opened(*_file(config.vectors), config.embedding_size):
            return
    _download(config.vectors, flag)


def word_vectors(config: WordConfig, words: Sequence[str]) -> Vectors:
    name, size = config.vectors, config.embedding_size
    if name == "random":
        noise = SCALE * torch.randn(len(words), size)
        return Vectors(noise, torch.zeros(len(words), dtype=torch.bool), "random numbers")
    if name.startswith(ENCODER):
        return _from_encoder(name.removeprefix(ENCODER), words, size)
    path, member = (_download(name), f"{name}.txt") if name in GLOVE else _file(name)
    return read_glove(path, member, words, size)


def whitened(vectors: Vectors) -> Vectors:
    """Centre the vectors and give every direction the same spread in running text (Yokoi et al. 2024).

    The rows must be in order of frequency: by Zipf's law, a word weighs the inverse of its rank.
    """
    rows = vectors.table[vectors.found].double()
    if len(rows) <= rows.shape[1]:
        log.warning("Not whitening: that needs vectors for over %d words, and %d have one.", rows.shape[1], len(rows))
        return vectors
    weights = 1 / (vectors.found.nonzero() + 3).double()
    weights /= weights.sum()
    centred = rows - (weights * rows).sum(0)
    variances, axes = torch.linalg.eigh(centred.T @ (weights * centred))
    used = variances > 1e-10 * rows.square().mean()  # Along the other axes there is only rounding error.
    stretch = torch.where(used, variances.rsqrt(), 0)
    table = SCALE * torch.randn_like(vectors.table)
    table[vectors.found] = (SCALE * centred @ (axes * stretch) @ axes.T).float()
    return Vectors(table, vectors.found, f"{vectors.description}, whitened")


def _file(name: str) -> tuple[Path, str]:
    """The path and the member of FILE or FILE.zip:MEMBER."""
    archive, colon, member = name.rpartition(".zip:")
    return Path(f"{archive}.zip" if colon else name).expanduser(), member if colon else ""


def _download(name: str, flag: str = OWN_FILE) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(GLOVE_REPOSITORY, GLOVE[name]))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        remedy = (
            f"Get {GLOVE[name]} from huggingface.co/{GLOVE_REPOSITORY}, or make other vectors with "
            f"`python -m whichone.training.export_vectors`. Name the file with {flag}."
        )
        raise InputError(f"could not be downloaded ({first_line(error)[:120]})", remedy, name) from error


@contextmanager
def _opened(path: Path, member: str, size: int) -> Iterator[tuple[IO[bytes], str, int]]:
    """The vectors as a stream, with their name and their length in bytes."""
    try:
        if not zipfile.is_zipfile(path) and path.suffix != ".zip":
            with path.open("rb") as file:
                yield file, path.name, path.stat().st_size
            return
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
            fitting = [member] if member else names if len(names) == 1 else [n for n in names if f".{size}d" in n]
            if len(fitting) != 1 or fitting[0] not in names:
                remedy = f"Name one as {path.name}:NAME. It holds: {', '.join(names[:10])}."
                raise InputError("cannot tell which file holds the vectors", remedy, str(path))
            with archive.open(fitting[0]) as inner:
                yield inner, Path(fitting[0]).name, archive.getinfo(fitting[0]).file_size
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        remedy = f"Give a GloVe text or zip file, one of {', '.join(GLOVE)}, {ENCODER}NAME, or random."
        raise InputError(f"cannot be read ({getattr(error, 'strerror', None) or error})", remedy, str(path)) from error


def read_glove(path: Path, member: str, words: Sequence[str], size: int) -> Vectors:
    """Stream a file of "word 0.1 0.2 ..." lines, keeping only `words`. A word that it lacks takes its lower case's."""
    wanted = {form.encode() for word in words for form in (word, word.lower())}
    with _opened(path, member, size) as (file, name, length):
        kept = _rows(file, length, wanted, size, str(path))
    if not kept:
        raise InputError("holds none of the training set's words", "Check that it is a GloVe text file.", str(path))

    table = torch.randn(len(words), size) * float(np.std(list(kept.values())))
    found = torch.zeros(len(words), dtype=torch.bool)
    for row, word in enumerate(words):
        if (vector := kept.get(word.encode(), kept.get(word.lower().encode()))) is not None:
            table[row], found[row] = torch.from_numpy(vector), True
    return Vectors(table, found, name)


def _rows(file: IO[bytes], length: int, wanted: set[bytes], size: int, place: str) -> dict[bytes, np.ndarray]:
    kept: dict[bytes, np.ndarray] = {}
    progress, checked = Progress("Reading word vectors, MB", length >> 20), False
    for number, line in enumerate(file, 1):
        if number % 10_000 == 0:
            progress.advance((file.tell() >> 20) - progress.done)
        word, _, rest = line.removeprefix(b"\xef\xbb\xbf").partition(b" ")
        if checked and (word not in wanted or word in kept):
            continue
        numbers = rest.split()
        if not line.strip() or (number == 1 and word.isdigit() and len(numbers) == 1):  # word2vec's header
            continue
        if checked and len(numbers) > size:  # A few of GloVe's words hold spaces.
            continue
        try:
            vector = np.array(numbers, dtype=np.float32)
            if not np.isfinite(vector).all():
                raise ValueError
        except ValueError as error:
            raise InputError(
                "is not a word and its numbers", "Use GloVe's text format.", f"{place}, line {number}"
            ) from error
        if len(vector) != size:
            remedy = "The file is damaged; get it again." if checked else f"Add --set embedding_size={len(vector)}."
            raise InputError(
                f"has {len(vector)} numbers, and embedding_size is {size}", remedy, f"{place}, line {number}"
            )
        checked = True
        if word in wanted:
            kept[word] = vector
    progress.advance(progress.total - progress.done)
    return kept


def _from_encoder(name: str, words: Sequence[str], size: int) -> Vectors:
    """The sum of each word's pieces' input embeddings, cut to `size` principal components and given one length."""
    model = locate(name, f"--set vectors={ENCODER}FOLDER")
    pieces = input_embeddings(model)
    if size > min(pieces.shape):
        raise InputError(f"has vectors of {pieces.shape[1]} numbers, and embedding_size is {size}", "Lower it.", name)
    centred = pieces - pieces.mean(0)
    reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -size:]
    encodings = load_tokenizer(model).encode_batch([f" {word}" for word in words], add_special_tokens=False)
    table = torch.stack([reduced[encoding.ids].sum(0) for encoding in encodings])
    table = torch.nn.functional.normalize(table) * SCALE * size**0.5
    return Vectors(table, table.any(1), f"the input embeddings of {model.short_name}, reduced to {size} numbers")
