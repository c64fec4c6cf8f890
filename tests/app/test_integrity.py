import os
import shutil

import pytest
from django.db.models import F

from corpus import integrity
from corpus.models import Recording, Segment, Shard, SourceFile, Tier, Total
from tests.builders.archive import column, snapshot


def faults():
    return {title: found for title, found in integrity.examine() if found}


def flip_a_byte(path):
    """As a failing disk does, with no change of size or time."""
    status, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.unlink()  # the release folder's may be the same file
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def rows():
    models = (SourceFile, Recording, Tier, Segment, Total)
    return [list(model.objects.order_by("pk").values()) for model in models]


def test_check_finds_each_kind_of_fault(archive, build, out, home):
    archive.session("frog")
    archive.session("dog")
    build()
    assert faults() == {}

    flip_a_byte(archive / "frog.wav")
    assert faults().keys() == {"Archive files, by content"}

    (archive / "dog.eaf").unlink()
    flip_a_byte(Shard.objects.get().file)
    next(out.rglob("*.parquet")).unlink()
    Total.objects.update(ms=F("ms") + 1)
    (home / "settings.toml").write_text("[nonsense]")

    found = faults()
    assert "dog.eaf" in found["Archive files, by size and time"][0]
    assert "does not match its checksum" in found["Stored releases"][0]
    assert "is missing" in found["Release folders"][0]
    assert len(found["Every second is accounted for"]) == 2
    assert "nonsense" in found["The settings"][0]


@pytest.mark.parametrize("folder", ["", "river"])
def test_an_unmounted_drive_stops_the_build_and_deletes_nothing(
    archive, build, out, tmp_path, folder
):
    for stem in ("river/frog", "river/dog", "hill/cat"):
        archive.session(stem)
    build()
    before, released = rows(), snapshot(out)

    (archive / folder).rename(tmp_path / "away")
    (archive / folder).mkdir()
    failed = build()

    assert failed.state == "failed"
    assert f"{archive / folder} is empty. Is its drive connected?" in failed.message
    assert faults() == {"Archive drives": [failed.message]}
    assert (rows(), snapshot(out)) == (before, released)

    (tmp_path / "away").replace(archive / folder)
    assert (build().state, rows(), snapshot(out)) == ("released", before, released)


def test_a_mount_point_that_vanishes_is_known_for_a_drive(archive, build, out, monkeypatch):
    archive.session("usb/frog")
    archive.session("dog")
    monkeypatch.setattr(os.path, "ismount", lambda path: path == archive / "usb")
    build()
    monkeypatch.setattr(os.path, "ismount", lambda path: False)
    shutil.rmtree(archive / "usb")

    assert "usb is not there. Is its drive connected?" in build().message

    (archive / "usb").mkdir()
    (archive / "usb/gone.txt").touch()
    assert (build().state, set(column(out, "source"))) == ("released", {"dog.wav"})


def test_files_that_were_moved_or_deleted_are_not_taken_for_a_drive(archive, build, out):
    for stem in ("river/frog", "river/dog", "hill/cat", "hill/rat", "one/bat"):
        archive.session(stem)
    build()

    (archive / "river").rename(archive / "stream")
    (archive / "river").mkdir()
    shutil.rmtree(archive / "hill")
    for path in list((archive / "one").iterdir()):
        path.unlink()
    build()

    assert set(column(out, "source")) == {"stream/frog.wav", "stream/dog.wav"}


@pytest.mark.parametrize("stage", ["read", "segment", "cut"])
def test_a_drive_that_goes_during_a_build_blames_no_file(
    archive, start, work, build, out, tmp_path, stage
):
    archive.session("frog")
    first = start()
    work(until=stage)
    archive.path.rename(tmp_path / "away")
    work()

    first.refresh_from_db()
    assert "Is its drive connected?" in first.message
    assert not SourceFile.objects.exclude(fault="").exists()

    (tmp_path / "away").rename(archive.path)
    build()
    assert len(column(out, "text")) == 3
