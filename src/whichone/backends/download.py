"""Downloading a model into the hub's cache. Files are asked for by name, since not every mirror lists them."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import shutil
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, RemoteEntryNotFoundError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers, tqdm  # type: ignore[attr-defined]

from whichone.backends.pins import WEIGHTS_FILE, Pin
from whichone.core.files import atomic, writing
from whichone.core.progress import Progress, size
from whichone.core.schema import InputError

log = logging.getLogger(__name__)

MEGABYTE = 10**6
SETTINGS = ["generation_config.json", "tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja"]
VOCABULARIES = ["spiece.model", "sentencepiece.bpe.model", "tokenizer.model", "vocab.txt", "vocab.json", "merges.txt"]


class _Quiet(tqdm):
    """In place of the hub client's own bar."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords | {"disable": True})


def latest(name: str) -> Path:
    """Any model's main revision. The weights come last, so a folder that has them all is whole."""
    folder = Path(hf_hub_download(name, "config.json", tqdm_class=_Quiet)).parent
    log.info("Downloading %s from the model hub. This happens once.", name)

    def fetch(file: str, bar: bool = False) -> Path | None:
        try:
            fetched = Path(hf_hub_download(name, file, tqdm_class=None if bar else _Quiet))
        except (RemoteEntryNotFoundError, LocalEntryNotFoundError) as error:
            refusal = error if isinstance(error, HfHubHTTPError) else error.__cause__  # A mirror's 404 is wrapped.
            if isinstance(refusal, HfHubHTTPError) and refusal.response.status_code == HTTPStatus.NOT_FOUND:
                return None
            raise
        if not (folder / file).exists():  # The branch moved meanwhile.
            _place(fetched.resolve(), folder / file)
        return fetched

    for file in SETTINGS if fetch("tokenizer.json") else [*SETTINGS, *VOCABULARIES]:
        fetch(file)
    for weights in (WEIGHTS_FILE, "pytorch_model.bin"):
        if fetch(weights, bar=True):
            break
        if index := fetch(f"{weights}.index.json"):
            for shard in sorted(set(json.loads(index.read_bytes())["weight_map"].values())):
                fetch(shard, bar=True)
            break
    return folder


def pinned(name: str, pin: Pin) -> Path:
    """The pinned files, from their revision or, on a mirror that has only that, from the main branch."""
    revision = pin.revision
    try:  # The server itself is asked, since an earlier try may have left this file in the cache.
        get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except HfHubHTTPError:
        hf_hub_download(name, "config.json", revision=(revision := "main"), tqdm_class=_Quiet)
    storage = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    folder = storage / "snapshots" / pin.revision
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(storage / "whichone.lock"):
        for file, sha256 in pin.sha256.items():
            if file == WEIGHTS_FILE:
                if not (folder / file).exists():
                    _place(_resume(name, revision, pin, storage / "blobs" / sha256), folder / file, may_move=True)
            else:
                fetched = Path(hf_hub_download(name, file, revision=revision, tqdm_class=_Quiet)).resolve()
                _verify(fetched, sha256, name)
                if not (folder / file).exists():
                    _place(fetched, folder / file)
    return folder


def _resume(name: str, revision: str, pin: Pin, blob: Path) -> Path:
    """The weights, going on from what an earlier try left. The hub's own download would start again."""
    if blob.exists():
        return blob
    part = blob.with_suffix(".part")
    with writing(part):
        part.parent.mkdir(exist_ok=True)
        part.touch()
    have, free = part.stat().st_size, shutil.disk_usage(part.parent).free
    if pin.size - have > free:
        remedy = "Free some room, or point HF_HOME at a larger disk."
        raise InputError(f"needs {size(pin.size - have)} of disk, and {size(free)} is free", remedy, name)
    log.info("Downloading %s (%s) from the model hub. This happens once, and resumes if cut.", name, size(pin.size))
    progress = Progress("Downloading", pin.size // MEGABYTE, have // MEGABYTE, unit="MB")
    progress.advance(0)  # So that the size is shown before the first byte comes.

    with part.open("ab") as file:

        class Counting(_Quiet):
            def update(self, n: float | None = 1) -> None:
                progress.advance(file.tell() // MEGABYTE - progress.done)

        url, headers = hf_hub_url(name, WEIGHTS_FILE, revision=revision), build_hf_headers()
        http_get(url, file, resume_size=have, headers=headers, expected_size=pin.size, tqdm_class=Counting)
    _verify(part, blob.name, name)
    return part.replace(blob)


def _verify(file: Path, sha256: str, name: str) -> None:
    digest, progress = hashlib.sha256(), Progress("Checking", file.stat().st_size // MEGABYTE, unit="MB")
    with file.open("rb") as opened:
        while block := opened.read(16 * MEGABYTE):
            digest.update(block)
            if file.suffix == ".part":  # Only the weights take long.
                progress.advance(len(block) // MEGABYTE)
    if digest.hexdigest() != sha256:
        file.unlink()
        cause = "what was downloaded is not the file that whichone was made with (its SHA-256 differs)"
        raise InputError(cause, "Try again. If it happens again, check your proxy or HF_ENDPOINT.", name)


def _place(fetched: Path, place: Path, may_move: bool = False) -> None:
    """Link to a file as the hub's cache does. Windows outside developer mode and exFAT drives have no links."""
    place.unlink(missing_ok=True)  # It may point at nothing.
    with suppress(OSError):
        place.symlink_to(os.path.relpath(fetched, place.parent))
    if place.exists():
        return
    if may_move:
        fetched.replace(place)
    else:
        with atomic(place) as temporary:
            shutil.copyfile(fetched, temporary)
