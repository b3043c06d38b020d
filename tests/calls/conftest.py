import shutil
import tempfile
from pathlib import Path

import pytest

from tests.calls.stand_in.network import PROGRAMS, Network


@pytest.fixture(scope="session")
def network():
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        pytest.skip(f"{missing[0]} is not installed")
    # Not under pytest's folder, whose path can be too long for a Unix socket.
    with tempfile.TemporaryDirectory() as folder:
        network = Network(Path(folder))
        yield network
        network.close()
