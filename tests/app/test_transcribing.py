"""A person's transcription of an untranscribed segment."""

import pytest

from corpus import home
from corpus.models import Segment, Session
from review import desk
from tests.builders.archive import LINES, column
from tests.builders.untranscribed import (
    answer,
    build_with_turns,
    clear_speech,
    rows_of,
    segment_at,
)

TEXT = "ngá lédi bána bakóló"
FIRST, SECOND, THIRD = (500, 3500, ""), (5000, 8000, ""), (9500, 12_500, "")


@pytest.fixture
def rebuild(archive, start, work, client, owner):
    client.force_login(owner)
    clear_speech(archive, "story.wav")

    def rebuild(*spans, **options):
        return build_with_turns(start, work, *spans, **options)

    rebuild()
    return rebuild


def current():
    rows = Segment.objects.exclude(fault="replaced").order_by("start_ms", "reason")
    return list(rows.values_list("start_ms", "end_ms", "subset", "reason"))


def test_it_becomes_labelled_and_leaves_the_rest_available(rebuild, client, out, build):
    answer(client, segment_at(5000), (5000, 8000, TEXT))
    assert "bakóló" in client.get("/search/", {"q": "bakolo"}).text

    rebuild()
    assert rows_of(out) == [FIRST, (5000, 8000, TEXT), THIRD]
    assert column(out, "subset") == ["unlabelled", "labelled", "unlabelled"]
    assert column(out, "from_draft") == [False] * 3

    build(only="labelled")
    assert rows_of(out) == [(5000, 8000, TEXT)]


def test_it_outlives_other_turns_and_no_speech_is_in_both_subsets(rebuild, client, out, owner):
    answer(client, segment_at(5000), (5000, 8000, TEXT))

    rebuild([(500, 8400, 1), (9500, 12_500, 0)])
    assert rows_of(out) == [(500, 5000, ""), (5000, 8000, TEXT), THIRD]

    desk.undo(owner)
    assert [row[:3] for row in current()] == [
        (500, 8400, "unlabelled"),
        (9500, 12_500, "unlabelled"),
    ]


def test_it_can_be_split_retimed_merged_and_emptied(rebuild, client, out):
    answer(client, segment_at(500), (400, 2000, "ngá lédi"), (2000, 3500, ""))
    answer(client, segment_at(400), (400, 3500, TEXT), merge=True)
    answer(client, segment_at(5000), (5000, 10_000, "wa áyéε"))
    answer(client, segment_at(10_000), (10_000, 12_500, "bísí"))
    answer(client, segment_at(10_000), (10_000, 12_500, ""))

    rebuild()
    assert rows_of(out) == [(400, 3500, TEXT), (5000, 10_000, "wa áyéε"), (10_000, 12_500, "")]


def test_two_transcriptions_of_one_speaker_cannot_overlap(rebuild, client):
    answer(client, segment_at(5000), (5000, 8000, TEXT))

    assert answer(client, segment_at(500), (500, 6000, "wa")).status_code == 409


def test_a_rejected_clip_stays_out_until_it_is_transcribed(rebuild, client):
    answer(client, segment_at(5000), verdict="reject")
    answer(client, segment_at(500), (500, 5100, TEXT))
    assert current()[1] == (5000, 8000, "unlabelled", "rejected")

    answer(client, segment_at(5000), (5100, 8000, "wa áyéε"))
    assert [row[2:] for row in current()[:2]] == [("labelled", "ready")] * 2
    assert len(current()) == 3


def test_a_later_elan_file_doubles_nothing_and_loses_nothing(archive, rebuild, client, out):
    answer(client, segment_at(500), (500, 2100, LINES[0][2]))
    answer(client, segment_at(5000), (5000, 8000, "bísí léwa"))
    answer(client, segment_at(9500), (9500, 12_500, TEXT))

    archive.transcript("story.eaf")
    rebuild()
    assert rows_of(out) == [*LINES[:2], (9500, 12_500, TEXT)]
    assert [row[3] for row in current() if row[0] == 5000] == ["changed", "superseded"]

    answer(client, segment_at(5000), verdict="reject")
    rebuild()
    assert (5000, 8000, "bísí léwa") in rows_of(out)


def test_it_returns_to_review_when_the_recording_is_another_length(archive, rebuild, client):
    answer(client, segment_at(5000), (5000, 8000, TEXT))

    archive.sound("story.wav", seconds=15)
    rebuild()
    assert segment_at(5000).reason == "changed"

    answer(client, segment_at(5000))
    assert segment_at(5000).reason == "ready"


def test_its_session_is_not_held_out_when_splits_are_drawn_again(archive, rebuild, client, out):
    for stem in ("frog", "pear", "moon", "rain"):
        archive.session(stem)
    home.settings_file().write_text("[splits]\nmin_dev_minutes = 0")
    answer(client, segment_at(500), (500, 1500, "ngá"))  # the shortest goes to dev first

    rebuild(new_splits=True)

    assert set(Session.objects.values_list("split", flat=True)) == {"train", "dev", "test"}
    assert rows_of(out) == [(500, 1500, "ngá"), (1500, 3500, ""), SECOND, THIRD]
