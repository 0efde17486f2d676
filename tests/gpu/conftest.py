"""`make test-gpu` runs this folder. Nothing in it downloads anything."""

import pytest
import torch


@pytest.fixture(autouse=True)
def cuda():
    if not torch.cuda.is_available():
        pytest.skip("there is no CUDA device")
