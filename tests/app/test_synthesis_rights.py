"""What permissions, holds and removals do to synthetic speech."""

import pytest

from corpus.models import Recording
from corpus.pipeline.errors import Refusal
from corpus.removal import upholding
from corpus.removal.naming import Named
from experiments.synthesis.selectors import sound_of, spoken_by
from tests.builders.runs import record
from tests.builders.systems import permit_synthesis, small_system


@pytest.fixture(autouse=True)
def released(archive, build):
    record(archive, 3)
    build()
    permit_synthesis()


def remove(session):
    upholding.uphold(Named(recording=f"tales/{session}.wav").holds(), "Asked", None, by_job=False)
    return Recording.objects.get(session__name=session).key


def test_speech_is_withheld_while_its_permission_is_withdrawn():
    utterance = spoken_by(small_system()).first()

    permit_synthesis(False)
    with pytest.raises(Refusal, match="no permission for voice synthesis"):
        sound_of(utterance)

    permit_synthesis()
    assert sound_of(utterance).read_bytes().startswith(b"fLaC")


def test_a_removal_takes_speech_that_has_its_text_or_its_voice():
    system = small_system()

    key = remove("a")

    left = list(system.utterances.all())
    assert len(left) == 9 - 3 - 1
    assert key not in {one for row in left for one in (row.recording_key, row.voice_recording_key)}
    assert set(system.folder.rglob("*.flac")) == {one.file for one in left}
