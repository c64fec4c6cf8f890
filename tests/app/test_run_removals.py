"""What holds and removals do to runs, their scores and their models."""

import pytest

from corpus import backups, integrity
from corpus.models import Recording
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.removal_list import opaque_id, write_list
from corpus.removal import holds, scrubbing, upholding
from corpus.removal.naming import Named
from corpus.upkeep import bring_up_to_date
from experiments.runs import cards, erasing, gate, keeping, outside, starting
from experiments.runs.evaluations import own_scores
from experiments.runs.models import Line, Run
from experiments.runs.sources import Source
from tests.builders.archive import snapshot
from tests.builders.runs import WORDS, finished_run, go_on, lines_of, order, record, sessions_in
from tests.builders.sound import speech, write_sound


@pytest.fixture(autouse=True)
def released(archive, build):
    record(archive, 4)
    build()


def named(run, split, **stretch):
    return Named(recording=f"tales/{sessions_in(run, split)[0]}.wav", **stretch)


def remove(what):
    return upholding.receipt_of(upholding.uphold(what.holds(), "They asked", None, by_job=False))


def faults():
    return {title: found for title, found in integrity.examine() if found and "run" in found[0]}


def test_a_hold_stops_a_run_and_bars_a_model_until_it_is_lifted(work):
    finished = finished_run()
    run = go_on(starting.start_run(order()), until="train")
    hold = holds.place(named(run, "train").holds()[0], is_confirmed=True)

    work()
    run = Run.objects.get(pk=run.pk)
    assert (run.state, run.training) == ("failed", None)
    assert "someone has asked for its removal" in run.build.message
    assert "someone has asked for its removal" in gate.why_unusable(finished)

    holds.lift(hold)
    starting.resume(run)
    assert (go_on(run).state, gate.why_unusable(finished)) == ("done", "")


def test_a_removal_withdraws_the_models_that_learnt_it_and_restarts_what_is_learning(tmp_path):
    first = finished_run()
    keeping.copy_out(first, tmp_path / "copy")
    child = finished_run(parent=first, model="")
    child.material.filter(split="train").delete()  # so that it has it only from its parent
    unfinished = go_on(starting.start_run(order()), until="test-after")
    session, what = sessions_in(first, "train")[0], named(first, "train")
    key = Recording.objects.get(session__name=session).key
    assert any(key in path for path in snapshot(unfinished.work_folder))

    receipt = remove(what)

    assert (receipt.models, receipt.model_folders) == (
        (first.pk, child.pk),
        (str(tmp_path / "copy"),),
    )
    for run in Run.objects.filter(pk__in=receipt.models):
        assert not Line.objects.filter(evaluation__run=run, hypothesis__gt="")
        assert own_scores(run).macro.cer.value < 0.1
        assert "**Withdrawn on" in cards.card_of(run)
        assert not run.model_folder.exists()
        with pytest.raises(Refusal, match="since been removed"):
            keeping.copy_out(run, tmp_path / "again")

    assert faults() == {}
    assert starting.model_named(str(tmp_path / "copy"), Run.objects.all()) == ("", first)

    left, word = snapshot(unfinished.work_folder), WORDS["abcd".index(session)].encode()
    assert not any(
        key in path or word in content or "training" in path for path, content in left.items()
    )
    again = go_on(unfinished)
    assert (again.state, again.notes) == ("done", [erasing.STARTED_AGAIN])
    assert session not in sessions_in(again, "train")


def test_a_removed_test_clip_takes_its_lines_and_their_scores_but_not_the_model():
    run = finished_run()

    receipt = remove(named(run, "test", start="0:01", end="0:02"))

    run = Run.objects.get()
    assert (receipt.models, gate.why_unusable(run)) == ((), "")
    assert not Line.objects.filter(reference__contains="bakóló")
    assert (own_scores(run).macro.clips, own_scores(run, is_before=True).macro.clips) == (2, 2)


def test_an_outside_set_loses_the_lines_that_are_removed_clips_by_name_or_by_text(tmp_path):
    clip = finished_run().material.get(session="a").clip_ids[0]
    texts = {clip: "ya", "copy": lines_of(0)[1][2].upper() + ".", "other": lines_of(1)[1][2]}
    for name, text in texts.items():
        write_sound(tmp_path / "set" / f"{name}.wav", speech(1))
        (tmp_path / "set" / f"{name}.txt").write_text(text, encoding="utf-8")
    (tmp_path / "theirs.csv").write_text("other,wa")
    theirs = outside.score_on_set(tmp_path / "set", tmp_path / "theirs.csv", "Theirs")

    remove(Named(recording="tales/a.wav"))

    test = theirs.evaluations.get()
    assert ([line.source for line in test.lines.all()], test.scores.macro.clips) == (
        ["other.wav"],
        1,
    )
    outside.score_on_set(tmp_path / "set", tmp_path / "theirs.csv", "Theirs")
    assert "Left out: 1 line removed on request." in theirs.evaluations.get().notes


def test_another_archives_removal_list_reaches_earlier_runs_and_later_ones(out, tmp_path):
    run = finished_run(source=Source(folder=out))
    before = backups.make_backup(tmp_path / "before.zip")
    clip = run.material.filter(split="train").first().clip_ids[0]
    (tmp_path / "list.txt").write_text(write_list([opaque_id(clip)]))

    erasing.apply_list(tmp_path / "list.txt")
    assert Run.objects.get().state == "withdrawn"

    backups.restore(before)
    assert (Run.objects.get().state, run.model_folder.exists()) == ("withdrawn", False)
    assert finished_run(source=Source(folder=out)).left_out == {"Removed on request": 1}


def test_a_restore_leaves_no_earlier_model_in_a_runs_place_nor_one_that_no_removal_reaches():
    run = go_on(starting.start_run(order()), until="train")
    backup = backups.make_backup()
    (go_on(run).model_folder / "model.safetensors").write_bytes(b"earlier")
    unrecorded = finished_run().model_folder

    backups.restore(backup)
    starting.resume(Run.objects.get())
    run = go_on(Run.objects.get())
    assert (run.model_folder / "model.safetensors").read_bytes() == b"weights"

    remove(named(run, "test"))
    assert (run.model_folder.exists(), unrecorded.exists()) == (True, False)


def test_a_kill_just_after_its_model_was_moved_loses_no_training():
    run = go_on(starting.start_run(order()), until="keep-model")
    run.model_folder.parent.mkdir()
    run.made_folder.rename(run.model_folder)

    assert gate.why_unusable(go_on(run)) == ""


def test_models_are_backed_up_checked_and_deleted(django_capture_on_commit_callbacks):
    run = finished_run()
    weights = run.model_folder / "model.safetensors"
    assert f"trained/{run.key}/model.safetensors" in backups.files.listed(with_audio=True)
    assert faults() == {}

    weights.write_bytes(b"other")
    assert faults() == {
        "Trained models": [f"{weights}, of run {run.pk}, does not match its checksum."]
    }

    with django_capture_on_commit_callbacks(execute=True):
        keeping.delete_model(run)
    run = Run.objects.get()
    assert (weights.exists(), faults(), own_scores(run).macro.clips) == (False, {}, 3)
    assert gate.why_unusable(run) == "Its model has been deleted."


@pytest.mark.parametrize("stopped_in", ["forget", "scrub"])
@pytest.mark.parametrize("is_given_again", [False, True])
def test_a_removal_list_that_was_cut_short_is_finished_once(
    out, tmp_path, monkeypatch, django_capture_on_commit_callbacks, stopped_in, is_given_again
):
    clip = finished_run(source=Source(folder=out)).material.filter(split="train")[0].clip_ids[0]
    (tmp_path / "list.txt").write_text(write_list([opaque_id(clip)]))
    tainted, scrubs = backups.make_backup(), []
    monkeypatch.setattr(scrubbing, "scrub", lambda: scrubs.append(1))  # it needs a real commit

    def stop(*arguments):
        raise Refusal("Stopped")

    def go(is_given):
        with django_capture_on_commit_callbacks(execute=True):
            erasing.apply_list(tmp_path / "list.txt") if is_given else bring_up_to_date()

    with monkeypatch.context() as patch, pytest.raises(Refusal, match="Stopped"):
        patch.setattr(erasing if stopped_in == "forget" else scrubbing, stopped_in, stop)
        go(is_given=True)
    assert tainted.exists()

    go(is_given_again)
    assert (Run.objects.get().state, scrubs, tainted.exists()) == ("withdrawn", [1], False)

    go(is_given_again)
    assert scrubs == [1]
