import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.alignment.emissions import Emissions, Spelling
from corpus.pipeline.alignment.viterbi import likelihoods
from corpus.pipeline.realignment.boundaries import better_boundaries
from corpus.pipeline.realignment.retiming import Retiming, may_have_moved
from corpus.pipeline.realignment.settings import RealignmentSettings
from corpus.pipeline.realignment.spotting import MOST_REGRET, spot
from corpus.pipeline.realignment.whole_file import find_retiming
from corpus.pipeline.realignment.words import word_times
from corpus.pipeline.spans import Span, Timeline
from tests.builders.heard import Spoken

SETTINGS = RealignmentSettings()
SEEDS = st.integers(0, 1000)
OFFSETS = st.integers(500, 25_000) | st.integers(-25_000, -500)
RATES = [48_000 / 44_100, 44_100 / 48_000, 25 / 29.97, 29.97 / 25, 1.015]


def found_in(spoken, lines, origin_ms=0):
    found = find_retiming(lines, origin_ms, spoken.hearing, SETTINGS)
    return found and found.retiming


def worst_error(spoken, lines, retiming):
    restored = [retiming.span(line.span) for line in lines]
    return abs(np.subtract(restored, [line.span for line in spoken.lines])).max()


@given(SEEDS, st.lists(st.integers(1, 3), min_size=1, max_size=4), st.integers(1, 8))
def test_a_line_is_spotted_in_the_stretch_that_forced_alignment_likes_best(seed, tokens, frames):
    log_probs = np.random.default_rng(seed).normal(-3, 2, (frames, 4)).astype(np.float32)
    regrets, tokens = log_probs - log_probs.max(axis=1, keepdims=True), np.array(tokens, np.int16)
    regrets = np.maximum(regrets, -MOST_REGRET) - 0.1
    stretches = [regrets[start:end] for end in range(frames + 1) for start in range(end)]
    best = max(likelihoods(stretch, [tokens])[0] for stretch in stretches)

    found = spot(Emissions(log_probs, 0, 1), tokens, haste=100)

    assert (found.score if found else -np.inf) == pytest.approx(best, abs=1e-4)
    if found:
        there = regrets[found.span.start : found.span.end]
        assert likelihoods(there, [tokens])[0] == pytest.approx(best, abs=1e-4)


@settings(max_examples=12)
@given(SEEDS, OFFSETS)
def test_an_offset_is_corrected_to_the_annotators_own_boundaries(seed, offset_ms):
    spoken = Spoken(seed)
    lines = spoken.written(Retiming(offset_ms))

    retiming = found_in(spoken, lines)

    assert retiming.rate == 1
    assert worst_error(spoken, lines, retiming) <= 70


@pytest.mark.parametrize("rate", RATES)
def test_a_drift_is_corrected_at_both_ends_of_the_file(rate):
    spoken = Spoken(count=60)
    lines = spoken.written(Retiming(700, rate))

    assert worst_error(spoken, lines, found_in(spoken, lines)) <= 80


def test_a_correction_is_for_the_files_own_times_whatever_its_origin():
    spoken, origin_ms = Spoken(count=40), 2500
    lines = spoken.written(Retiming(0, RATES[0]))

    retiming = found_in(spoken, lines, origin_ms)

    restored = retiming.span(lines[-1].span.shifted(-origin_ms)).shifted(origin_ms)
    assert restored == pytest.approx(spoken.lines[-1].span, abs=70)
    assert retiming.mix_up == "44.1 and 48 kHz"


@settings(max_examples=10)
@given(SEEDS, st.integers(1, 600))
def test_a_file_that_is_in_time_is_left_alone_however_it_is_padded(seed, most_padding_ms):
    spoken = Spoken(seed, pauses=(1300, 2000), padding=(0, most_padding_ms))

    assert found_in(spoken, spoken.lines) is None


@pytest.mark.parametrize("offset_ms", [0, 3000])
def test_lines_that_each_run_on_to_the_next_are_put_back_so(offset_ms):
    spoken = Spoken(count=40, pauses=(400, 3000), padding=(20, 60))
    ends = [line.span.start for line in spoken.lines[1:]] + [spoken.duration_ms]
    pairs = zip(spoken.lines, ends, strict=True)
    spoken.lines = [line._replace(span=Span(line.span.start, end)) for line, end in pairs]
    lines = spoken.written(Retiming(offset_ms))

    assert worst_error(spoken, lines, found_in(spoken, lines) or Retiming()) <= 100


@settings(max_examples=8)
@given(SEEDS)
def test_nothing_is_proposed_for_another_recordings_transcript(seed):
    assert found_in(Spoken(seed), Spoken(seed + 1).lines) is None


def test_nothing_is_proposed_from_a_few_lines():
    spoken = Spoken(count=5)

    assert found_in(spoken, spoken.written(Retiming(2000))) is None


def test_nothing_is_proposed_where_only_part_of_the_file_is_out():
    spoken = Spoken(count=30)
    lines = spoken.lines[:11] + spoken.written(Retiming(-4000))[11:]

    assert found_in(spoken, lines) is None


@given(st.integers(0, 36_000_000), st.integers(100, 30_000), OFFSETS, st.sampled_from([1, *RATES]))
def test_a_line_is_known_again_after_any_correction(start, length, offset_ms, rate):
    span = Span(start, start + length)

    assert may_have_moved(span, Retiming(offset_ms, rate).span(span))
    assert not may_have_moved(span, Span(start, start + 2 * length))


def proposed(spoken, start_by=0, end_by=0, others=()):
    line = spoken.lines[3]
    line = line._replace(span=Span(line.span.start + start_by, line.span.end + end_by))
    annotated = Timeline([spoken.lines[2].span, line.span, spoken.lines[4].span, *others])
    return better_boundaries(line, annotated, spoken.hearing, SETTINGS)


@settings(max_examples=15)
@given(SEEDS, st.sampled_from([(600, 0), (0, -600), (0, 1500), (-1500, 0), (600, 1500)]))
def test_a_boundary_that_clips_or_trails_is_put_beside_the_speech(seed, moves):
    spoken = Spoken(seed, count=5, pauses=(2000, 2500))

    better, speech = proposed(spoken, *moves), spoken.speech[3]

    assert 0 <= speech.start - better.span.start <= 200
    assert 0 <= better.span.end - speech.end <= 200
    assert better.is_clipped == (600 in map(abs, moves))


@settings(max_examples=15)
@given(SEEDS)
def test_good_boundaries_get_no_proposal(seed):
    assert proposed(Spoken(seed, count=5)) is None


def test_a_proposal_stops_at_the_next_annotation():
    spoken = Spoken(count=5)
    other = Span(spoken.speech[3].end - 200, spoken.speech[3].end + 300)

    assert proposed(spoken, end_by=-900, others=[other]).span.end == other.start


def test_words_meet_unless_a_pause_parts_them_and_a_mark_has_no_time():
    spoken = Spoken(count=2, wrong=0)
    (first, second), (one, two) = spoken.lines, spoken.speech
    word_of = [0] * 5 + [1] * (len(first.tokens) - 5) + [3] * len(second.tokens)
    text = "ngá  lédi -\nbána"
    spelling = Spelling(
        tuple(text.split()), np.concatenate([first.tokens, second.tokens]), np.array(word_of)
    )

    places = word_times(text, spelling, Span(500, spoken.duration_ms), None, spoken.hearing)

    assert [text[start:end] for start, end, *_ in places] == ["ngá", "lédi", "bána"]
    times = [500 + ms for place in places for ms in place[2:]]
    joint = one.start + 5 * 80
    assert times == pytest.approx([one.start, joint, joint, one.end, *two], abs=20)
