import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.audio import voice
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.audio.source import Source
from corpus.pipeline.audio.voice import has_speech, holds_speech, spans_of, speech_spans
from corpus.pipeline.spans import Span
from tests.builders.sound import RATE, noise, opened, speech, tone, write_sound

SETTINGS = AudioSettings()
SPEECH = speech(2)
SILENCE = np.zeros(2 * RATE)


@pytest.fixture
def heard(tmp_path):
    def listen(samples, spans=None, channels=None):
        with opened(write_sound(tmp_path / "a.wav", samples, subtype="PCM_24")) as source:
            spans = spans or [Span(0, source.info.duration_ms)]
            return has_speech(source, spans, channels or [None] * len(spans), SETTINGS)

    return listen


@pytest.mark.parametrize("gain_db", [0, -30, -60])
def test_speech_is_heard_at_any_level(heard, gain_db):
    assert heard(SPEECH * 10 ** (gain_db / 20)) == [True]


@pytest.mark.parametrize(
    "samples",
    [SILENCE, noise(2), noise(2) / 300, tone(2), 0.8 * (np.arange(2 * RATE) % 9000 == 0)],
    ids=["silence", "noise", "faint noise", "tone", "clicks"],
)
def test_other_sounds_are_not_speech(heard, samples):
    assert heard(samples) == [False]


def test_speech_late_in_a_clip_is_found(heard):
    assert heard(np.concatenate([*[SILENCE] * 10, SPEECH])) == [True]


def test_each_clip_is_judged_alone_on_its_own_channel(heard):
    stereo = np.stack([np.concatenate([SPEECH, SILENCE]), np.concatenate([SILENCE, SPEECH])], 1)
    early, late = Span(0, 1900), Span(2100, 4000)

    answers = heard(stereo, [early, late, early, late, Span(5, 5)], [0, 0, 1, 1, None])
    assert answers == [True, False, False, True, False]


def test_listening_stops_at_the_first_speech(heard, monkeypatch):
    lengths, read = [], Source.read

    def noted(source, span, *rest):
        lengths.append(span.length)
        return read(source, span, *rest)

    monkeypatch.setattr(Source, "read", noted)
    assert heard(np.tile(SPEECH, 5)) == [True]
    assert sum(lengths) < 1000


def test_listening_in_steps_gives_the_probabilities_of_one_pass(tmp_path, monkeypatch):
    with opened(write_sound(tmp_path / "a.wav", SPEECH)) as source:
        in_steps = list(voice._probabilities(source, Span(0, 2000), None, 1))
        monkeypatch.setattr(voice, "_FIRST_FRAMES", 100)
        at_once = list(voice._probabilities(source, Span(0, 2000), None, 1))

    assert len(in_steps) == 63
    assert in_steps == pytest.approx(at_once, abs=1e-3)


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        ([0.6] * 8 + [0] * 9, True),
        ([0.6] * 7 + [0] * 9, False),
        ([0.6] + [0.4] * 7 + [0] * 9, True),
        ([0.4] * 20, False),
        ([0.6] * 2 + [0] * 4 + [0.6] * 2 + [0] * 9, True),
        ([0.6] * 4 + [0] * 5 + [0.6] * 4 + [0] * 9, False),
        ([0, 0.95, 0], True),
    ],
    ids=["256 ms", "224 ms", "fading", "never starts", "short pause", "long pause", "sure"],
)
def test_speech_is_sure_or_lasts_over_250_ms(probabilities, expected):
    assert holds_speech(probabilities, 32 * len(probabilities), SETTINGS) == expected


def test_the_setting_leaves_only_the_rule_of_250_ms():
    assert not holds_speech([0, 1.0, 0], 96, AudioSettings(sure_speech_threshold=1))


@pytest.mark.parametrize("gain_db", [0, -60])
def test_speech_is_placed_in_the_recordings_time(tmp_path, gain_db):
    samples = np.concatenate([SPEECH, *[SILENCE] * 9, SPEECH, SILENCE, SPEECH])
    path = write_sound(tmp_path / "a.wav", samples * 10 ** (gain_db / 20), subtype="PCM_24")
    with opened(path) as source:
        found = speech_spans(source, Span(3000, 24_900), SETTINGS)

    assert np.ravel(found) == pytest.approx([20_000, 22_000, 24_000, 24_900], abs=250)


def test_spans_bridge_short_pauses_skip_blips_and_are_padded():
    probabilities = [0] * 5 + [1] * 5 + [0] * 3 + [1] * 5 + [0] * 9 + [1] * 3 + [0] * 9 + [1] * 10
    assert spans_of(probabilities, 1560, SETTINGS) == [Span(130, 606), Span(1218, 1560)]


@given(st.lists(st.tuples(st.sampled_from([0, 0.4, 0.6]), st.integers(1, 9))), st.integers(0, 31))
def test_a_clip_holds_speech_just_when_it_has_spans_of_it(steps, missing_ms):
    probabilities = [probability for probability, count in steps for _ in range(count)]
    length = max(32 * len(probabilities) - missing_ms, 0)
    spans = spans_of(probabilities, length, SETTINGS)

    edges = [0, *np.ravel(spans), length]
    assert edges == sorted(edges)
    assert bool(spans) == holds_speech(probabilities, length, SETTINGS)
