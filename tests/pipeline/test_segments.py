from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.annotations.model import Utterance
from corpus.pipeline.reasons import Reason
from corpus.pipeline.segments import AcceptedTier, draft_segments
from corpus.pipeline.settings import Settings
from corpus.pipeline.spans import Span
from corpus.pipeline.states import account

spans = st.builds(lambda start, length: Span(start, start + length), *[st.integers(50, 500)] * 2)


def drafts(*tiers, duration_ms=10_000, origin_ms=0):
    accepted = [
        AcceptedTier(
            number, "a.eaf", f"S{number}", origin_ms, [Utterance(one, "ngá") for one in own]
        )
        for number, own in enumerate(tiers)
    ]
    return draft_segments(accepted, duration_ms, "", lambda text: False, Settings())


def test_a_negative_origin_leaves_out_what_precedes_the_recording():
    found = drafts([Span(0, 900), Span(100, 1500), Span(970, 2000)], origin_ms=-1000)

    assert [(one.span, one.fault) for one in found] == [
        (Span(0, 0), Reason.OUTSIDE),
        (Span(0, 500), Reason.OUTSIDE),
        (Span(0, 1000), None),
    ]


def test_a_repeated_annotation_is_one_segment():
    assert len(drafts([Span(0, 900), Span(0, 900)])) == 1


def test_an_annotation_over_the_limit_is_no_clip():
    [found] = drafts([Span(0, 600_001)], duration_ms=700_000)

    assert found.fault == Reason.TOO_LONG


@given(st.lists(st.lists(spans, max_size=6), max_size=3))
def test_overlap_is_marked_just_where_another_speaker_speaks(tiers):
    found = drafts(*tiers)

    for one in found:
        others = [two.span for two in found if two.tier.speaker != one.tier.speaker]
        assert one.overlaps == any(one.span.overlap(span) >= 20 for span in others)


@given(st.lists(st.tuples(spans, st.sampled_from(list(Reason)[:5])), max_size=8))
def test_each_millisecond_counts_once_under_its_first_reason(segments):
    order = list(Reason).index
    owners = [
        min((why for span, why in segments if span.start <= ms < span.end), key=order, default=None)
        for ms in range(1000)
    ]

    totals = account([(*segment, "labelled") for segment in segments], 1000, Reason.BETWEEN)

    assert sum(ms for ms, _ in totals.values()) == 1000
    assert sum(count for _, count in totals.values()) == len(segments)
    for (reason, _), (ms, _) in totals.items():
        assert ms == owners.count(None if reason == Reason.BETWEEN else reason)
