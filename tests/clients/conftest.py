from collections.abc import Iterator
from pathlib import Path

import pytest

from support import RunningServer


@pytest.fixture
def server(tmp_path: Path) -> Iterator[RunningServer]:
    with RunningServer("--state-dir", tmp_path / "state", "--fsync", "checkpoint") as running:
        yield running
