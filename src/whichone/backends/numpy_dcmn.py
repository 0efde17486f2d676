"""A trained `FrozenHead` in numpy, so that answering needs no torch. networks/dcmn.py explains the equations."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from threadpoolctl import ThreadpoolController

from whichone.networks.configs import FrozenConfig
from whichone.networks.inputs import Prompt


class NumpyDCMN:
    """Raises ValueError if the weights are not those of this config."""

    def __init__(self, config: FrozenConfig, weights: Mapping[str, np.ndarray]) -> None:
        self.config, self.weights = config, weights
        self.threads = ThreadpoolController()
        try:
            whole = slice(0, 1)
            self(Prompt((0,), whole, whole, (whole,)), weights["probe"][None])
        except KeyError as error:
            raise ValueError(f"it lacks {error.args[0]}") from error

    def __call__(self, prompt: Prompt, states: np.ndarray) -> np.ndarray:
        """[tokens, encoder width] -> [options]"""
        with self.threads.limit(limits=1, user_api="blas"):  # Idle threads would spin on the encoder's cores.
            x = self._linear("project", (states - self.weights["mean"]) / self.weights["deviation"])
            c = [self._features(x[prompt.passage], x[prompt.question], x[option]) for option in prompt.options]
            return self._linear("dcmn.v", np.stack(c))[:, 0]  # Eq. 3

    def _features(self, passage: np.ndarray, question: np.ndarray, option: np.ndarray) -> np.ndarray:
        if self.config.matching == "none":
            return np.asarray(option.mean(0))
        texts = [passage, question] if self.config.question_answer else [passage]
        return np.concatenate([self._match(text, option) for text in texts])

    def _match(self, p: np.ndarray, a: np.ndarray) -> np.ndarray:
        """Eq. 1 and 2. An empty text matches to the zero vector."""
        scores = p @ self._linear("dcmn.match.w", a).T
        m_p = (_softmax(scores) @ self._linear("dcmn.match.w1", a)).max(0, initial=0)
        if self.config.matching == "unidirectional":
            return np.asarray(m_p)
        m_a = self._linear("dcmn.match.w2", _softmax(scores.T) @ p).max(0, initial=0)
        if self.config.fusion == "concatenate":
            return np.concatenate([m_p, m_a])
        gate = (1 + np.tanh((self._linear("dcmn.match.w3", m_p) + self._linear("dcmn.match.w4", m_a)) / 2)) / 2
        return np.asarray(gate * m_p + (1 - gate) * m_a)

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        return np.asarray(x @ self.weights[f"{name}.weight"].T + self.weights.get(f"{name}.bias", 0))


def _softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(1, keepdims=True, initial=-np.inf))
    return np.asarray(weights / weights.sum(1, keepdims=True))
