"""Short runs of the fault trials, on both databases."""

from random import Random

import pytest

from benchmarks.trials import crashes, kills
from tests.builders.archive import ArchiveFolder


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    archive = ArchiveFolder(tmp_path_factory.mktemp("small") / "archive")
    for stem in ("frog", "dog", "poison"):
        archive.session(stem)
    archive.sheet({"file": "frog.wav", "language": "mdw"}, {"file": "dog.wav", "language": "abz"})
    return archive.path


@pytest.fixture(scope="module")
def undisturbed(small):
    """On SQLite."""
    return kills.build(None, small, "labelled", [], Random(0))


@pytest.fixture(params=["sqlite", "postgresql"])
def either(request):
    return request.getfixturevalue("servers") if request.param == "postgresql" else None


@pytest.mark.parametrize("victims", [("worker", "broker"), ("web", "database")])
def test_a_build_with_kills_ends_in_the_same_release(small, undisturbed, either, victims):
    result = kills.build(either, small, "labelled", [(1, one) for one in victims], Random(0))

    assert result.killed[0] == victims[0]
    assert (result.outcome, result.release) == ("released", undisturbed.release)


def test_a_file_that_crashes_its_worker_is_set_aside(small, either):
    result = crashes.build(either, small, "poison.wav", stage="listen")

    assert result.sources == {"frog.wav", "dog.wav"}
    assert result.crashes == 1 + 3  # in its batch, then alone
    assert "failed 3 times: its worker died" in result.set_aside["poison.wav"]
