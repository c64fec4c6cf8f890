"""What follows from a proposal to correct all the times of an annotation file."""

import pyarrow.parquet as pq
import pytest

from corpus.corrected import as_corrected_eaf
from corpus.integrity import nothing_removed_is_stored
from corpus.models import AnnotationFile, Decision, Recording, Release, Segment, SegmentText
from corpus.pipeline.realignment.retiming import Retiming
from corpus.pipeline.spans import Span
from corpus.removal import holds, upholding
from corpus.removal.naming import Named
from corpus.removal.retimed import moved_lines
from review import answers, desk, editing
from review.queues import PAIRINGS, SEGMENTS, TIMINGS
from tests.builders.api import Caller
from tests.builders.archive import LINES, released
from tests.builders.eaf_layouts import rows_of
from tests.builders.timings import propose

FIRST, SECOND, THIRD = LINES


def shifted(by, lines=LINES):
    return [(start + by, end + by, text) for start, end, text in lines]


def lines_of(out):
    rows = [row for row in released(out) if row["source"] == "frog.wav"]
    return [(round(row["start"] * 1000), round(row["end"] * 1000), row["text"]) for row in rows]


def frog():
    return AnnotationFile.objects.get(file__path="frog.eaf")


@pytest.fixture
def late(archive, build):
    """Its lines are 2.5 s late, though still inside the recording. Another file is in time."""
    archive.session("frog", {"tx@S1": shifted(2500)}, seconds=10)
    archive.session("other", {"tx@S1": [(500, 2000, "okoo wé tsá ya")]}, seconds=3)
    build()


@pytest.fixture
def caller(owner):
    return Caller(owner)


@pytest.fixture
def decide(caller, build):
    def decide(verdict):
        assert caller.answer(TIMINGS.item(frog()), verdict=verdict).status_code == 200
        build()

    return decide


@pytest.fixture
def correct(build, decide):
    def correct():
        propose(Retiming(-2500))
        build()
        decide("accept")

    return correct


@pytest.fixture
def remove(owner, work):
    def remove(start, end):
        [hold] = Named(recording="frog.wav").holds()
        hold.start_ms, hold.end_ms = start, end
        holds.check(hold)
        upholding.uphold([hold], "They asked", owner)
        work()

    return remove


def answer_line(owner, start_ms, accept=True, text=None):
    segment = SEGMENTS.every().get(start_ms=start_ms, recording__file__path="frog.wav")
    typed = [editing.as_typed(segment)._replace(text=text)] if text else []
    sent = desk.Sent(desk.seen(SEGMENTS, segment), "", is_for_audit=False)
    desk.submit(SEGMENTS, segment, answers.on_segment(segment, accept, typed), sent, owner)


def test_a_waiting_file_is_one_item_and_none_of_it_is_released(late, build, out, owner, client):
    propose(Retiming(-2500))
    build()

    assert lines_of(out) == []
    waiting = Caller(owner).get("/queues/")["waiting"]
    assert {name: count for name, count in waiting.items() if count} == {"timings": 1}
    assert list(frog().recording.totals.values_list("reason", "ms")) == [("mistimed", 10_000)]

    client.force_login(owner)
    assert "Move every line 2.50 s earlier" in client.get("/review/timings/").text
    page = client.get(f"/review/{TIMINGS.item(frog())}/").text
    assert 'data-start="3000" data-end="4600"' in page
    assert 'data-start="500" data-end="2100"' in page


def test_an_accepted_correction_is_released_until_it_is_undone(late, correct, build, out, owner):
    correct()
    assert lines_of(out) == LINES

    desk.undo(owner)
    build()
    assert lines_of(out) == []
    assert list(TIMINGS.doubtful()) == [frog()]


def test_the_download_has_a_correction_as_soon_as_it_is_accepted(late, build, caller, archive):
    propose(Retiming(-2500))
    build()
    assert as_corrected_eaf(frog()) == (archive / "frog.eaf").read_bytes()

    caller.answer(TIMINGS.item(frog()), verdict="accept")
    (archive / "frog.eaf").write_bytes(as_corrected_eaf(frog()))
    assert rows_of(archive / "frog.eaf") == {"tx@S1": LINES}


def test_a_declined_correction_leaves_the_files_own_times(late, build, decide, out):
    propose(Retiming(-2500))
    build()
    decide("reject")

    assert lines_of(out) == shifted(2500)
    assert not TIMINGS.doubtful()


@pytest.mark.parametrize(
    ("verdict", "lines", "pairings"), [("accept", LINES, 0), ("reject", [], 1)]
)
def test_a_file_that_overruns_is_asked_about_once(
    archive, build, decide, out, verdict, lines, pairings
):
    archive.session("frog", {"tx@S1": shifted(4000)})
    archive.session("other", {"tx@S1": [(500, 2000, "okoo wé tsá ya")]}, seconds=3)
    build()
    propose(Retiming(-4000))
    build()
    assert (TIMINGS.doubtful().count(), PAIRINGS.doubtful().count()) == (1, 0)

    decide(verdict)
    assert (lines_of(out), PAIRINGS.doubtful().count()) == (lines, pairings)


def test_a_correction_outlives_a_mended_word_but_not_mended_times(
    late, correct, archive, build, out
):
    correct()
    retyped = [FIRST, SECOND, (5000, 6700, "bísí léwa ásí")]
    archive.transcript("frog.eaf", {"tx@S1": shifted(2500, retyped)})
    build()
    assert lines_of(out) == retyped

    (archive / "frog.eaf").write_bytes(as_corrected_eaf(frog()))
    build()
    assert lines_of(out) == retyped
    assert (frog().retiming, frog().proposal) == (None, None)


def test_a_proposal_lapses_when_the_media_is_synchronised_in_elan(archive, build, out):
    archive.session("frog", {"tx@S1": shifted(-400)})
    build()
    propose(Retiming(400))
    archive.transcript("frog.eaf", {"tx@S1": shifted(-400)}, origin=400)
    build()

    assert lines_of(out) == LINES


def test_rejected_and_retyped_lines_return_to_the_queue_where_they_now_lie(late, correct, owner):
    answer_line(owner, 3000, accept=False)
    answer_line(owner, 7500, text="bísí léwa ásí")
    correct()

    first, _, third = SEGMENTS.every().filter(recording__file__path="frog.wav")
    assert (first.span, first.reason) == (Span(500, 2100), "changed")
    assert (third.span, third.reason) == (Span(5000, 6700), "sent")
    assert third.words.text == "bísí léwa ásí"
    assert desk.undo(owner).item == TIMINGS.item(frog())


def test_a_stretch_removed_afterwards_takes_its_own_line_even_from_before(
    late, correct, decide, remove, build, owner, home
):
    answer_line(owner, 3000, text="ngá lédi zúzu")
    build()
    correct()
    remove(600, 2000)

    assert "zúzu" not in str(list(Decision.objects.values_list("detail")))
    assert [one for one in home.glob("shards/*.parquet") if _holds(one, "ngá lédi")] == []
    assert Release.objects.count() >= 3
    assert list(nothing_removed_is_stored()) == []

    desk.undo(owner)
    build()
    decide("reject")
    texts = set(SegmentText.objects.values_list("text", flat=True))
    assert texts == {SECOND[2], THIRD[2], "okoo wé tsá ya"}


def test_a_stretch_removed_beforehand_loses_the_line_that_was_in_it_and_the_one_that_would_be(
    late, correct, remove, archive, build, out
):
    remove(3100, 4000)
    correct()
    assert lines_of(out) == [THIRD]

    archive.transcript(
        "frog.eaf", {"tx@S1": shifted(2500, [FIRST, SECOND, (*THIRD[:2], "ásí wa")])}
    )
    build()
    assert list(Segment.objects.filter(recording=frog().recording).values_list("start_ms")) == [
        (5000,)
    ]
    assert Recording.objects.get(file__path="frog.wav").removed == [[3100, 4000]]


def _holds(shard, words):
    return any(words in text for text in pq.read_table(shard)["text"].to_pylist())


def test_removed_lines_and_their_repeats_are_found_in_two_queries(
    archive, build, django_assert_num_queries
):
    archive.session("frog", {"tx@S1": [*LINES, (7000, 7900, FIRST[2])]})
    build()
    recording = Recording.objects.get()

    with django_assert_num_queries(2):
        lines = list(moved_lines(recording, recording.segments.filter(end_ms__lt=7000)))

    assert {one.span.start: one.repeats for one in lines} == {
        500: [Span(7000, 7900)],
        2600: [],
        5000: [],
    }
