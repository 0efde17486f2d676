"""What loading a model is given: the user's choices, and the encoders that the reader's other members have loaded."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from whichone.backends.encoder import FrozenEncoder
from whichone.backends.hardware import Hardware
from whichone.backends.hub import locate
from whichone.backends.onnx.session import load_runtime
from whichone.networks.inputs import Shortcuts
from whichone.networks.pretrained import Pretrained


@dataclass(frozen=True)
class LoadContext:
    """`encoder_folder` is used in place of the encoder that a model names. `url` is a chat model's server."""

    hardware: Hardware
    encoder_folder: str | None = None
    url: str | None = None
    _encoders: dict[str, FrozenEncoder] = field(default_factory=dict)

    def pretrained(self, name: str) -> Pretrained:
        """The encoder's files, downloaded if need be, once it is clear that they could be run."""
        if self.hardware.may_use_onnx():
            load_runtime()
        return locate(self.encoder_folder or name)

    def frozen_encoder(
        self,
        model: Pretrained,
        layers: Iterable[int] = (),
        shortcuts: Shortcuts = Shortcuts(),  # noqa: B008  (it is frozen)
        letters: Iterable[int] = (),
        made_for_int8: bool = False,
        careful: Shortcuts = Shortcuts(),  # noqa: B008
    ) -> FrozenEncoder:
        """Members that want the same passes get the same encoder."""
        backend = self.hardware.for_frozen(model, made_for_int8)
        encoder = FrozenEncoder(model, backend, layers, shortcuts, letters, careful)
        return self._encoders.setdefault(encoder.fingerprint, encoder)
