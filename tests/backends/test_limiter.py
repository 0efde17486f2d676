import contextlib
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from whichone.backends.onnx.limiter import PromptLimiter

LARGE, BASE = 24 * 1024, 12 * 768


def companies(limiter, lengths):
    """For each prompt, the lengths of all that were running as it started."""
    running = []

    def run(tokens):
        with limiter.admit(tokens):
            running.append(tokens)
            seen = list(running)
            time.sleep(0.02)
            running.remove(tokens)
        return seen

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(run, lengths))


@pytest.mark.parametrize(
    ("threads", "states", "tokens", "abreast"),
    [(16, LARGE, 450, 4), (3, LARGE, 450, 3), (4, LARGE, 900, 2), (4, BASE, 900, 4), (4, LARGE, 5000, 1)],
)
def test_long_prompts_run_fewer_abreast(threads, states, tokens, abreast):
    limiter = PromptLimiter(threads, states)
    assert max(map(len, companies(limiter, [tokens] * 8))) <= abreast
    with contextlib.ExitStack() as stack:  # That many do get in together: this would wait for ever.
        for _ in range(abreast):
            stack.enter_context(limiter.admit(tokens))


def test_prompts_of_mixed_lengths_stay_within_the_tokens_in_flight():
    seen = companies(PromptLimiter(4, LARGE), [300, 1800, 100, 900, 900, 900, 200, 1800, 50] * 2)
    assert max(map(sum, seen)) <= 2034


def test_a_prompt_that_fails_gives_its_place_back():
    limiter = PromptLimiter(1, LARGE)
    with pytest.raises(ZeroDivisionError), limiter.admit(900):
        _ = 1 / 0
    assert companies(limiter, [100]) == [[100]]


def test_a_program_with_a_shared_arena_of_its_own_still_gets_answers(t5):
    program = f"""
import os
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort
cpu = ort.OrtMemoryInfo("Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT)
ort.create_and_register_allocator(cpu, ort.OrtArenaCfg({{}}))

from whichone.backends.encoder import FrozenEncoder
from whichone.backends.backend import Backend
from whichone.backends.hub import locate
from whichone.networks.inputs import Prompt
encode = FrozenEncoder(locate({str(t5)!r}), Backend("onnx", "cpu", "fp32", 1))
print(len(encode(Prompt((5, 6, 7), slice(0, 1), slice(1, 2), (slice(2, 3),)))))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert done.stdout.strip() == "3", done.stderr
