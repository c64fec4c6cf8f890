import hashlib
import io
import json
import os
from unittest.mock import patch

import numpy as np
import pytest
import soundfile

from corpus import accounting
from corpus.models import Recording, Release, Segment, Shard
from corpus.pipeline.errors import Refusal
from review import editing
from tests.builders.archive import LINES, RATE, column, released, snapshot
from tests.builders.sound import speech, write_media, write_sound

TEXTS = [text for _, _, text in LINES]
PLANNING = {"scan", "catalogue", "plan-checks", "plan-release", "publish"}


def work_done(build):
    return sorted(job.kind for job in build.jobs.all() if job.kind not in PLANNING)


def left_out():
    account = accounting.account_of(accounting.live_tallies())
    return {line.reason.value: line.ms for line in account.left_out}


def problems(build):
    build.archive.refresh_from_db()
    return dict(accounting.file_problems(build.archive))


def test_each_annotation_becomes_a_clip_with_its_terms(archive, build, out):
    archive.session("river/frog")
    before = archive.snapshot()

    assert build().state == "released"

    first = released(out)[0]
    assert column(out, "text") == TEXTS
    assert (first["source"], first["start"], first["end"]) == ("river/frog.wav", 0.5, 2.1)
    assert (first["collection"], first["session"], first["split"]) == ("river", "frog", "train")
    assert (first["language"], first["licence"], first["subset"]) == ("mdw", "CC0", "labelled")

    info = soundfile.info(io.BytesIO(first["audio"]["bytes"]))
    assert (info.samplerate, info.channels, info.subtype) == (24_000, 1, "PCM_16")
    assert info.frames == 1600 * 24
    assert archive.snapshot() == before


def test_the_manifest_has_each_shards_checksum(archive, build, out):
    archive.session("frog")
    build()

    [shard] = json.loads((out / "manifest.json").read_bytes())["shards"]
    assert hashlib.sha256((out / shard["path"]).read_bytes()).hexdigest() == shard["sha256"]
    assert (shard["clips"], shard["milliseconds"]) == (3, 5100)


def test_time_origin_shifts_segments_into_audio_time(archive, build, out):
    archive.sound("frog.wav", seconds=10)
    archive.transcript("frog.eaf", origin=2500)
    build()

    assert column(out, "start") == [3.0, 5.1, 7.5]


def test_a_small_overrun_is_clamped_and_a_larger_one_discards_the_file(archive, build, out):
    archive.session("near", {"tx": [*LINES, (7000, 8050, "okoo wé tsá")]})
    archive.session("far", {"tx": [*LINES, (7000, 8051, "okoo wé tsá")]})
    build()

    assert set(column(out, "source")) == {"near.wav"}
    assert column(out, "end")[-1] == 8.0
    assert left_out()["misaligned"] == 8000


def test_every_millisecond_has_one_reason(archive, build):
    second = [(1500, 3000, "ee bó ndéngé wó"), (7000, 7500, "xxx")]
    archive.session("talk", {"tx@S1": LINES, "tx@S2": second}, silent=(4900, 6800))
    archive.sound("untranscribed.wav", seconds=5)
    build()

    account = accounting.account_of(accounting.live_tallies())
    assert (account.ms_in, account.ready.ms, account.ready.segments) == (13_000, 3900, 3)
    assert left_out() == {
        "unannotated": 5000,
        "between": 1900,
        "no_speech": 1700,
        "placeholder": 500,
    }


def test_overlapping_and_long_clips_are_kept_and_marked(archive, build, out):
    story = (8000, 39_000, " ".join(TEXTS * 6))
    second = [(1500, 2500, "ee bó ndéngé wó"), (6700, 7900, "kaá yé mwána")]
    archive.session("talk", {"tx@S1": [*LINES, story], "tx@S2": second}, seconds=40)
    build()

    assert column(out, "overlap") == [True, True, False, False, False, False]
    assert column(out, "long") == [False] * 5 + [True]


def test_a_second_build_redoes_nothing(archive, build, out):
    archive.session("frog")
    first = build()
    written = {path: path.stat().st_mtime_ns for path in out.rglob("*.*")}

    second = build()

    assert (work_done(second), second.release) == ([], first.release)
    assert {path: path.stat().st_mtime_ns for path in out.rglob("*.*")} == written


def test_a_touched_file_is_read_again_and_nothing_more(archive, build):
    archive.session("frog")
    build()
    os.utime(archive / "frog.wav", (1, 1))

    assert work_done(build()) == ["read"]
    assert Release.objects.count() == 1


def test_an_edit_rewrites_only_its_own_shard(archive, build, out):
    archive.session("frog")
    archive.session("dog")
    archive.sheet({"file": "frog.wav", "language": "mdw"}, {"file": "dog.wav", "language": "abz"})
    build()
    before = set(snapshot(out))

    archive.transcript("frog.eaf", {"tx@S1": [*LINES[:2], (5000, 6700, "bísí léwa sωndω")]})
    second = build()

    assert work_done(second) == ["compare", "cut", "gather", "read", "segment"]
    assert [path.split("/")[2] for path in set(snapshot(out)) ^ before] == ["mdw-train"] * 2
    assert column(out, "text")[-1] == "bísí léwa sωndω"


def test_a_decision_reuses_the_audio_of_the_shard_that_it_rewrites(archive, build, out, action):
    archive.session("frog")
    build()
    editing.decide_segment(action, Segment.objects.get(start_ms=500), accept=False)

    with patch("corpus.stages.cut.audio_of") as opening:
        build()
    reused = snapshot(out)
    Shard.objects.all().delete()
    build()

    assert (opening.called, column(out, "text"), snapshot(out)) == (False, TEXTS[1:], reused)


def test_changed_audio_settings_cut_every_clip_again(archive, build, out, home):
    archive.session("frog")
    build()
    (home / "settings.toml").write_text("[audio]\nsample_rate = 16000")
    build()

    assert soundfile.info(io.BytesIO(column(out, "audio")[0]["bytes"])).samplerate == 16_000


def test_a_damaged_shard_is_made_again(archive, build, out):
    archive.session("frog")
    build()
    sound = snapshot(out)
    for path in (Shard.objects.get().file, *out.rglob("*.parquet")):
        path.write_bytes(b"x" * path.stat().st_size)

    build()

    assert snapshot(out) == sound


def test_each_bad_file_costs_only_itself(archive, build, out):
    for stem in ("good", "cut", "empty", "broken"):
        archive.session(stem)
    archive.transcript("alone.eaf")
    (archive / "cut.wav").write_bytes((archive / "cut.wav").read_bytes()[:50_000])
    (archive / "empty.wav").write_bytes(b"")
    (archive / "broken.eaf").write_text("<ANNOTATION_DOCUMENT><TIER>")

    found = problems(build())

    assert set(column(out, "source")) == {"good.wav"}
    assert "cut short" in found["cut.wav"]
    assert "empty" in found["empty.wav"]
    assert "malformed" in found["broken.eaf"]
    assert "No recording" in found["alone.eaf"]


def test_damage_that_shows_only_while_cutting_costs_that_recording(archive, build, out):
    archive.session("good")
    long_line = (8000, 28_000, " ".join(TEXTS * 4))
    flac = archive.sound("rotten.flac", seconds=30)
    archive.transcript("rotten.eaf", {"tx": [*LINES, long_line]}, media="rotten.flac")
    content = bytearray(flac.read_bytes())
    middle = len(content) * 2 // 3
    content[middle : middle + 9000] = bytes(9000)
    flac.write_bytes(content)

    done = build()

    assert (done.state, done.round) == ("released", 1)
    assert set(column(out, "source")) == {"good.wav"}
    assert "damaged" in problems(done)["rotten.flac"]
    assert left_out()["damaged"] == 30_000


def test_a_file_saved_during_a_build_is_read_again(archive, start, work, out):
    archive.session("frog")
    start()
    work(until="segment")
    archive.transcript("frog.eaf", {"tx@S1": LINES[:2]})

    work()

    assert column(out, "text") == TEXTS[:2]


def test_a_wav_and_its_mp3_are_released_once_from_the_wav(archive, build, out):
    samples = speech(8)
    write_sound(archive / "frog.wav", samples)
    write_media(archive / "frog.mp3", samples, "libmp3lame")
    archive.transcript("frog.eaf", media="frog.mp3")
    build()

    assert column(out, "source") == ["frog.wav"] * 3


def test_a_speaker_can_be_tied_to_a_channel(archive, build, out):
    voice = speech(8, rate=RATE)
    write_sound(archive / "talk.wav", np.stack([voice, voice / 40], axis=1), RATE)
    archive.transcript("talk.eaf", {"tx@S1": LINES[:2], "tx@S2": LINES[2:]})
    archive.sheet({"file": "talk.wav", "speakers": "S1=Ana; S2=Ben", "channels": "Ana=1; Ben=2"})
    build()

    clips = [soundfile.read(io.BytesIO(audio["bytes"]))[0] for audio in column(out, "audio")]
    assert [abs(clip).max() > 0.1 for clip in clips] == [True, True, False]


def test_a_deleted_recording_leaves_the_release_and_the_account(archive, build, out):
    archive.session("frog")
    archive.session("dog")
    build()
    (archive / "dog.wav").unlink()
    (archive / "dog.eaf").unlink()
    build()

    assert set(column(out, "source")) == {"frog.wav"}
    assert len(list(out.rglob("*.parquet"))) == 1
    assert accounting.account_of(accounting.live_tallies()).ms_in == 8000


def test_an_emptied_folder_fails_and_changes_nothing(archive, build, out):
    archive.session("frog")
    build()
    before = snapshot(out)
    for path in archive.path.iterdir():
        path.unlink()

    failed = build()

    assert (failed.state, "is empty" in failed.message) == ("failed", True)
    assert snapshot(out) == before
    assert Recording.objects.get().exclusion == ""


def test_the_release_is_never_written_inside_the_archive(start, tmp_path):
    with pytest.raises(Refusal, match="inside the archive"):
        start(folder=tmp_path)


def test_sessions_are_split_and_never_move(archive, build, out, home):
    (home / "settings.toml").write_text("[splits]\nmin_dev_minutes = 0.05")
    for number in range(20):
        archive.session(f"s{number:02}")
    build()
    first = {row["session"]: row["split"] for row in released(out)}

    for number in range(20, 40):
        archive.session(f"s{number:02}")
    build()
    second = {row["session"]: row["split"] for row in released(out)}

    assert [list(first.values()).count(split) for split in ("train", "dev", "test")] == [17, 1, 2]
    assert [list(second.values()).count(split) for split in ("train", "dev", "test")] == [34, 2, 4]
    assert first.items() <= second.items()


def test_a_changed_split_setting_takes_effect_with_new_splits(archive, build, out, home):
    for number in range(20):
        archive.session(f"s{number:02}")
    assert accounting.train_only_languages(build().release) == ["mdw"]

    (home / "settings.toml").write_text("[splits]\nmin_dev_minutes = 0.05")
    build()
    assert set(column(out, "split")) == {"train"}

    build(new_splits=True)
    assert set(column(out, "split")) == {"train", "dev", "test"}


def test_no_language_or_several_go_to_the_multi_split(archive, build, out):
    archive.session("both")
    archive.session("neither")
    archive.sheet({"file": "both.wav", "language": "Mboshi; French"})
    build(language="")

    places = {(row["source"], row["language"], row["split"]) for row in released(out)}
    assert places == {("both.wav", "mul", "multi"), ("neither.wav", "und", "multi")}


def test_a_collection_can_have_its_own_thresholds(archive, build, out, home):
    archive.session("river/frog", {"default": LINES})
    archive.session("hills/dog", {"default": LINES})
    (home / "settings.toml").write_text('[collections."River".tiers]\naccept_from = 100')
    build()

    assert set(column(out, "collection")) == {"hills"}
    assert left_out()["tier_doubtful"] == 8000


def test_a_session_that_a_sheet_states_has_one_split_across_folders(archive, build, out, home):
    (home / "settings.toml").write_text("[splits]\nmin_dev_minutes = 0.05")
    stems = {
        f"{recorder}/{recorder}{n}": f"s{n}" for recorder in ("zoom", "lapel") for n in range(12)
    }
    for stem in stems:
        archive.session(stem)
    archive.sheet(*({"file": f"{stem}.wav", "session": name} for stem, name in stems.items()))
    build()

    places = {(stems[row["source"].removesuffix(".wav")], row["split"]) for row in released(out)}
    assert (len(places), len({split for _, split in places})) == (12, 3)


def test_a_channel_that_is_not_there_is_a_slip_in_the_metadata(archive, build, out):
    archive.session("frog")
    archive.sheet({"file": "frog.wav", "speakers": "S1=Ana", "channels": "Ana=2"})

    assert "channel 2" in problems(build())["frog.wav"]
    assert column(out, "text") == TEXTS


def test_a_note_past_the_end_does_not_discard_the_transcription(archive, build, out):
    archive.session("frog", {"tx": LINES, "notes": [(7000, 20_000, "the tape ends here")]})
    build()

    assert column(out, "text") == TEXTS


def test_a_translation_is_oral_only_beside_its_source(archive, build, out):
    for stem in ("frog", "frog_Translation", "task_translation"):
        archive.session(stem)
    build()

    assert set(column(out, "source")) == {"frog.wav", "task_translation.wav"}
