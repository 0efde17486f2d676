"""For accuracy benchmarks: let a reader share the encoder states that training caches on disk."""

import functools

from whichone.backends.passes import Pass
from whichone.readers.cascade import Cascade
from whichone.readers.ensemble import Ensemble
from whichone.readers.single_pass import SinglePassScorer
from whichone.training.state_cache import StateCache


class CachedEncoder:
    """Stands in for a reader's encoder. States that are not cached yet are computed and kept. Attention is not."""

    def __init__(self, encoder):
        self.encoder, self.cache = encoder, StateCache(encoder)

    def __getattr__(self, name):
        return getattr(self.encoder, name)

    def __call__(self, prompt):
        return self.encoder(prompt)

    def each(self, prompts, attention=False):
        prompts = list(prompts)
        self.cache.fill(prompts)
        return (Pass(self.cache.load(prompt).float().numpy()) for prompt in prompts)


def with_cached_states(reader):
    """A model whose decoder scores the letters needs more than states, and is left as it is."""
    cached = functools.cache(CachedEncoder)
    for scorer in members(reader._scorer):
        if isinstance(scorer, SinglePassScorer) and not scorer.encoder.letters:
            scorer.encoder = cached(scorer.encoder)
            reader._scorer.fingerprint += " cached"  # The states are rounded to fp16.
    return reader


def members(scorer):
    if isinstance(scorer, Ensemble):
        return [inner for member in scorer.members for inner in members(member.scorer)]
    return [scorer.quick.scorer, scorer.strong.scorer] if isinstance(scorer, Cascade) else [scorer]
