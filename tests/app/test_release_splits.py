import json
import shutil

import pytest
import soundfile

from corpus import builds
from tests.builders.archive import RATE, RIGHTS, released
from tests.builders.releasing import cook, outcomes
from tests.builders.sound import speech, write_sound


@pytest.fixture(autouse=True)
def small_splits(database, home):
    settings = "[splits]\nmin_dev_minutes = 0.05\ndev_share = 0.25\ntest_share = 0.25"
    (home / "settings.toml").write_text(settings)


def splits(out):
    return {row["source"]: row["split"] for row in released(out)}


def one_in(split, found):
    return next(source for source, own in found.items() if own == split)


def test_sessions_that_would_join_train_and_test_are_left_out_until_parted(archive, build, out):
    for stem in "abcd":
        archive.session(stem)
    build()
    first = splits(out)
    joined = [one_in("train", first), one_in("test", first)]

    archive.sheet(*({"file": source, "session": "one"} for source in joined))
    build()
    assert splits(out) == {source: first[source] for source in first.keys() - joined}
    assert outcomes() == {"ready", "split_clash"}

    (archive / "sessions.csv").unlink()
    build()
    assert splits(out) == first


def test_a_file_has_one_split_in_every_archive(archive, build, work, out, tmp_path):
    for stem in "abcd":
        archive.session(stem)
    build()
    source = one_in("test", splits(out))
    (tmp_path / "other").mkdir()
    for name in (source, source.replace(".wav", ".eaf")):
        shutil.copy(archive / name, tmp_path / "other")

    builds.start_build(builds.add_archive(tmp_path / "other", tmp_path / "b", RIGHTS, "labelled"))
    work()

    assert splits(tmp_path / "b") == {source: "test"}


def test_a_re_encoded_copy_under_another_name_joins_its_originals_split(archive, build, out):
    for index, stem in enumerate("abcd"):
        write_sound(archive / f"{stem}.wav", speech(16, rate=RATE, seed=index), RATE)
        archive.transcript(f"{stem}.eaf")
    build()
    first = splits(out)
    assert sorted(first.values()) == ["dev", "test", "train", "train"]

    samples, _ = soundfile.read(archive / one_in("test", first), dtype="float32")
    write_sound(archive / "phone.ogg", samples / 2, RATE, "VORBIS")
    archive.transcript("phone.eaf", media="phone.ogg")
    build()

    assert splits(out) == first | {"phone.ogg": "test"}


def test_speaker_overlap_is_reported_and_can_be_left_out(archive, build, work, out, tmp_path):
    for stem in "abcd":
        archive.session(stem)
    build()
    first = splits(out)
    shared = [one_in("train", first), one_in("test", first)]
    archive.sheet(*({"file": source, "speakers": "S1=Okandzé"} for source in shared))
    build()

    cook(work, tmp_path / "apart", speaker_disjoint=True)

    def overlap(folder):
        return json.loads((folder / "manifest.json").read_bytes())["speaker_overlap"]

    assert overlap(out) == [{"language": "mdw", "speakers": 2, "in_training": 1, "unidentified": 1}]
    assert "| mdw | 2 | 1 | 1 |" in (out / "README.md").read_text(encoding="utf-8")
    assert overlap(tmp_path / "apart")[0]["in_training"] == 0
    assert splits(tmp_path / "apart") == {one: first[one] for one in first.keys() - {shared[0]}}
