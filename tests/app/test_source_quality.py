import csv
import html
import io
import re
import secrets

import pytest

from corpus.gates import Role
from corpus.models import Collection, Segment
from corpus.models.statistics import FlagCount
from corpus.upkeep import bring_up_to_date
from experiments import extra
from review import decisions
from review.queues import SEGMENTS
from tests.builders.api import Caller
from tests.builders.releasing import member
from tests.builders.requests import signed_in
from tests.builders.sentences import sentences

PAGE = "/source-quality/"


@pytest.fixture(autouse=True)
def built(database, archive, build):
    """Its lines are all too garbled to release, or a few are, or its only line is."""
    for stem, size, bad in (("congo/bad", 8, 5), ("congo/fair", 8, 2), ("tiny/one", 1, 1)):
        texts = sentences(size, seed=len(stem), words=2)
        texts[:bad] = [f"{text}\ufffd" for text in texts[:bad]]
        rows = [(n * 1500, n * 1500 + 1300 + 20 * n, text) for n, text in enumerate(texts)]
        archive.session(stem, {"tx@S1": rows}, seconds=13)
    build()


def listed(user, table, **query):
    caller = Caller(user, name=secrets.token_hex(4))
    return caller.call("GET", f"/source-quality/{table}/", **query).json()["results"]


def ranked(user, table="recording", **query):
    rows = listed(user, f"{table}s", **query)
    return [(row[table], row["flagged"], row["segments"], row["waiting"]) for row in rows]


def test_the_worst_source_comes_first_and_a_tiny_one_last(owner):
    assert ranked(owner) == [
        ("congo/bad.wav", 5, 8, 5),
        ("congo/fair.wav", 2, 8, 2),
        ("tiny/one.wav", 1, 1, 1),
    ]
    assert ranked(owner, "collection") == [("congo", 7, 16, 7), ("tiny", 1, 1, 1)]
    assert ranked(owner, check="garbled_text") == ranked(owner)
    assert ranked(owner, check="overlap") == ranked(owner, subset="unlabelled") == []
    assert listed(owner, "checks")[0] == {
        "check": "garbled_text",
        "label": "Garbled text",
        "points": -35,
        "flagged": 8,
        "waiting": 8,
        "recordings": 3,
    }

    download = signed_in(owner).get(f"{PAGE}collections/?format=csv").content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(download)))[1] == ["congo", "7", "16", "43.75", "7", "2"]


def test_every_number_leads_to_that_many_rows(owner):
    client = signed_in(owner)
    cells = re.findall(r'<td class="number"><a href="([^"]+)">(\d+)</a>', client.get(PAGE).text)

    assert len(cells) >= 20
    for address, number in set(cells):
        lines = client.get(f"{html.unescape(address)}&format=csv").text.splitlines()
        assert len(lines) - 1 == int(number), address


def test_pages_of_segments_run_on_from_one_recording_to_the_next(owner):
    whole = listed(owner, "segments")
    pages = [listed(owner, "segments", limit=3, cursor=start) for start in (0, 3, 6, 9)]

    assert [row["recording"][-7:-4] for row in whole] == ["bad"] * 5 + ["air"] * 2 + ["one"]
    assert pages == [whole[:3], whole[3:6], whole[6:], []]
    assert f"/review/{whole[0]['item']}/" in signed_in(owner).get(f"{PAGE}segments/").text


def test_accepting_clears_a_flag_rejecting_keeps_it_and_dismissing_drops_it(owner, action):
    caller = Caller(owner)
    doubtful = Segment.objects.filter(recording__file__path="congo/bad.wav", reason="doubtful")
    for segment, verdict in zip(doubtful[:2], ("accept", "reject"), strict=True):
        address = f"/review/{SEGMENTS.item(segment)}/"
        seen = caller.call("GET", address).json()["seen"]
        caller.call("POST", f"{address}answer/", {"seen": seen, "verdict": verdict})

    assert ranked(owner)[0] == ("congo/bad.wav", 4, 8, 3)
    assert len(listed(owner, "segments")) == 7
    assert len(listed(owner, "segments", waiting="yes")) == 6

    decisions.dismiss_check(action, Collection.objects.get(name="congo"), "garbled_text", True)
    assert ranked(owner, check="garbled_text") == [("tiny/one.wav", 1, 1, 1)]


def test_a_member_sees_only_their_own_collections():
    viewer, other = member("viewer", tiny=Role.VIEWER), Collection.objects.get(name="congo").pk

    assert ranked(viewer) == [("tiny/one.wav", 1, 1, 1)]
    assert listed(viewer, "segments", collection=other) == []
    assert listed(viewer, "checks")[0]["flagged"] == 1
    assert "congo" not in signed_in(viewer).get(PAGE).text


def test_counts_follow_a_recording_that_moves_or_goes(archive, build, owner):
    archive.sheet({"file": "congo/fair.wav", "collection": "tiny"})
    (archive / "congo/bad.wav").unlink()
    build()

    assert ranked(owner, "collection") == [("tiny", 3, 9, 3)]


def test_a_home_from_before_the_counts_gets_them_when_it_is_opened(owner):
    before = ranked(owner)
    FlagCount.objects.all().delete()

    bring_up_to_date()

    assert ranked(owner) == before


def test_the_page_says_what_is_not_running_and_how_to_add_it(owner, monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)

    assert "uv sync --extra ml" in signed_in(owner).get(PAGE).text
    assert "uv sync --extra ml" in listed(owner, "not-running")[0]["how_to_add"]
