import pytest

from ghostlight.readers.inputs import read_input
from ghostlight.readers.item import ReadOptions


@pytest.fixture
def read(tmp_path):
    """Saves a file, and gives the items that are read from it."""

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_input(str(tmp_path / name), ReadOptions(**options)))

    return read
