"""A removal takes its own material and true copies of it, and no other recording."""

import pytest

from corpus.models import AnnotationFile, Recording, Release, SegmentText, SourceFile
from corpus.removal import upholding
from corpus.removal.naming import Named
from review.decisions import choose_pairing
from tests.builders.archive import LINES, RATE, column
from tests.builders.sound import speech, write_sound

TEXTS = [text for *_, text in LINES]


def recording(path):
    return Recording.objects.get(file__path=path)


def removed():
    return set(Recording.objects.exclude(removed=[]).values_list("file__path", flat=True))


@pytest.fixture
def remove(work, owner, caplog):
    def remove(**named):
        removal = upholding.uphold(Named(**named).holds(), "They asked", owner)
        work()
        assert not caplog.text
        return upholding.receipt_of(removal)

    return remove


@pytest.fixture
def paired_anew(archive, build, action):
    """`wrong.eaf` was built with `wrong.wav`, and has since been given to `right.wav`."""
    write_sound(archive / "c/wrong.wav", speech(8, 1, RATE), RATE)
    write_sound(archive / "c/right.wav", speech(10, 2, RATE), RATE)
    archive.transcript("c/wrong.eaf", {"tx@Ana Pérez": LINES})
    build()
    choose_pairing(action, AnnotationFile.objects.get(), recording("c/right.wav"))


@pytest.mark.parametrize("stretch", [{}, {"start": "0:00", "end": "0:07"}])
def test_a_transcript_that_was_just_given_to_another_recording_stays_with_that_one(
    paired_anew, remove, archive, build, out, stretch
):
    receipt = remove(recording="c/wrong.wav", **stretch)
    assert receipt.archive_files == (str(archive / "c/wrong.wav"),)
    assert not SegmentText.objects.exists()

    build()
    assert removed() == {"c/wrong.wav"}
    assert (column(out, "source"), column(out, "text")) == (["c/right.wav"] * 3, TEXTS)


@pytest.mark.parametrize(
    "named", [{"recording": "c/right.wav"}, {"recording": "c/wrong.eaf"}, {"speaker": "Ana Pérez"}]
)
def test_it_goes_with_its_new_recording_and_does_not_take_the_old_one(
    paired_anew, remove, archive, build, named
):
    receipt = remove(**named)
    assert receipt.archive_files == (str(archive / "c/right.wav"), str(archive / "c/wrong.eaf"))

    build()
    assert (removed(), SegmentText.objects.count()) == ({"c/right.wav"}, 0)


def test_a_transcript_that_belongs_to_no_recording_stays(paired_anew, action, remove):
    choose_pairing(action, AnnotationFile.objects.get(), None)

    remove(recording="c/wrong.wav")

    assert AnnotationFile.objects.get().file.removed == []


def lose(path, how):
    path.unlink() if how == "gone" else path.write_bytes(b"no sound")


@pytest.mark.parametrize("how", ["gone", "damaged"])
def test_a_lost_recording_that_is_merely_as_long_stays(archive, build, remove, how):
    for seed, name in enumerate(["one", "two"]):
        write_sound(archive / f"c/{name}.wav", speech(60, seed, RATE), RATE)
    archive.sheet(*({"file": f"c/{name}.wav", "session": "same"} for name in ("one", "two")))
    build()
    sound = (archive / "c/two.wav").read_bytes()
    lose(archive / "c/two.wav", how)
    build()

    remove(recording="c/one.wav")
    (archive / "c/two.wav").write_bytes(sound)
    build()

    assert removed() == {"c/one.wav"}


@pytest.mark.parametrize("how", ["gone", "damaged"])
def test_a_lost_copy_is_known_by_its_stored_clips(archive, build, remove, how):
    for name, seed in (("copy", 1), ("other", 2)):
        write_sound(archive / f"old/{name}.wav", speech(8, seed, RATE), RATE)
        archive.transcript(f"old/{name}.eaf", {"tx": [(*row[:2], row[2] + name) for row in LINES]})
    build()
    for name in ("copy", "other"):
        lose(archive / f"old/{name}.wav", how)
        (archive / f"old/{name}.eaf").unlink()
    write_sound(archive / "new/asked.mp3", 0.7 * speech(8, 1, RATE), RATE, subtype=None)
    archive.sheet({"file": "new/asked.mp3", "collection": "another"})
    (archive / "old/readme.txt").write_text("An empty folder would be taken for a drive")
    build()

    preview = upholding.preview(Named(recording="new/asked.mp3").holds())
    remove(recording="new/asked.mp3")

    assert removed() == {"new/asked.mp3", "old/copy.wav"}
    assert {one.file.path for one, _ in preview.recordings} == removed()
    assert Release.objects.get().shards.get().recording_keys == [recording("old/other.wav").key]
    assert not SourceFile.objects.get(path="old/other.wav").removed


def test_a_lost_copy_with_no_clips_is_heard_when_it_comes_back(archive, build, remove, tmp_path):
    write_sound(archive / "old/copy.wav", speech(8, 1, RATE), RATE)
    write_sound(archive / "new/asked.flac", 0.7 * speech(8, 1, RATE), RATE)
    write_sound(archive / "old/stays.wav", speech(4, 2, RATE), RATE)
    archive.sheet(
        {"file": "old/copy.wav", "collection": "old"},
        {"file": "new/asked.flac", "collection": "new"},
    )
    build()
    (archive / "old/copy.wav").rename(tmp_path / "away.wav")
    build()
    assert recording("old/copy.wav").exclusion == "gone"

    remove(recording="new/asked.flac")
    assert removed() == {"new/asked.flac"}

    (tmp_path / "away.wav").rename(archive / "old/copy.wav")
    build()
    assert removed() == {"new/asked.flac", "old/copy.wav"}
