import pytest

from tests.builders.recognisers import tiny_ctc, tiny_whisper


@pytest.fixture(scope="session")
def whisper(tmp_path_factory):
    return tiny_whisper(tmp_path_factory.mktemp("whisper"), window_seconds=2)


@pytest.fixture(scope="session")
def ctc(tmp_path_factory):
    return tiny_ctc(tmp_path_factory.mktemp("ctc"))
