import gc
import os

import pytest
from django.db import connections
from hypothesis import HealthCheck, settings

from tests.builders.archive import ArchiveFolder
from tiercel import databases

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

gc.set_threshold(50_000)  # at Python's 700, much time goes on sweeping the imports


def pytest_collection_finish():
    gc.freeze()  # nor need the sweeps that remain look at them


def pytest_addoption(parser):
    parser.addoption(
        "--database",
        choices=["sqlite", "postgresql"],
        default="sqlite",
        help="What the tests in tests/app run on. PostgreSQL is a private server.",
    )


@pytest.fixture(scope="session")
def postgresql():
    from benchmarks.servers import PostgreSQL

    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """pytest-django asks for it before it makes the tests' database."""
    if request.config.getoption("database") == "postgresql":
        url = request.getfixturevalue("postgresql").url("tiercel")
        del connections["default"]
        connections.settings["default"].update(databases.postgresql(url))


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
