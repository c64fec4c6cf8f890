import json
import os
import shutil
import zipfile

import pytest
from django.db import connection

from corpus import backups, integrity, schema
from corpus.backups import files, tables
from corpus.models import Archive, Build, Decision, User
from corpus.pipeline.errors import CannotWrite, Refusal
from tests.builders.archive import snapshot


def every_row():
    return {
        model._meta.db_table: [row for batch in tables.read(connection, model) for row in batch]
        for model in schema.models_after(schema.known())
        if model._meta.db_table not in ("corpus_worker", "django_session")
    }


def kept_files(home):
    return {path: data for path, data in snapshot(home).items() if path.startswith(files.KEPT)}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def decide(owner, verdict):
    archive = Archive.objects.get()
    detail = {"z": 1e-7, "a": [None, "\0"]}
    return Decision.objects.create(archive=archive, author=owner, verdict=verdict, detail=detail)


def rewritten(path, change):
    """A copy of the backup, with its members changed by name."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_name("other.zip"), "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        header = json.loads(members["backup.json"])
        change(header, members)
        for name, content in (members | {"backup.json": json.dumps(header)}).items():
            new.writestr(name, content)
    return path.with_name("other.zip")


@pytest.fixture
def built(archive, build, owner, home):
    archive.session("frog")
    build()
    decide(owner, "tab\there, \\N, ngá\r\n")
    write(home / "settings.toml", "[splits]\n")
    write(home / "uploads/river/story.eaf", "uploaded")


def test_a_restore_brings_back_every_row_and_file(built, owner, home):
    rows, kept = every_row(), kept_files(home)
    changed_at = (home / "uploads/river/story.eaf").stat().st_mtime_ns
    backup = backups.make_backup()

    later = decide(owner, "later")
    write(home / "settings.toml", "[audio]\n")
    write(home / "sheets/1/later.csv", "file\n")
    shutil.rmtree(home / "shards")
    shutil.rmtree(home / "uploads")
    backups.restore(backup)

    assert (every_row(), kept_files(home)) == (rows, kept)
    assert (home / "uploads/river/story.eaf").stat().st_mtime_ns == changed_at
    assert decide(owner, "newest").pk > later.pk
    assert not any(faults for _, faults in integrity.examine())


def test_a_restore_can_be_undone(built, owner, home):
    backup = backups.make_backup()
    decide(owner, "later")
    write(home / "uploads/river/story.eaf", "uploaded again")
    write(home / "uploads/river/new.eaf", "new")
    rows, kept = every_row(), kept_files(home)

    backups.restore(backups.restore(backup))

    assert (every_row(), kept_files(home)) == (rows, kept)


def test_a_restore_only_adds_to_the_ledger_of_removals(home):
    write(home / "removals/lost.json", "lost")
    write(home / "removals/same.json", "old")
    backup = backups.make_backup()
    (home / "removals/lost.json").unlink()
    write(home / "removals/same.json", "present")
    write(home / "removals/later.json", "later")

    with backups.contents.opened(backup) as opened:
        changes = files.unpack(*opened, home / "scratch")

    assert changes == files.Changes(arriving=["removals/lost.json"], leaving=[])


def test_a_build_that_was_running_is_stopped_by_a_restore(archive, start, work):
    archive.session("frog")
    start()
    work(until="cut")

    backups.restore(backups.make_backup())

    assert Build.objects.get().state == "cancelled"


def newer(header, members):
    header["migrations"].append(["corpus", "9999_later"])


def straying(header, members):
    header["files"]["sheets/../../stray"], members["files/sheets/../../stray"] = 0, b""


def cut_short(header, members):
    members["tables/corpus_segment"] = members["tables/corpus_segment"][:-9]


def orphaned(header, members):
    members["tables/corpus_recording"] = b""


@pytest.mark.parametrize(
    ("change", "message"),
    [(newer, "newer version"), (straying, "stray"), (cut_short, "damaged"), (orphaned, "not fit")],
)
def test_a_bad_backup_changes_nothing(built, owner, home, change, message):
    bad = rewritten(backups.make_backup(), change)
    decide(owner, "later")
    write(home / "settings.toml", "[audio]\n")
    rows, kept = every_row(), kept_files(home)

    with pytest.raises(Refusal, match=message):
        backups.restore(bad)

    assert (every_row(), kept_files(home)) == (rows, kept)


def test_a_file_that_cannot_be_put_back_undoes_the_restore(built, owner, home):
    backup = backups.make_backup()
    decide(owner, "later")
    write(home / "settings.toml", "[audio]\n")
    shutil.rmtree(home / "uploads/river")
    write(home / "uploads/river", "a file where the folder was")
    rows, kept = every_row(), kept_files(home)

    with pytest.raises(CannotWrite):
        backups.restore(backup)

    assert (every_row(), kept_files(home)) == (rows, kept)


def test_a_backup_never_goes_into_an_archive_or_over_a_file(built, archive, tmp_path):
    write(tmp_path / "mine.zip", "mine")

    with pytest.raises(Refusal, match="only reads"):
        backups.make_backup(archive / "backups")
    with pytest.raises(Refusal, match="exists"):
        backups.make_backup(tmp_path / "mine.zip")


def test_a_backup_is_for_its_makers_eyes_and_signs_nobody_in(client, owner):
    client.force_login(owner)

    backup = backups.make_backup()

    assert zipfile.ZipFile(backup).read("tables/django_session") == b""
    assert os.name == "nt" or backup.stat().st_mode & 0o077 == 0


def test_renewing_replaces_every_backup_under_the_home(home, tmp_path):
    User.objects.create(username="planted")
    outside = backups.make_backup(tmp_path / "drive")
    inside = [backups.make_backup(), backups.make_backup(home / "mine/old.bak")]
    inside.append(shutil.copy(outside, home / "copied.zip"))
    inside.append(shutil.copy(outside, home / "backups/tiercel-killed.zip.partial"))
    User.objects.all().delete()

    assert sorted(backups.renew_those_in_home()) == sorted(inside)

    [fresh] = home.rglob("*.zip*")
    assert b"planted" in zipfile.ZipFile(outside).read("tables/corpus_user")
    assert b"planted" not in zipfile.ZipFile(fresh).read("tables/corpus_user")
    assert backups.elsewhere() == [outside]


def test_renewing_makes_no_backup_where_there_was_none(home):
    assert (backups.renew_those_in_home(), list(home.rglob("*.zip"))) == ([], [])


def test_the_state_before_a_restore_is_kept_until_there_is_a_new_removal(owner, home):
    earlier = backups.restore(backups.make_backup())

    assert earlier not in backups.renew_those_in_home()
    write(home / "removals/new.json", "{}")
    assert earlier in backups.renew_those_in_home()
