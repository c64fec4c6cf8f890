"""Backups, upgrades and the move to PostgreSQL, through the command."""

import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

from tests.builders.archive import snapshot

MANAGE = [sys.executable, Path(__file__).parents[2] / "manage.py"]


def rows_in(backup):
    with zipfile.ZipFile(backup.strip()) as opened:
        return {name: opened.read(name) for name in opened.namelist() if name != "backup.json"}


def execute(home, sql):
    with closing(sqlite3.connect(home / "tiercel.sqlite3")) as database, database:
        return database.execute(sql).fetchall()


def put_back_to_first_version(tiercel, home, scratch):
    """The first migrations' tables, with as much of the home's rows as they have columns for."""
    environment = tiercel.environment | {"TIERCEL_HOME": str(scratch)}
    for target in (["sessions"], ["review", "0001"]):
        subprocess.run([*MANAGE, "migrate", *target, "-v0"], env=environment, check=True)

    with closing(sqlite3.connect(scratch / "tiercel.sqlite3")) as first, first:
        first.execute("ATTACH ? AS now", [str(home / "tiercel.sqlite3")])
        names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'corpus_%'"
        for [table] in first.execute(names).fetchall():
            old, new = (
                [row[1] for row in first.execute(f"PRAGMA {schema}.table_info({table})")]
                for schema in ("main", "now")
            )
            values = ", ".join(f"`{column}`" if column in new else "''" for column in old)
            first.execute(f"INSERT INTO main.{table} SELECT {values} FROM now.{table}")

    for path in list(home.glob("tiercel.sqlite3*")):
        path.unlink()
    (scratch / "tiercel.sqlite3").rename(home / "tiercel.sqlite3")


def build(tiercel, archive, out):
    done = tiercel.run(*tiercel.building(archive, out), "--only", "labelled")
    assert done.returncode == 0
    return done


def test_a_home_moves_into_postgresql_whole(tiercel, servers, archive, out, home):
    archive.session("frog")
    build(tiercel, archive, out)
    on_laptop, released = dict(tiercel.environment), snapshot(out)

    with tiercel.serving("serve"):
        before = rows_in(tiercel.run("backup").stdout)
        tiercel.environment["DATABASE_URL"] = servers.database.new_database()
        assert "Stop Tiercel" in tiercel.run("move-to-postgresql").stderr

    assert "tiercel move-to-postgresql" in tiercel.run("check").stderr
    assert tiercel.run("move-to-postgresql").returncode == 0
    assert not list(home.glob("tiercel.sqlite3*"))

    after = rows_in(tiercel.run("backup").stdout)
    events = "tables/corpus_event"  # which has gained the backups, after five bytes of lengths
    assert before.pop(events)[5:] in after.pop(events)
    assert after == before | {"tables/corpus_worker": b""}

    archive.session("dog")
    assert "2 recordings" in build(tiercel, archive, out).stdout
    assert snapshot(out) != released
    assert tiercel.run("check").returncode == 0

    tiercel.environment = on_laptop
    assert "Set DATABASE_URL" in tiercel.run("check").stderr


def test_a_home_and_a_backup_of_the_first_version_upgrade_whole(
    tiercel, servers, archive, out, home, tmp_path
):
    archive.session("frog")
    build(tiercel, archive, out)
    released = snapshot(out)
    put_back_to_first_version(tiercel, home, tmp_path / "first")

    upgraded = tiercel.run("check")

    [backup] = (home / "backups").iterdir()
    assert (upgraded.returncode, str(backup) in upgraded.stderr) == (0, True)
    assert "tables/corpus_tally" not in rows_in(str(backup))

    tiercel.environment["TIERCEL_HOME"] = str(tmp_path / "new home")
    tiercel.environment["DATABASE_URL"] = servers.database.new_database()
    assert tiercel.run("restore", backup).returncode == 0
    assert "Reading files" not in build(tiercel, archive, out).stderr
    assert snapshot(out) == released


def test_a_newer_or_damaged_home_is_refused_and_a_backup_mends_it(tiercel, home):
    backup = tiercel.run("backup").stdout.strip()
    execute(
        home, "INSERT INTO django_migrations VALUES (999, 'corpus', '9999_later', '2099-01-01')"
    )

    refused = tiercel.run("serve", "--port", 0, "--no-open")
    assert (refused.returncode, "newer version" in refused.stderr) == (1, True)

    (home / "tiercel.sqlite3").write_bytes(b"scrambled" * 1000)
    assert "is damaged" in tiercel.run("check").stderr

    for path in list(home.glob("tiercel.sqlite3*")):
        path.unlink()
    assert tiercel.run("restore", backup).returncode == 0
