from hypothesis import given
from hypothesis import strategies as st

from whichone.backends.backend import Backend
from whichone.backends.torch.batches import CPU_TOKENS, LEAST_FILL, in_batches


def batches_of(lengths, device="cpu"):
    batches = []

    def run(batch):
        batches.append(batch)
        return [-length for length in batch]

    assert list(in_batches(lengths, int, run, Backend("torch", device, "fp32", 1))) == [-each for each in lengths]
    return batches


@given(st.lists(st.integers(0, 3000), max_size=60))
def test_the_order_is_kept_and_a_batch_is_small_with_little_padding(lengths):
    for batch in batches_of(lengths):
        assert len(batch) == 1 or (len(batch) * max(batch) <= CPU_TOKENS and min(batch) >= LEAST_FILL * max(batch))


def test_like_lengths_go_together_and_a_gpu_takes_more():
    assert batches_of([500, 100] * 5) == [[500] * 4, [500], [100] * 5]
    assert batches_of([500, 100] * 5, "cuda") == [[500] * 5, [100] * 5]
