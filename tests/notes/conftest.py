import pytest

from tests.notes.talk import Run, garden_events


@pytest.fixture(scope="session")
def garden_log():
    return Run().feed(*garden_events()).close().log


@pytest.fixture
def garden(garden_log):
    """The finished garden meeting, with a stage of its own."""
    return Run(garden_log)
