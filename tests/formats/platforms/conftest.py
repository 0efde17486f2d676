import io
from pathlib import Path

import pytest

from whichone.formats.writing import write_stream
from whichone.printing.output_formats import format_to_write


@pytest.fixture
def samples():
    return Path(__file__).parents[2] / "fixtures" / "platforms"


@pytest.fixture
def save():
    """Write a bank under a name, and give the bytes and what was left out."""

    def save(bank, name):
        stream = io.BytesIO()
        omissions = write_stream(bank, stream, format_to_write(name), name)
        return stream.getvalue(), omissions

    return save
