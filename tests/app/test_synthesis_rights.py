"""What permissions, holds and removals do to synthetic speech."""

import shutil

import pytest

from corpus import backups
from corpus.backups import contents
from corpus.models import Recording, Release
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.removal_list import opaque_id, write_list
from corpus.removal import finishing, upholding
from corpus.removal.naming import Named
from experiments.runs import erasing
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.synthesis import choosing, exporting, starting
from experiments.synthesis.erasing import faults
from experiments.synthesis.models import Judges
from experiments.synthesis.reports import report_of
from experiments.synthesis.selectors import sound_of, spoken_by
from tests.builders.api import Caller
from tests.builders.releasing import PERMISSION, give
from tests.builders.requests import signed_in
from tests.builders.runs import finished_run, record, sessions_in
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

    assert len(choosing.tested(Source(folder=out), ["mdw"]).clips) == 3
    with pytest.raises(Refusal, match=NO_PERMISSION):
        choosing.tested(Source(folder=silent), ["mdw"])


def test_only_a_release_that_was_made_for_synthesis_is_learnt_from(source, tmp_path):
    with pytest.raises(Refusal, match="--preset synthesis"):
        exporting.write_subset(source, [], tmp_path / "subset")


def test_nothing_is_written_into_the_home_where_no_receipt_would_name_it(source, home):
    with pytest.raises(Refusal, match="inside Tiercel's home"):
        exporting.write_prompts(source, [], home / "prompts")


def test_prompts_stay_as_they_were_written_when_a_recogniser_holds_out_other_sessions(
    archive, build, tmp_path
):
    for name in ("x", "y", "z"):
        lines = [(500 + 2000 * n, 2100 + 2000 * n, f"{name}a lédi {'ba' * n}") for n in range(3)]
        archive.session(f"songs/{name}", {"tx@S1": lines})
    build()
    source = Source(Release.objects.latest("pk"))
    give("tales", may_synthesise=False)
    give("songs", may_synthesise=True, **PERMISSION)

    written = exporting.write_prompts(source, [], tmp_path / "prompts").of("test")
    recogniser = finished_run()

    assert written[0].session not in sessions_in(recogniser, "test")
    assert choosing.tested(source, ["mdw"]).of("test") == written


def test_the_check_finds_removed_speech_in_a_folder_that_no_run_has(home):
    system = small_system()
    shutil.copytree(system.folder, home / "kept")
    upholding.uphold(Named(recording="tales/a.wav").holds(), "Asked", None, by_job=False)

    stray = (home / "kept").rename(system.folder.with_name("stray"))

    assert list(faults()) == [f"{stray} has speech of clips that were removed. Delete it."]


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


def test_no_backup_keeps_removed_speech_in_the_home_or_brings_it_back(tmp_path, home):
    def speech_in(backup):
        return [name for name in contents.header_of(backup).files if name.startswith("spoken/")]

    system = small_system()
    earlier, _ = backups.make_backup(tmp_path / "earlier.zip"), backups.make_backup()
    upholding.uphold(Named(collection="tales").holds(), "Asked", None, by_job=False)
    finishing.finish()
    backups.renew_those_in_home()  # which follows the commit, and a test makes none

    [renewed] = home.glob("backups/*.zip")
    assert (len(speech_in(earlier)), speech_in(renewed)) == (9, [])

    backups.restore(earlier)
    assert (system.utterances.count(), list(home.rglob("*.flac")), list(faults())) == (0, [], [])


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
