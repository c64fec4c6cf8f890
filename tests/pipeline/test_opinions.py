"""A listening test's design, its blinded clips and its intervals."""

import io
from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.accuracy.opinions import Panel, coverage
from corpus.pipeline.opinions.blinding import blinded
from corpus.pipeline.opinions.design import Item, draw_sentences, next_item
from corpus.pipeline.opinions.means import Mean, Opinion, mean_of, student_t

ITEMS = [
    Item(number, system, language, 5 * (language == "mdw") + sentence)
    for number, (system, language, sentence) in enumerate(
        product(range(3), ["eus", "mdw"], range(5))
    )
]


def spread(counts):
    return max(counts) - min(counts)


def hand_out(stops_after, seed):
    """Listeners come together, and each stops after their number of clips."""
    random, loads = Random(seed), Counter()
    rated = [[] for _ in stops_after]
    arrivals = [who for who, count in enumerate(stops_after) for _ in range(count)]
    for who in random.sample(arrivals, len(arrivals)):
        if item := next_item(ITEMS, loads, rated[who], 9, random):
            rated[who].append(item)
            loads[item.id] += 1
    return rated, loads


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 12), max_size=9), st.integers())
def test_whenever_a_listener_stops_they_have_heard_each_system_as_often(stops_after, seed):
    for own in hand_out(stops_after, seed)[0]:
        heard = Counter(one.cell for one in own)

        assert len(set(own)) == len(own)
        assert spread([heard[one.cell] for one in ITEMS]) <= 1
        assert spread([sum(one.system == system for one in own) for system in range(3)]) <= 1


def test_listeners_who_stop_early_leave_a_languages_clips_evenly_rated():
    loads = hand_out([1, 2, 3, 4, 5, 6, 7, 8, 9, 15], seed=1)[1]

    for code in ("eus", "mdw"):
        assert spread([loads[one.id] for one in ITEMS if one.language == code]) <= 1


@pytest.mark.parametrize("stops_after", [[30] * 9, [30] * 12, [30] * 9 + [4, 11]])
def test_each_clip_ends_with_nine_ratings_and_each_listener_has_their_own_order(stops_after):
    rated, loads = hand_out(stops_after, seed=2)

    assert loads == {one.id: 9 for one in ITEMS}
    assert len(set(map(tuple, rated))) == len(rated)


def test_sentences_come_from_as_many_recordings_as_there_are():
    ids = [f"{key}_{start}_9_x" for key in "ab" for start in range(20)] + ["c_0_9_x"]

    drawn = draw_sentences(ids, 5, Random(0))

    assert Counter(one[0] for one in set(drawn)) == {"a": 2, "b": 2, "c": 1}


def sound(rate, level, lead, pause, container):
    burst = level * np.sin(2 * np.pi * 220 * np.arange(rate // 2) / rate)
    samples = np.concatenate([np.zeros(int(lead * rate)), burst, np.zeros(pause * rate), burst])
    file = io.BytesIO()
    with soundfile.SoundFile(file, "w", rate, 1, "PCM_24", format=container) as written:
        written.title = "Piper"
        written.write(samples)
    return file.getvalue()


def test_clips_come_out_alike_in_size_rate_level_and_lead_in_and_lose_their_tags():
    sources = [(22_050, 0.9, 0, 0, "WAV"), (48_000, 0.003, 1, 2, "FLAC"), (8000, 0.1, 2, 1, "WAV")]
    clips = [blinded(sound(*source), 4000) for source in sources]

    assert len({len(one.wav) for one in clips}) == 1
    assert [one.ms for one in clips] == pytest.approx([1700, 3700, 2700], abs=45)
    for clip in clips:
        samples, rate = soundfile.read(io.BytesIO(clip.wav))
        start = np.flatnonzero(abs(samples) > 0.02)[0]
        level = 10 * np.log10(np.square(samples[start : start + 6000]).mean())

        assert (rate, b"Piper" in clip.wav) == (16_000, False)
        assert start / rate == pytest.approx(0.35, abs=0.025)
        assert level == pytest.approx(-26, abs=0.1)


def test_a_silent_clip_stays_silent():
    clip = blinded(sound(24_000, 0, 0, 0, "FLAC"), 1000)

    assert (clip.ms, soundfile.read(io.BytesIO(clip.wav))[0].any()) == (1500, False)


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 12.706), (4, 2.776), (8, 2.306), (120, 1.98)])
def test_t_is_as_in_the_tables(freedom, tabled):
    assert student_t(freedom) == pytest.approx(tabled, abs=0.001)


def test_where_only_sentences_differ_it_is_the_t_interval_of_the_five():
    scores = [2, 3, 3, 3, 4]
    mean = mean_of([Opinion(who, what, scores[what]) for who in range(9) for what in range(5)])

    assert (mean.value, mean.low, mean.high) == pytest.approx((3, 2.122, 3.878), abs=0.001)


def test_one_listener_gives_no_interval_and_full_agreement_gives_some_width():
    all_five = mean_of([Opinion(who, what, 5) for who in range(9) for what in range(5)])

    assert mean_of([Opinion(1, 1, 2), Opinion(1, 2, 5)]) == Mean(3.5)
    assert (all_five.low, all_five.high) == pytest.approx((4.88, 5), abs=0.01)


@pytest.mark.parametrize("panel", [Panel(), Panel(listeners=23, given=0.4)])
def test_intervals_hold_the_true_mean_where_those_of_independent_ratings_do_not(panel):
    found = coverage(panel, trials=400)

    assert 0.94 < found.held < 0.99
    assert found.held_if_independent < 0.8
