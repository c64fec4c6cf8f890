"""Word times in releases and in the ELAN download."""

import csv
import json

import pytest

from corpus import builds
from corpus.corrected import as_corrected_eaf
from corpus.jobs.kinds import KINDS
from corpus.models import AnnotationFile, Segment, Tier, WordTimes
from corpus.pipeline.release.removal_list import opaque_id
from corpus.pipeline.release.removing import apply_removals
from corpus.removal import upholding
from corpus.removal.naming import Named
from review import editing
from tests.builders.archive import LINES, column, released, snapshot
from tests.builders.eaf_layouts import rows_of
from tests.builders.timings import time_words

CLITIC = (7000, 7900, "=ni wa")


@pytest.fixture(autouse=True)
def planted_times_stay(monkeypatch):
    """A build with no aligner would take them away."""
    monkeypatch.delitem(KINDS, "plan-words")


@pytest.fixture
def timed(archive, build):
    archive.session("frog", {"tx@S1": [*LINES, CLITIC]})
    build()
    time_words()
    return build()


def table(out):
    [path] = out.glob("words/*.csv")
    listed = json.loads((out / "manifest.json").read_bytes())["tables"]
    assert [one["path"] for one in listed] == [path.relative_to(out).as_posix()]
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def holds(folder, word):
    return [name for name, content in snapshot(folder).items() if word.encode() in content]


def test_a_release_has_the_times_of_its_own_clips_words_only(timed, build, action, out):
    editing.decide_segment(action, Segment.objects.get(start_ms=2600), accept=False)
    build()

    rows, texts = table(out), {row["id"]: row["text"] for row in released(out)}
    words = [texts[row["id"]][int(row["text_start"]) : int(row["text_end"])] for row in rows]
    assert words == " ".join(column(out, "text")).split()
    assert [(row["word"], row["start"], row["end"]) for row in rows[-2:]] == [
        ("'=ni", "0.0", "0.2"),
        ("wa", "0.25", "0.45"),
    ]
    assert not holds(out, "tsúsu")
    assert "`words/`" in (out / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("format", "name", "line"),
    [
        ("kaldi", "ctm", " 1 0.250 0.200 lédi\n"),
        ("lhotse", "cuts.jsonl", '"alignment": {"word": [["=ni", 0.0, 0.2, null], ["wa", 0.25'),
    ],
)
def test_a_toolkit_gets_them_until_a_removal_list_takes_them(
    archive, build, work, out, format, name, line
):
    archive.session("frog", {"tx@S1": [*LINES, CLITIC]})
    first = build()
    for _ in ("before its words are timed", "after"):
        builds.start_build(first.archive, format=format)
        work()
        time_words()

    [listed] = out.rglob(name)
    assert line in listed.read_text(encoding="utf-8")

    [clip] = {row["id"] for row in table(out) if row["word"] == "tsúsu"}
    apply_removals(out, {opaque_id(clip)})
    assert not holds(out, "tsúsu") + holds(out, clip)
    assert line in listed.read_text(encoding="utf-8")
    assert len(table(out)) == 10


def test_a_removal_takes_them_from_the_stored_release(timed, owner, work, home):
    [hold] = Named(recording="frog.wav").holds()
    hold.start_ms, hold.end_ms = 3000, 4000
    [stored] = (home / "tables").iterdir()
    (home / "tables" / "of-a-killed-build.partial").write_bytes(stored.read_bytes())
    upholding.uphold([hold], "They asked", owner)
    work()

    timed.release.refresh_from_db()
    assert [one["path"].partition("/")[0] for one in timed.release.manifest["tables"]] == ["words"]
    assert not holds(home / "tables", "tsúsu")
    assert holds(home / "tables", "bakóló")
    assert WordTimes.objects.count() == 3


def test_the_downloads_tier_of_words_is_not_taken_for_a_transcription(timed, archive, build, out):
    before = column(out, "id")
    (archive / "frog.eaf").write_bytes(as_corrected_eaf(AnnotationFile.objects.get()))
    build()

    assert rows_of(archive / "frog.eaf")["aligned-words@S1"][:2] == [
        (500, 700, "ngá"),
        (750, 950, "lédi"),
    ]
    assert Tier.objects.get(name="aligned-words@S1").outcome == "reject"
    assert column(out, "id") == before
