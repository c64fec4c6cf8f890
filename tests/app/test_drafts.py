"""Drafts in review, in ELAN and in a removal. Here they are given, so no model is needed."""

import pytest
from django.utils import timezone
from lxml import etree

from corpus.gates import visible_to
from corpus.models import Recording, Segment, Session, Tier
from corpus.releasing.splitting import store_splits
from corpus.removal import finishing, holds, upholding
from experiments.drafts.models import Draft
from experiments.runs.models import Run
from review.queues import SEGMENTS
from review.requests import references
from tests.builders.api import Caller
from tests.builders.archive import column, released
from tests.builders.eaf_rules import faults
from tests.builders.untranscribed import (
    TURNS,
    answer,
    build_with_turns,
    clear_speech,
    rows_of,
    segment_at,
)

GUESSES = ["nga ledi <b>bana", "wa aye o mboa ya", "bisi lewa sondo asi"]
TEXT = "wa áyéε ó mbóa ya tsúsu"


@pytest.fixture
def rebuild(archive, start, work, client, owner):
    client.force_login(owner)
    clear_speech(archive, "story.wav")
    build_with_turns(start, work)

    recording, run = Recording.objects.get(), Run.objects.create(name="given")
    for (start_ms, end_ms, _), text in zip(TURNS, GUESSES, strict=True):
        place = {"start_ms": start_ms, "end_ms": end_ms, "audio": recording.file.digest}
        recording.drafts.create(run=run, text=text, confidence=0.72, **place)
    return lambda **options: build_with_turns(start, work, **options)


def address(start_ms):
    return f"/review/{SEGMENTS.item(segment_at(start_ms))}/"


def download(client):
    return client.get(f"/recordings/{Recording.objects.get().pk}/drafts.eaf").getvalue()


def tiers_in(content):
    tiers = etree.fromstring(content).iter("TIER")
    return {one.get("TIER_ID"): [v.text for v in one.iter("ANNOTATION_VALUE")] for one in tiers}


def test_a_draft_is_marked_wherever_it_shows_and_is_nobodys_text(rebuild, client, owner, out):
    recording, caller = Recording.objects.get(), Caller(owner)
    for page in (address(500), f"/recordings/{recording.pk}/"):
        html = client.get(page).text
        assert "nga ledi &lt;b&gt;bana" in html
        assert "Machine draft · 72% sure" in html

    shown = caller.get(address(500))["evidence"]["segment"]
    assert (shown["text"], shown["draft"]["machine_text"]) == ("", GUESSES[0])
    assert len(caller.rows(f"/recordings/{recording.pk}/drafts/")) == 3
    assert caller.rows("/segments/", q="ledi") == []
    assert SEGMENTS.count(visible_to(owner)) == 0

    caller.answer(SEGMENTS.item(segment_at(500)), verdict="accept")
    rebuild()
    assert column(out, "text") == ["", "", ""]


def test_correcting_leads_from_draft_to_draft_and_marks_the_release(rebuild, client, out):
    assert client.get("/languages/mdw/drafts/next/").url == address(500)
    onwards = client.get(address(5000)).context["next"]

    answer(client, segment_at(5000), (5000, 9700, TEXT))  # which trims the next clip
    assert client.get(onwards).url == address(9700)
    assert client.get(address(9700)).context["draft"].text == GUESSES[2]

    answer(client, segment_at(9700), verdict="reject")
    assert client.get(onwards).url == address(500)
    assert client.get("/languages/mdw/drafts/").context["rows"][0][1:] == (1, 1)

    answer(client, segment_at(5000), (5000, 9600, TEXT))
    rebuild()
    marks = [(row["text"], row["from_draft"]) for row in released(out)]
    assert marks == [("", False), (TEXT, True)]


def test_nothing_that_began_as_a_draft_enters_a_session_that_is_held_out(rebuild, client, out):
    answer(client, segment_at(5000), (5000, 8000, TEXT))
    session = Session.objects.get()

    store_splits(session.archive, {session.split_key: "test"})
    assert segment_at(5000).reason == "from_draft"
    assert client.get(address(500)).context["draft"] is None

    answer(client, segment_at(500), (500, 3500, "ngá lédi"))
    rebuild()
    assert rows_of(out) == [(500, 3500, "ngá lédi")]

    rebuild(new_splits=True)
    assert column(out, "from_draft") == [False, True, False]


def test_the_download_comes_back_with_no_machine_text_and_nothing_lost(
    archive, rebuild, client, out
):
    answer(client, segment_at(5000), (5000, 8000, TEXT))
    content = download(client)
    assert faults(content) == {}
    assert tiers_in(content) == {
        "machine-draft@S1": GUESSES[:1],
        "tx-from-draft@S1": [TEXT],
        "machine-draft@S2": GUESSES[2:],
        "tx-from-draft@S2": [],
    }

    (archive / "story_drafts.eaf").write_bytes(content)
    rebuild()
    assert rows_of(out) == [(500, 3500, ""), (5000, 8000, TEXT), (9500, 12_500, "")]
    assert column(out, "from_draft") == column(out, "checked") == [False, True, False]
    assert (set(column(out, "translation")), Segment.objects.count()) == ({""}, 3)
    assert client.get(address(500)).context["draft"].text == GUESSES[0]

    renamed = content.replace(b"machine-draft@S2", b"tx@S2")
    (archive / "story_drafts.eaf").write_bytes(renamed)
    rebuild()
    assert Tier.objects.get(name="tx@S2").outcome == "review"


def test_a_removal_erases_drafts_and_transcriptions(rebuild, client, owner):
    answer(client, segment_at(5000), (5000, 8000, TEXT))

    scope = references.of_recording(Recording.objects.get(), "story")
    upholding.uphold([holds.place(scope.hold(4000, 9000), True)], "Asked for", owner, by_job=False)
    finishing.finish()

    assert list(Draft.objects.order_by("pk").values_list("text", flat=True)) == GUESSES[::2]
    assert not Segment.objects.filter(subset="labelled").exists()
    assert [one.summary for one in owner.actions.all()] == ["Removed on request"]

    run = Run.objects.get()
    run.withdrawn_at = timezone.now()
    run.save()
    assert not Draft.objects.exists()
