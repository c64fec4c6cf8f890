"""What permissions, holds and removals do to synthetic speech."""

import pytest

from corpus.models import Recording, Release
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.removal_list import opaque_id, write_list
from corpus.removal import upholding
from corpus.removal.naming import Named
from experiments.runs import erasing
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.synthesis import exporting, prompts, starting
from experiments.synthesis.erasing import faults
from experiments.synthesis.models import Judges
from experiments.synthesis.reports import report_of
from experiments.synthesis.selectors import sound_of, spoken_by
from tests.builders.api import Caller
from tests.builders.requests import signed_in
from tests.builders.runs import record
from tests.builders.systems import permit_synthesis, small_system

NO_PERMISSION = "[Nn]o permission for voice synthesis"


@pytest.fixture(autouse=True)
def source(archive, build):
    record(archive, 3)
    build()
    permit_synthesis()
    return Source(Release.objects.get())


def test_nothing_is_written_or_served_while_permission_is_withdrawn(source, owner, tmp_path):
    system = small_system()
    utterance = spoken_by(system).first()

    permit_synthesis(False)
    with pytest.raises(Refusal, match=NO_PERMISSION):
        sound_of(utterance)
    with pytest.raises(Refusal, match=NO_PERMISSION):
        exporting.write_prompts(source, [], tmp_path / "prompts")
    assert utterance.text not in signed_in(owner).get(f"/synthesis/{system.pk}/").text
    assert Caller(owner).call("GET", f"/systems/{system.pk}/utterances/").status_code == 409

    permit_synthesis()
    assert sound_of(utterance).read_bytes().startswith(b"fLaC")


def test_a_run_stops_when_its_permission_is_withdrawn(source, work):
    order = starting.scoring_order(source, "", [], {}, Run.objects.all())
    system = starting.start_system(order, Judges())
    work(until="speak")

    permit_synthesis(False)
    work()

    assert Run.objects.get().state == "failed"
    assert not system.folder.exists()


def test_a_folder_from_elsewhere_needs_the_permission_in_its_own_terms(out, build, tmp_path):
    silent = out.rename(tmp_path / "silent")
    build()

    assert len(prompts.tested(Source(folder=out), ["mdw"]).clips) == 3
    with pytest.raises(Refusal, match=NO_PERMISSION):
        prompts.tested(Source(folder=silent), ["mdw"])


def test_only_a_release_that_was_made_for_synthesis_is_learnt_from(source, tmp_path):
    with pytest.raises(Refusal, match="--preset synthesis"):
        exporting.write_subset(source, [], tmp_path / "subset")


def test_a_removal_takes_speech_that_has_its_text_or_its_voice(source, tmp_path):
    system = small_system()
    exporting.write_prompts(source, [], tmp_path / "prompts")

    removal = upholding.uphold(Named(recording="tales/a.wav").holds(), "Asked", None, by_job=False)

    left, key = list(system.utterances.all()), Recording.objects.get(session__name="a").key
    assert len(left) == 9 - 3 - 1
    assert key not in {one for row in left for one in (row.recording_key, row.voice_recording_key)}
    assert set(system.folder.rglob("*.flac")) == {one.file for one in left}
    assert str(tmp_path / "prompts") in upholding.receipt_of(removal).release_folders
    assert list(faults()) == []


def test_another_archives_removal_list_reaches_speech_and_its_scores(tmp_path):
    system = small_system()
    system.utterances.update(measures={"chars": 9, "char_errors": 3}, real={"chars": 9})
    system.summary = system.summed_up()
    system.save()

    (tmp_path / "list.txt").write_text(write_list([opaque_id(spoken_by(system)[0].prompt_id)]))
    erasing.apply_list(tmp_path / "list.txt")

    system.refresh_from_db()
    assert report_of(system).scores.macro.clips == 9 - 2
    assert len(list(system.folder.rglob("*.flac"))) == 9 - 2
