import os

import pytest

# Tests run side by side, and PyTorch's threads would spin waiting for a core that the other has.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """Each test has its own meetings. Models are the real ones, and shared."""
    monkeypatch.setenv("MODERATOR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MODERATOR_CONFIG", os.devnull)
    return tmp_path / "home"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skip is a failure, so that a missing program cannot hide a test."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
