import csv
import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.builders.archive import EVEN_LINES, LINES, released, snapshot

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tiercel" / "sample"
LOAD = """
import io, json, sys, soundfile
from datasets import Audio, load_dataset

def summary(*name):
    corpus = load_dataset(sys.argv[1], *name)
    return {split: sorted(set(rows["language"])) + [len(rows)] for split, rows in corpus.items()}

clips = load_dataset(sys.argv[1], "abz")["train"]
rate = clips.features["audio"].sampling_rate
audio = clips.cast_column("audio", Audio(decode=False))[0]["audio"]
frames = len(soundfile.read(io.BytesIO(audio["bytes"]))[0])
print(json.dumps([summary(), summary("labelled"), summary("abz"), rate, frames]))
"""


def loaded(tiercel, out):
    cache = {"HF_HOME": str(out.parent / "datasets"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", LOAD, out]
    return json.loads(subprocess.check_output(command, env=tiercel.environment | cache))


def test_datasets_loads_a_release_and_never_a_stale_one(tiercel, archive, out):
    languages = {"frog": "Mboshi", "dog": "Abui", "both": "Mboshi; Abui"}
    rows = [{"file": f"{stem}.wav", "language": name} for stem, name in languages.items()]
    for stem in languages:
        archive.session(stem)
    archive.sheet(*rows)
    assert tiercel.run(*tiercel.building(archive, out)).returncode == 0

    everything = {"train": ["abz", "mdw", 6], "multi": ["mul", 3]}
    assert loaded(tiercel, out) == [everything, everything, {"train": ["abz", 3]}, 24_000, 38_400]

    archive.sheet(rows[0] | {"access": "Closed"}, *rows[1:])
    tiercel.run(*tiercel.building(archive, out))
    assert loaded(tiercel, out)[0] == {"train": ["abz", 3], "multi": ["mul", 3]}


def test_the_summary_gives_hours_reasons_and_what_was_assumed(tiercel, archive, out, home):
    archive.session("river/frog")
    archive.session("hills/dog")
    archive.session("hills/doubt", {"tx": EVEN_LINES})
    (archive / "hills/empty\x1b[2J.wav").touch()

    done = tiercel.run(*tiercel.building(archive, out))

    assert "Cutting clips" in done.stderr
    assert (home / "workers.log").read_text() == ""
    for expected in (
        "Hours in     0.0067 (0:00:24)  3 recordings",
        "Hours out    0.0028 (0:00:10)  6 clips",
        "0:00:08  A tier is doubtful",
        "Tiers page",
        "No model has compared the transcripts with their sound",
        "hills: 2 sessions (dog, doubt)",
        "--language mdw covers 2 collections: hills, river",
        r"hills/empty\x1b[2J.wav: The file is empty.",
        "min_dev_minutes",
        str(home / "sheets" / "1" / "sessions.csv"),
    ):
        assert expected in done.stdout


def test_with_no_rights_it_names_the_flags_and_writes_nothing(tiercel, archive, out):
    archive.session("frog")

    done = tiercel.run("build", archive.path, "--out", out)

    assert (done.returncode, out.exists()) == (1, False)
    assert "pass --access and --licence" in done.stdout


def test_a_folder_that_is_no_release_is_left_alone(tiercel, archive, out):
    archive.session("frog")
    out.mkdir()
    (out / "README.md").write_text("mine")

    done = tiercel.run(*tiercel.building(archive, out))

    assert (done.returncode, snapshot(out)) == (1, {"README.md": b"mine"})
    assert "not a Tiercel release" in done.stderr


def test_the_users_own_modules_shadow_nothing(tiercel, archive, out, tmp_path):
    archive.session("frog")
    for name in ("corpus", "review", "frontend", "celery"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    tiercel.environment["TIERCEL_HOME"] = "my ?odd% #home é"

    tiercel.run(*tiercel.building(archive, out))

    assert len(released(out)) == 3
    assert [path.name for path in tmp_path.glob("my*")] == ["my ?odd% #home é"]


@pytest.mark.parametrize("style", ["csv", "json"])
def test_tiers_gives_a_row_for_each_tier_without_a_database(tiercel, archive, home, style):
    english = [(start, end, "and then he went to the river") for start, end, _ in LINES]
    archive.transcript("frog.eaf", {"tx@Ana": LINES, "translation": english, "spare": []})
    (archive / "broken.eaf").write_text("<a>")

    done = tiercel.run("tiers", archive.path, "--format", style)

    is_csv = style == "csv"
    rows = list(csv.DictReader(io.StringIO(done.stdout))) if is_csv else json.loads(done.stdout)
    assert list(rows[0]) == ["file", "tier", "speaker", "score", "decision", "reasons"]
    assert [(row["tier"], row["decision"]) for row in rows] == [
        ("tx@Ana", "accept"),
        ("translation", "reject"),
        ("spare", "reject"),
    ]
    assert (rows[0]["speaker"], all(row["reasons"] for row in rows)) == ("Ana", True)
    assert "broken.eaf: The XML is malformed" in done.stderr
    assert (done.returncode, home.exists()) == (0, False)


def test_tiers_fails_on_a_bad_file_that_was_named(tiercel, archive):
    good = archive.transcript("frog.eaf")
    (archive / "broken.eaf").write_text("<a>")

    done = tiercel.run("tiers", good, archive / "broken.eaf")

    assert done.returncode == 1
    assert "accept" in done.stdout


def test_diarize_prints_rttm_and_goes_on_past_a_bad_file(tiercel, archive, home):
    (archive / "empty.wav").touch()

    done = tiercel.run("diarize", archive / "empty.wav", SAMPLE / "hawaiian/haw02.opus")

    lines = [line.split() for line in done.stdout.splitlines()]
    assert {(*line[:3], len(line)) for line in lines} == {("SPEAKER", "haw02", "1", 10)}
    assert {line[7] for line in lines} >= {"S1", "S2"}
    assert (done.returncode, "empty.wav: The file is empty" in done.stderr) == (1, True)
    assert not (home / "tiercel.sqlite3").exists()


def test_models_says_how_to_get_them_when_offline(tiercel, tmp_path):
    assert "pyannote-segmentation-3.0 (MIT)" in tiercel.run("models").stdout

    tiercel.environment |= {"TIERCEL_MODELS": str(tmp_path / "none"), "HF_HUB_OFFLINE": "1"}
    done = tiercel.run("models")

    assert (done.returncode, "while online" in done.stderr) == (1, True)


def test_asking_for_a_gpu_that_is_not_there_says_so(tiercel, archive, out):
    archive.session("frog")
    tiercel.environment["CUDA_VISIBLE_DEVICES"] = ""

    done = tiercel.run(*tiercel.building(archive, out), "--device", "cuda")

    assert (done.returncode, "The GPU cannot be used" in done.stderr) == (1, True)


def test_a_new_home_has_just_the_tables_that_the_migrations_make(
    tiercel, archive, out, home, tmp_path
):
    archive.session("frog")
    tiercel.run(*tiercel.building(archive, out), "--only", "labelled")
    migrate = [sys.executable, ROOT / "manage.py", "migrate"]
    subprocess.run(
        migrate, env=tiercel.environment | {"TIERCEL_HOME": str(tmp_path / "other")}, check=True
    )

    def schema(folder):
        queries = (
            "SELECT type, name FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'",
            "SELECT m.name, c.name, c.type, c.`notnull` "
            "FROM sqlite_master m, pragma_table_info(m.name) c",
            "SELECT app, name FROM django_migrations",
        )
        with closing(sqlite3.connect(folder / "tiercel.sqlite3")) as database:
            return [set(database.execute(query)) for query in queries]

    assert schema(home) == schema(tmp_path / "other")
