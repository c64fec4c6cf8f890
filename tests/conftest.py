import os

import pytest
from hypothesis import HealthCheck, settings

from tests.builders.archive import ArchiveFolder

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_models(pytestconfig):
    """Downloaded once, for every test's home."""
    os.environ.setdefault("TIERCEL_MODELS", str(pytestconfig.cache.mkdir("models")))


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("TIERCEL_HOME", str(folder))
    return folder


@pytest.fixture
def archive(tmp_path):
    return ArchiveFolder(tmp_path / "archive")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "release"
