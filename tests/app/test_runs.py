"""Runs as jobs: what they read, what they hold out, and how they share the workers."""

import shutil

import msgspec
import pytest

from corpus import builds
from corpus.jobs import control, precedence, queue, sweeper
from corpus.models import Job
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.formats import export
from corpus.releasing.exports import manifest_in
from experiments.runs import material, outside, starting
from experiments.runs.choosing import choose
from experiments.runs.clips import Clip, Shelf
from experiments.runs.comparisons import compare_runs
from experiments.runs.gate import Gate
from experiments.runs.reports import report_of
from experiments.runs.sources import Source
from tests.builders.recognisers import tiny_ctc
from tests.builders.releasing import give
from tests.builders.runs import finished_run, go_on, lines_of, order, record, sessions_in
from tests.builders.sound import speech, write_sound


def splits_of(source):
    chosen = choose(source, ["mdw"])
    return {
        split: sorted(clip.session for clip in chosen.of(split))
        for split in ("train", "dev", "test")
    }


def test_a_run_trains_tests_and_records_itself(archive, build, work, tmp_path, caplog):
    record(archive)
    build()
    run = starting.start_run(order(model=tiny_ctc(tmp_path / "tiny"), slice_seconds=1e-6))

    work(until="train")
    first = Job.objects.get(state="waiting")
    queue.perform(first.pk, sweeper.register("test"))
    run.refresh_from_db()
    assert 0 < run.progress.step < 4
    assert Job.objects.get(state="waiting", kind="train").pk != first.pk

    work()
    run.refresh_from_db()
    report = report_of(run)
    assert (report.state, report.seed, report.step, caplog.text) == ("done", 0, 4, "")
    assert [point.step for point in report.curve] == [1, 2, 3, 4]
    assert [(one.split, one.clips) for one in report.material] == [
        ("train", 9),
        ("test", 3),
        ("dev", 3),
    ]
    assert [(one.split, one.is_whole) for one in report.held_out] == [("dev", True), ("test", True)]
    assert report.cer_before > 0.5 and "torch" in report.versions
    assert {"README.md", "model.safetensors"} <= {one.name for one in run.model_folder.iterdir()}

    write_sound(tmp_path / "radio" / "news.flac", speech(1))
    (tmp_path / "radio" / "broken.wav").write_bytes(b"RIFF")
    (tmp_path / "radio" / "lines.csv").write_text("file;text\nnews.flac;wa\nbroken.wav;ya")
    tested = outside.start_test(run, tmp_path / "radio")
    work()
    tested.refresh_from_db()
    assert (tested.test_set, tested.scores.macro.characters) == ("radio", 2)
    assert tested.notes[0].startswith("Left out: 1 line with bad sound. broken.wav")
    assert [table.test_set for table in compare_runs([run])] == ["", "radio"]


def test_held_out_sessions_stay_so_as_the_archive_grows_and_copies_stay_together(archive, build):
    record(archive, 4)
    build()
    first = finished_run()
    [tested] = sessions_in(first, "test")

    record(archive, 8)
    archive.session("tales/copy", {"tx@S1": lines_of("abcdefgh".index(tested))})
    build()
    second = finished_run()

    assert {tested, "copy"} <= set(sessions_in(second, "test"))
    assert set(sessions_in(first, "dev")) <= set(sessions_in(second, "dev"))
    assert set(sessions_in(first, "train")) <= set(sessions_in(second, "train"))


def test_a_tiny_release_is_divided_as_soundly_as_it_can_be(archive, build):
    archive.session("tales/a", {"tx@S1": lines_of(0)[:1]})
    with pytest.raises(Refusal, match=r"too few labelled clips .*: 1 can be used"):
        splits_of(Source(build().release))

    record(archive, 1)
    alone = Source(build().release)
    assert splits_of(alone) == {"train": ["a"], "dev": ["a"], "test": ["a"]}
    assert "one session" in choose(alone, ["mdw"]).notes[0]

    record(archive, 2)
    pair = splits_of(Source(build().release))
    assert len(pair["test"]) == 3
    assert set(pair["test"]).isdisjoint(pair["train"] + pair["dev"])


def test_a_release_of_test_clips_alone_is_not_trained_on(archive, build, monkeypatch):
    record(archive, 2)
    source = Source(build().release)
    tests = [msgspec.structs.replace(one, split="test") for one in source.shards(["mdw"])]
    monkeypatch.setattr(Source, "shards", lambda *_: tests)

    with pytest.raises(Refusal, match="too few labelled clips"):
        choose(source, ["mdw"])
    assert len(outside.clips_to_transcribe(source)) == 6


def test_two_outside_sets_in_folders_of_one_name_are_kept_apart(tmp_path):
    (tmp_path / "theirs.csv").write_text("one,wa")
    for corpus in ("radio", "bible", "radio"):
        write_sound(tmp_path / corpus / "test" / "one.wav", speech(1))
        (tmp_path / corpus / "test" / "one.txt").write_text(corpus)
        run = outside.score_on_set(tmp_path / corpus / "test", tmp_path / "theirs.csv", "Theirs")

    assert sorted(run.evaluations.values_list("test_set", flat=True)) == ["bible/test", "test"]


def test_a_release_is_known_by_folder_or_number_and_read_alike_in_any_format(
    archive, build, out, tmp_path
):
    record(archive, 3)
    release = build().release
    stored = {shard.sha256: shard.file for shard in release.shards.all()}
    export("espnet", tmp_path / "espnet", manifest_in(release), stored)

    assert Source.named(str(out)) == Source.named("1") == Source(release)
    with pytest.raises(Refusal, match="neither a release's folder"):
        Source.named("2")
    with pytest.raises(Refusal, match=r"no labelled clips in “Basque”\. Its codes: mdw"):
        Source(release).languages(["Basque"])

    own, packed = Source(release), Source(folder=tmp_path / "espnet")
    assert packed.languages(["MBOSI"]) == ["mdw"]
    for shard, index in zip(own.shards(["mdw"]), packed.shards(["mdw"]), strict=True):
        assert sorted(own.clips(shard), key=str) == sorted(packed.clips(index), key=str)
        assert dict(own.sounds(shard)) == dict(packed.sounds(index))


def test_a_damaged_download_is_named_and_the_run_resumes_once_it_is_mended(archive, build, out):
    record(archive, 3)
    build()
    shard = next(out.glob("data/*/*/*.parquet"))
    whole = shard.read_bytes()
    shard.write_bytes(whole[:2000] + bytes(8) + whole[2008:])

    run = go_on(starting.start_run(order(source=Source(folder=out))))
    assert run.build.message == f"{shard} does not match its checksum. Download it again."

    shard.write_bytes(whole)
    assert starting.unfinished_like(order(source=Source(folder=out))) == run
    starting.resume(run)
    assert go_on(run).state == "done"


def test_rights_that_change_stop_a_run_even_at_its_end_and_a_new_one_leaves_that_out(
    archive, build
):
    record(archive, 3)
    archive.session("songs/h", {"tx@S1": lines_of(7)})
    build()
    run = go_on(starting.start_run(order()), until="keep-model")

    give("songs", access="closed")
    run = go_on(run)
    assert (run.state, run.finished_at, run.model_folder.exists()) == ("failed", None, False)
    with pytest.raises(Refusal, match="subscriber or closed access"):
        starting.resume(run)
    assert finished_run().left_out == {"Subscriber or closed access": 3}


def test_each_clips_own_terms_count_too(archive, build, out):
    record(archive, 3)
    build()
    source = Source(folder=out)
    [clip, *_] = source.clips(source.manifest.shards[0])

    bars = [
        Gate(None, False).bar_by_terms(msgspec.structs.replace(clip, **terms), source.manifest)
        for terms in ({}, {"licence": "CC BY-ND"}, {"access": "closed"}, {"licence": ""})
    ]
    assert bars == ["", "licence_forbids", "closed", "no_licence"]


def test_machine_labels_are_only_trained_on_and_never_from_a_held_out_session(archive, build):
    record(archive, 4)
    build()
    parent = finished_run()
    run = go_on(starting.start_run(order(parent=parent)), until="train")

    heard = [
        Clip(
            id=f"{row.recording_key}_000007000_000007900_abcdef",
            language="mdw",
            text="wa",
            split="test",
        )
        for row in run.material.all()
    ]
    for _ in range(2):
        material.add_machine_labelled(run, "one", [(clip, b"flac") for clip in heard])()

    added = run.material.filter(origin="machine")
    assert {row.recording_key for row in added} == {
        row.recording_key for row in parent.material.filter(split="train")
    }
    assert [(row.split, row.clips) for row in added] == [("train", 1)] * 2
    assert run.left_out == {material.IN_HELD_OUT: 2}
    assert sum(clip.split == "test" for clip in Shelf(run.work_folder).clips()) == 3


def test_a_run_gives_way_to_a_build_which_does_not_disturb_it(archive, build, start, work, worker):
    record(archive, 3)
    build()
    run = go_on(starting.start_run(order()), until="train")
    training = run.build.jobs.filter(state="waiting")

    def sent():
        Job.objects.update(sent_at=None)
        kinds = []
        sweeper.dispatch(lambda pk, to: kinds.append(Job.objects.get(pk=pk).kind))
        return kinds

    assert sent() == ["train"]
    rebuild = start()
    assert sent() == ["scan"]

    [job] = training
    Job.objects.filter(pk=job.pk).update(state="running", worker=worker)
    job.refresh_from_db()
    assert precedence.is_in_the_way(job)
    sweeper.register("spare")
    assert not precedence.is_in_the_way(job)

    work()
    assert builds.has_ended(rebuild) and queue.holds_lease(job)

    builds.cancel_build(run.build)
    shutil.rmtree(run.work_folder)  # as a restore does
    control.try_again(run.build)
    assert go_on(run).state == "done"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"learning-rate": "0,0001"}, 1e-4),
        ({"Learning_Rate": " .5 "}, 0.5),
        ({"learning_rate": "3E-4"}, 3e-4),
    ],
)
def test_a_setting_is_read_as_it_is_typed(given, expected):
    assert starting.settings_from(given)[0].learning_rate == expected


@pytest.mark.parametrize(
    "given", [{"steps": "1,000"}, {"step": "5"}, {"epochs": "nan"}, {"seed": ""}]
)
def test_a_wrong_setting_is_named(given):
    with pytest.raises(Refusal, match=next(iter(given))):
        starting.settings_from(given)
