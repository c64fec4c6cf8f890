"""With the real diarization models, on the sample's synthetic voices."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from lxml import etree

import tiercel
from corpus import accounting, home, turns
from corpus.gates import visible_to
from corpus.jobs import sweeper
from corpus.models import Recording, Release, Session
from corpus.pipeline.networks import store
from corpus.stages import plan_release
from review import decisions, queues
from tests.builders.archive import EVEN_LINES, LINES, column, released, snapshot
from tests.builders.sound import tone, write_sound

SAMPLE = Path(tiercel.__file__).parent / "sample"


@pytest.fixture
def spoken(archive):
    """Puts 20 seconds or so of clear speech in the archive."""

    def spoken(name, noise_db=None):
        samples, rate = soundfile.read(SAMPLE / "hawaiian/haw01.ogg")
        level = np.sqrt(np.mean(samples[abs(samples) > 0.01] ** 2)) * 10 ** ((noise_db or -45) / 20)
        noise = np.random.default_rng(len(name)).normal(0, level, len(samples))
        write_sound(archive / name, (samples + noise) / 4, rate)

    return spoken


def left_out():
    account = accounting.account_of(accounting.live_tallies())
    assert account.ms_in == sum(Recording.objects.values_list("duration_ms", flat=True))
    return {line.reason.value: line.ms for line in account.left_out}


def subsets(out):
    return {(row["source"], row["subset"], row["split"]) for row in released(out)}


def test_an_untranscribed_recording_becomes_measured_clips(archive, spoken, build, out):
    archive.session("frog")
    spoken("story.wav")
    build(only="")

    clips = [row for row in released(out) if row["subset"] == "unlabelled"]
    assert subsets(out) == {("frog.wav", "labelled", "train"), ("story.wav", "unlabelled", "train")}
    assert all(0.3 < row["duration"] <= 30 for row in clips)
    assert {row["text"] for row in clips} == {""}
    assert "unannotated" not in left_out()

    [table] = (out / "quality").iterdir()
    figures = {row["id"]: row for row in csv.DictReader(table.read_text().splitlines())}
    assert sorted(figures) == sorted(column(out, "id"))
    assert all(float(figures[row["id"]]["recording_snr"]) > 15 for row in clips)
    assert all(row["snr"] and row["c50"] for row in figures.values())


def test_a_second_full_build_redoes_nothing(archive, spoken, build, out):
    archive.session("frog")
    spoken("story.wav")
    build(only="")
    before = snapshot(out)

    again = build(only="")

    assert not again.jobs.exclude(items=[]).exclude(kind="download").exists()
    assert (snapshot(out), Release.objects.count()) == (before, 1)


def test_only_leaves_the_other_subset_out_and_says_so(archive, spoken, build, out):
    archive.session("frog")
    spoken("story.wav")

    build(only="unlabelled")
    assert (set(column(out, "subset")), left_out()["other_subset"]) == ({"unlabelled"}, 5100)

    build(only="labelled")
    assert set(column(out, "subset")) == {"labelled"}
    assert not (out / "quality").exists()


def test_what_awaits_review_or_is_closed_is_not_diarized(archive, spoken, build):
    for stem in ("doubtful", "misaligned", "closed"):
        spoken(f"{stem}.wav")
    archive.transcript("doubtful.eaf", {"tx": EVEN_LINES})
    archive.transcript("misaligned.eaf", {"tx": [*LINES, (900_000, 902_000, "okoo wé tsá")]})
    archive.sheet({"file": "closed.wav", "access": "Subscriber"})

    done = build(only="")

    assert (done.state, done.jobs.filter(kind="diarize").count()) == ("empty", 0)
    assert left_out().keys() == {"tier_doubtful", "misaligned", "closed"}


def test_silence_music_and_a_blip_give_no_clips_and_a_reason(archive, build):
    chord = sum(tone(12, hertz, 0.05) for hertz in (220, 277, 330))
    for name, samples in {"silence": tone(12, 1, 0), "music": chord, "blip": tone(0.1)}.items():
        write_sound(archive / f"{name}.wav", samples)

    assert build(only="").state == "empty"
    assert left_out().keys() <= {"silence", "too_short"}


def test_a_recording_drowned_in_noise_gives_no_clips(spoken, build):
    spoken("storm.wav", noise_db=8)

    assert build(only="").state == "empty"
    assert Recording.objects.get().quality != "accept"


def test_the_users_own_figures_decide_without_a_margin(archive, spoken, build, out):
    spoken("bad.wav")
    spoken("barely.wav")
    archive.sheet({"file": "bad.wav", "snr": "−0,5 dB"}, {"file": "barely.wav", "snr": "0.5"})
    build(only="")

    assert set(column(out, "source")) == {"barely.wav"}
    assert "noisy" in left_out()


def test_a_borderline_recording_waits_for_a_person(spoken, build, out, owner, action):
    spoken("story.wav")
    build(only="")
    home.settings_file().write_text(f"[quality]\nmin_snr_db = {Recording.objects.get().snr + 1}")
    assert build(only="").state == "empty"

    waiting = queues.QUALITY.waiting(visible_to(owner)).get()
    decisions.decide_quality(action, waiting, True)

    assert build(only="").state == "released"
    assert not queues.QUALITY.waiting(visible_to(owner)).exists()


def test_untranscribed_audio_of_a_test_session_is_never_released(archive, spoken, build, out):
    archive.session("frog")
    build()
    Session.objects.update(split="test")
    spoken("frog_Careful.wav")
    build(only="")

    assert subsets(out) == {("frog.wav", "labelled", "test")}
    assert "held_out" in left_out()


def test_turns_go_to_elan_and_come_back_as_labelled_speech(archive, spoken, build, out):
    spoken("story.wav")
    build(only="")
    template = turns.as_eaf(Recording.objects.get())

    (archive / "story.eaf").write_bytes(template)
    build(only="")
    assert subsets(out) == {("story.wav", "unlabelled", "train")}

    document = etree.fromstring(template)
    values = list(document.iter("ANNOTATION_VALUE"))
    for number, value in enumerate(values):
        value.text = " ".join(text for _, _, text in LINES[: 1 + number % 3])
    (archive / "story.eaf").write_bytes(etree.tostring(document))
    build(only="")

    assert subsets(out) == {("story.wav", "labelled", "train")}
    assert len(released(out)) == len(values)


def test_speech_between_annotations_is_counted_and_can_be_added(archive, spoken, build, out):
    spoken("story.wav")
    archive.transcript("story.eaf")
    build(only="")
    assert set(column(out, "subset")) == {"labelled"}
    assert left_out()["untranscribed_speech"] > 5000

    home.settings_file().write_text("[unlabelled]\nfrom_partly_transcribed = true")
    build(only="")
    added = [row for row in released(out) if row["subset"] == "unlabelled"]
    assert sum(row["duration"] for row in added) > 5
    assert min(row["start"] for row in added) >= 6.9

    home.settings_file().unlink()
    build(only="")
    assert set(column(out, "subset")) == {"labelled"}


def test_a_missing_model_stops_only_what_needs_it(archive, spoken, build, out, monkeypatch):
    segmentation = store.fetch(store.SEGMENTATION, home.models_folder())
    monkeypatch.delenv("TIERCEL_MODELS")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    archive.session("frog")
    spoken("story.wav")

    assert "tiercel models" in build(only="").notes[0]
    assert set(column(out, "subset")) == {"labelled"}

    shutil.copy(segmentation, home.subfolder("models"))
    build(only="")
    linked = {row["subset"]: row["speaker_linked"] for row in released(out)}
    assert linked == {"labelled": True, "unlabelled": False}


def test_a_large_archives_labelled_clips_go_out_first(
    archive, spoken, start, work, out, monkeypatch
):
    monkeypatch.setattr(plan_release, "_EARLY_FROM_MS", 10_000)
    archive.session("frog")
    spoken("story.wav")
    start(only="")

    work(until="diarize")
    early = {name for name in snapshot(out) if name.startswith("data/")}
    assert set(column(out, "subset")) == {"labelled"}

    work()
    assert set(column(out, "subset")) == {"labelled", "unlabelled"}
    assert early < set(snapshot(out))


def test_any_recordings_turns_can_be_asked_for(archive, spoken, build, work, client, owner):
    spoken("story.wav")
    archive.transcript("story.eaf")
    build(access="closed")
    client.force_login(owner)
    address = f"/recordings/{Recording.objects.get().pk}/turns.eaf"

    client.post(address)
    work()
    response = client.get(address)

    assert 'filename="story_turns.eaf"' in response.headers["Content-Disposition"]
    assert b'TIER_ID="tx@S1"' in b"".join(response.streaming_content)
    assert not Recording.objects.get().segments.filter(subset="unlabelled").exists()


def test_model_jobs_go_to_the_gpu_queue_only_while_a_worker_has_one(spoken, start, work):
    spoken("story.wav")
    start(only="")
    work(until="diarize")
    queue_names = []

    gpu = sweeper.register("gpu", "cuda")
    sweeper.dispatch(lambda job_id, name: queue_names.append(name))
    sweeper.dismiss(gpu, "its worker died")
    sweeper.dispatch(lambda job_id, name: queue_names.append(name))

    assert queue_names == ["gpu", "cpu"]


def test_audio_released_in_no_known_language_is_never_tested_on_later(spoken, build, out):
    spoken("story.wav")
    build(only="", language="")

    assert (set(column(out, "split")), Session.objects.get().split) == ({"multi"}, "train")
