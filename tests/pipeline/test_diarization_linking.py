import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.diarization.features import filterbank
from corpus.pipeline.diarization.guessing import doubtful, guess
from corpus.pipeline.diarization.linking import link
from corpus.pipeline.diarization.pauses import without_pauses
from corpus.pipeline.diarization.segmentation import FRAMES, VOICES, Windows, frame_time
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.stitching import Run, stitch
from corpus.pipeline.diarization.stretches import Stretch, stretches
from corpus.pipeline.spans import Span

SETTINGS = DiarizationSettings()
STEP = 296


def windows(*runs, count=4):
    """What a model would hear that numbers the voices differently in each window."""
    truth = np.zeros((VOICES, STEP * (count - 1) + FRAMES), np.float16)
    for start, end, voice, *probability in runs:
        truth[voice, start:end] = probability or 1

    starts = [STEP * index for index in range(count)]
    heard = [np.roll(truth[:, at : at + FRAMES], index, 0) for index, at in enumerate(starts)]
    return Windows(starts, np.stack(heard), np.ones(truth.shape[1], np.float32))


def linked(found, people, noise=1.1):
    """Two samples of one person have a similarity near 0.45, and of two people near 0."""
    random = np.random.default_rng(0)
    vectors = random.normal(size=(20, 192))[people] + random.normal(0, noise, (len(people), 192))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return link(found, lambda _: vectors.astype(np.float32), SETTINGS)


def timbres(people, distance=20, noise=0.4):
    scatter = np.random.default_rng(0).normal(0, noise, (len(people), 29))
    return (np.eye(29)[people] * np.sqrt(distance / 2) + scatter).astype(np.float32)


def in_turn(count, length=2000):
    spans = [Span(3000 * index, 3000 * index + length) for index in range(count)]
    return [Stretch(span, 0, span) for span in spans]


def renumbered(labels):
    return [list(dict.fromkeys(labels)).index(label) for label in labels]


def test_voices_are_followed_from_window_to_window():
    found = stitch(windows((10, 700, 0), (650, 1000, 1), (1100, 1400, 1)), SETTINGS)

    assert found.runs == [Run(10, 700, 0), Run(650, 1000, 1), Run(1100, 1400, 1)]
    assert found.solo[[5, 649, 650, 699, 700]].tolist() == [False, True, False, False, True]


def test_a_voice_that_no_window_bridges_starts_a_new_track():
    found = stitch(windows((10, 200, 0), (1200, 1400, 0)), SETTINGS)
    assert [run.track for run in found.runs] == [0, 1]


def test_a_doubtful_second_voice_counts_as_overlap_but_a_flicker_does_not():
    found = stitch(
        windows((0, 500, 0), (100, 200, 1, 0.4), (200, 210, 1, 0.6), (400, 403, 2)), SETTINGS
    )
    assert found.runs == [Run(0, 500, 0), Run(100, 210, 1)]


def test_a_run_is_cut_where_the_model_wavers():
    found = stretches(stitch(windows((0, 200, 0), (90, 91, 0, 0.6)), SETTINGS), SETTINGS)
    assert [stretch.span.end for stretch in found] == [frame_time(90), frame_time(200)]


def test_a_long_run_is_checked_every_four_seconds_but_not_more_than_twice_as_often():
    found = stretches(stitch(windows((0, 1400, 0)), SETTINGS), SETTINGS)
    lengths = [stretch.span.length for stretch in found]

    assert sum(lengths) == frame_time(1400)
    assert max(lengths) <= 4030
    assert len(lengths) <= 12


@pytest.mark.parametrize("noise", [0.5, 1.1, 1.4])
def test_people_on_one_track_are_told_apart_and_linked_over_an_hour(noise):
    people = np.random.default_rng(1).choice(5, 1200, p=[0.6, 0.2, 0.1, 0.08, 0.02]).tolist()
    assert renumbered(linked(in_turn(1200), people, noise)) == renumbered(people)


def test_a_word_that_someone_repeats_is_not_another_speaker():
    random = np.random.default_rng(0)
    vectors = random.normal(size=192) + random.normal(0, 1.5, (300, 192))
    vectors[::30] = vectors[0]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    assert set(link(in_turn(300), lambda _: vectors.astype(np.float32), SETTINGS)) == {0}


def test_someone_who_speaks_once_is_a_speaker():
    assert linked(in_turn(21), [0] * 10 + [1] + [0] * 10) == [0] * 10 + [1] + [0] * 10


def test_a_brief_word_joins_its_speaker():
    word = Stretch(Span(40_000, 40_400), 1, Span(40_000, 40_400))
    assert renumbered(linked([*in_turn(8), word], [0, 1] * 4 + [1])) == [0, 1] * 4 + [1]


def test_no_more_than_a_second_of_a_stretch_is_embedded():
    asked = []
    found = [Stretch(Span(0, 4000), 0, Span(0, 3000)), Stretch(Span(3000, 3600), 1, Span(0, 0))]
    link(found, lambda spans: asked.extend(spans) or np.eye(2, dtype=np.float32), SETTINGS)

    assert asked == [Span(1000, 2000), Span(3050, 3550)]


@given(st.lists(st.tuples(st.integers(0, 9000), st.integers(100, 4000)), min_size=1, max_size=12))
def test_stretches_that_overlap_never_share_a_speaker(times):
    spans = sorted(Span(start, start + length) for start, length in times)
    found, people = [Stretch(span, 0, span) for span in spans], [0] * len(spans)

    for speakers in linked(found, people), guess(found, timbres(people), SETTINGS):
        pairs = itertools.combinations(zip(spans, speakers, strict=True), 2)
        assert not any(one.overlap(other) for (one, a), (other, b) in pairs if a == b)


@pytest.mark.parametrize("shares", [[1], [0.8, 0.2], [0.5, 0.3, 0.2]])
def test_timbre_finds_how_many_people_speak(shares):
    people = np.random.default_rng(1).choice(len(shares), 500, p=shares).tolist()
    assert renumbered(guess(in_turn(500), timbres(people), SETTINGS)) == renumbered(people)


@pytest.mark.parametrize(("tracks", "expected"), [([0, 0], [0, 0]), ([0, 1], [0, 1])])
def test_like_timbres_are_two_people_only_if_the_model_hears_two(tracks, expected):
    found = [one._replace(track=tracks[index % 2]) for index, one in enumerate(in_turn(20))]
    alike = timbres([0, 1] * 10, distance=5, noise=0.1)
    assert renumbered(guess(found, alike, SETTINGS)) == expected * 10


def test_a_stretch_is_doubtful_if_its_track_or_its_timbre_is_new():
    found = [one._replace(track=index // 2) for index, one in enumerate(in_turn(4))]
    doubts = doubtful(found, [0] * 4, timbres([0, 0, 0, 1]), SETTINGS)
    assert doubts == [False, False, True, True]


@pytest.mark.parametrize(
    ("background", "expected"),
    [(0.001, [(5, 100), (120, 197)]), (0.05, [(0, 200)])],
    ids=["silence", "noise"],
)
def test_silence_is_cut_from_a_turns_edges_and_where_it_lasts(background, expected):
    loudness = np.ones(300, np.float32)
    for start, end in (0, 5), (50, 60), (100, 120), (197, 300):
        loudness[start:end] = background

    parts = without_pauses(Span(0, frame_time(200)), loudness, SETTINGS)
    assert parts == [Span(frame_time(start), frame_time(end)) for start, end in expected]


def test_features_equal_kaldis():
    time = np.arange(1600) / 16_000
    chirp = 0.1 * np.sin(2 * np.pi * (200 * time + 30_000 * time**2))
    sound = chirp + 0.01 * np.sin(2 * np.pi * 440 * time) + 0.02
    features = filterbank(sound.astype(np.float32))

    # From kaldi-native-fbank, with WeSpeaker's options: 80 bands, Hamming window, no dither.
    expected = [
        [2.206, 1.942, -0.447, -2.733],
        [-2.817, -0.293, -0.272, 0.059],
        [0.977, -0.301, -3.744, 1.387],
    ]
    assert features.shape == (8, 80)
    assert features[::3, [0, 15, 40, 79]] == pytest.approx(np.array(expected), abs=0.02)
