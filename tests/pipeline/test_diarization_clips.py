import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.diarization.clips import Piece, single_speaker_clips
from corpus.pipeline.diarization.settings import ClipSettings
from corpus.pipeline.diarization.turns import Diarization, Turn, rttm
from corpus.pipeline.spans import Span, covered


def pieces(*turns, speech=(), avoid=()):
    return single_speaker_clips(
        [Turn(Span(start, end), *who) for start, end, *who in turns],
        lambda _: [Span(*span) for span in speech],
        ClipSettings(),
        [Span(*span) for span in avoid],
    )


def clips(*turns, **options):
    return [piece.span for piece in pieces(*turns, **options) if not piece.dropped]


def test_an_overlap_under_half_a_second_stays_and_is_counted():
    assert pieces((0, 2000, 0), (1501, 4000, 1)) == [
        Piece(Span(0, 2000), 0, 499, ""),
        Piece(Span(1501, 4000), 1, 499, ""),
    ]


def test_an_overlap_of_half_a_second_is_cut_out():
    assert pieces((0, 4000, 0), (1500, 2000, 1)) == [
        Piece(Span(0, 1500), 0, 0, ""),
        Piece(Span(1500, 2000), 0, 500, "overlap"),
        Piece(Span(1500, 2000), 1, 500, "overlap"),
        Piece(Span(2000, 4000), 0, 0, ""),
    ]


def test_brief_overlaps_by_two_people_add_up_when_they_touch():
    assert clips((0, 4000, 0), (1000, 1300, 1), (1300, 1600, 2)) == [(0, 1000), (1600, 4000)]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([(0, 1000, 0), (2000, 3000, 0)], [(0, 3000)]),
        ([(0, 1000, 0), (2001, 3000, 0)], [(0, 1000), (2001, 3000)]),
        ([(0, 1000, 0), (1400, 1500, 1), (2000, 3000, 0)], [(0, 1000), (2000, 3000)]),
        ([(0, 200, 0), (400, 600, 0)], [(0, 600)]),
    ],
    ids=["1 s", "over 1 s", "someone between", "each too short alone"],
)
def test_a_speakers_turns_merge_across_short_empty_gaps(turns, expected):
    assert clips(*turns) == expected


def test_a_doubtful_turn_starts_a_new_clip_of_the_same_speaker():
    assert pieces((0, 1000, 0), (1200, 2000, 0, True), (2200, 3000, 0)) == [
        Piece(Span(0, 1000), 0, 0, ""),
        Piece(Span(1200, 3000), 0, 0, ""),
    ]


def test_a_turn_of_300_ms_is_dropped():
    assert [piece.dropped for piece in pieces((0, 300, 0), (5000, 5301, 0))] == ["too_short", ""]


def test_nothing_merges_across_transcribed_time():
    assert clips((0, 3000, 0), (3500, 5000, 0), avoid=[(1000, 1100), (3200, 3300)]) == [
        (0, 1000),
        (1100, 3000),
        (3500, 5000),
    ]


@pytest.mark.parametrize(
    ("speech", "cut"),
    [
        ([(0, 11_000), (13_000, 20_000), (21_000, 40_000)], 12_000),
        ([(0, 100), (9000, 25_000), (25_200, 40_000)], 25_100),
        ([(15_000, 38_000)], 15_000),
        ([(0, 40_000)], 20_000),
        ([], 20_000),
    ],
    ids=["longest silence", "not one at the edge", "boundary", "no pause", "no speech"],
)
def test_a_long_turn_is_split(speech, cut):
    assert clips((0, 40_000, 0), speech=speech) == [(0, cut), (cut, 40_000)]


def test_only_turns_over_30_seconds_are_listened_to():
    asked = []
    turns = [Turn(Span(0, 30_000), 0), Turn(Span(30_000, 130_000), 1)]
    found = single_speaker_clips(turns, lambda span: asked.append(span) or [], ClipSettings())

    assert asked == [(30_000, 130_000)]
    assert [piece.span.length for piece in found] == [30_000, *[25_000] * 4]


def test_limits_that_no_split_could_meet_are_refused():
    with pytest.raises(msgspec.ValidationError, match="twice"):
        msgspec.convert({"min_seconds": 20}, ClipSettings)


def test_rttm_has_ten_fields_whatever_the_name():
    found = Diarization((Turn(Span(1500, 2750), 1),), linked=True)
    assert rttm("day 1", found) == "SPEAKER day_1 1 1.500 1.250 <NA> <NA> S2 <NA> <NA>\n"


LENGTHS = st.integers(0, 1200) | st.integers(0, 100_000)
STARTS = st.integers(0, 5000) | st.integers(0, 150_000)
SPANS = st.builds(lambda start, length: Span(start, start + length), STARTS, LENGTHS)
TURNS = st.lists(st.builds(Turn, SPANS, st.integers(0, 2)), max_size=10)


@given(TURNS, st.lists(SPANS, max_size=20), st.lists(SPANS, max_size=2))
def test_clips_keep_the_limits_and_no_time_is_lost_or_doubled(turns, speech, avoid):
    found = single_speaker_clips(turns, lambda _: speech, ClipSettings(), avoid)

    assert found == sorted(found)
    assert found == single_speaker_clips(turns[::-1], lambda _: speech, ClipSettings(), avoid)
    assert all(300 < piece.span.length <= 30_000 for piece in found if not piece.dropped)
    assert not any(piece.span.overlap(span) for piece in found for span in avoid)

    for speaker in range(3):
        own = [piece.span for piece in found if piece.speaker == speaker]
        spoken = [turn.span for turn in turns if turn.speaker == speaker]
        assert covered(own) == sum(span.length for span in own)
        assert covered([*own, *avoid, *spoken]) == covered([*own, *avoid])


@given(TURNS)
def test_no_clip_holds_half_a_second_of_someone_else_at_a_stretch(turns):
    for clip in single_speaker_clips(turns, lambda _: [], ClipSettings()):
        others = [turn.span for turn in turns if turn.speaker != clip.speaker]
        assert clip.overlap_ms == covered(others) + clip.span.length - covered([*others, clip.span])
        assert clip.dropped or all(clip.span.overlap(span) < 500 for span in others)
