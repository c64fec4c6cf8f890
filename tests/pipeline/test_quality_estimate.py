from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.quality.estimate import estimate, pieces
from corpus.pipeline.quality.verdict import Quality
from corpus.pipeline.spans import Span
from tests.builders.sound import opened, tone, write_sound

RATE = 16_000
CLIP = Span(500, 9500)
SPEECH, _ = soundfile.read(Path(__file__).parents[2] / "tiercel/sample/kiche/quc01.wav", 10 * RATE)


def noisy(speech, snr):
    return speech + np.random.default_rng(0).normal(0, speech.std() / 10 ** (snr / 20), len(speech))


def in_room(speech, c50, decay):
    """The room takes `decay` seconds to fall by 60 dB."""
    times = np.arange(RATE) / RATE
    response = np.random.default_rng(1).normal(size=RATE) * 10 ** (-3 * times / decay)
    early, late = (np.sum(response[part] ** 2) for part in (times < 0.05, times >= 0.05))
    response[0] = np.sqrt(late * 10 ** (c50 / 10) - early)

    length = 2**18
    heard = np.fft.irfft(np.fft.rfft(speech, length) * np.fft.rfft(response, length))
    return heard[: len(speech)] / np.linalg.norm(response)


@pytest.fixture
def heard(tmp_path):
    def hear(samples, spans=(CLIP,), rate=RATE, channel=None):
        with opened(write_sound(tmp_path / "a.wav", samples, rate, "FLOAT")) as source:
            return estimate(source, spans, [channel] * len(spans))

    return hear


@pytest.mark.parametrize("snr", [-8, 0, 10, 20])
def test_added_noise_is_measured(heard, snr):
    assert heard(noisy(SPEECH, snr))[0].snr == pytest.approx(snr, abs=3)


@pytest.mark.parametrize(("c50", "decay"), [(-4, 2.5), (4, 0.8), (15, 0.4)])
def test_a_room_is_measured_and_not_taken_for_noise(heard, c50, decay):
    (found,) = heard(in_room(SPEECH, c50, decay))
    assert found.c50 == pytest.approx(c50, abs=4)
    assert found.snr > 20


@pytest.mark.parametrize("gain", [1e-4, 30, 2**22])
def test_the_level_makes_no_difference(heard, gain):
    sound = noisy(SPEECH, 10)
    assert heard(sound * gain)[0] == pytest.approx(heard(sound)[0], abs=0.11)


def test_an_offset_is_not_noise(heard):
    sound = noisy(SPEECH, 20)
    assert heard(sound + 0.2)[0] == pytest.approx(heard(sound)[0], abs=0.11)


@pytest.mark.parametrize("rate", [8000, 44_100])
def test_other_sample_rates_give_the_same_snr(heard, rate):
    sound = noisy(soxr.resample(SPEECH, RATE, min(rate, RATE)), 10)
    (found,) = heard(soxr.resample(sound, min(rate, RATE), rate), rate=rate)
    assert found.snr == pytest.approx(10, abs=3)


def test_a_clip_is_heard_on_its_own_channel(heard):
    both = np.stack([noisy(SPEECH, 20), noisy(SPEECH, 0)], axis=1)
    snrs = [heard(both, channel=channel)[0].snr for channel in (0, 1)]
    assert snrs == pytest.approx([20, 0], abs=3)


def test_a_clip_does_not_depend_on_the_others(heard):
    sound, spans = noisy(SPEECH, 5), [Span(700, 1001), CLIP, Span(4000, 6500)]
    assert heard(sound, spans) == [heard(sound, [span])[0] for span in spans]


def test_silence_and_time_outside_the_recording_have_the_lowest_figures(heard):
    spans = [Span(0, 1000), Span(500, 500), Span(60_000, 61_000)]
    assert heard(np.zeros(RATE), spans) == [Quality(-15, -15)] * 3


def test_silent_stretches_of_a_long_clip_are_left_out(heard):
    sound = np.concatenate([noisy(SPEECH, 20), np.zeros(10 * RATE)])
    assert heard(sound, [Span(0, 20_000)])[0].snr == pytest.approx(20, abs=3)


def test_noise_alone_is_under_any_useful_snr(heard):
    assert heard(np.random.default_rng(0).normal(0, 0.1, 10 * RATE))[0].snr < -8


@pytest.mark.parametrize(
    "sound", [SPEECH[RATE : RATE + 80], tone(1, rate=RATE), np.eye(1, RATE)[0], SPEECH * 1e-30]
)
def test_odd_sounds_get_figures_in_range(heard, sound):
    found = heard(sound, [Span(0, 1), Span(0, 300), Span(-200, 5000)])
    assert np.all((np.array(found) >= -15) & (np.array(found) <= 35))


def test_a_short_clip_is_heard_whole():
    assert pieces(Span(100, 5100)) == [Span(100, 5100)]


def test_a_long_clip_is_sampled_evenly():
    starts = [57_500, 177_500, 297_500, 417_500, 537_500]
    assert pieces(Span(0, 600_000)) == [Span(start, start + 5000) for start in starts]


@given(st.integers(0, 10**7), st.integers(1, 600_000))
def test_pieces_lie_apart_in_the_clip_and_cover_half_of_it_up_to_25_seconds(start, length):
    found = pieces(Span(start, start + length))
    assert start <= found[0].start and found[-1].end <= start + length
    assert all(before.end <= after.start for before, after in pairwise(found))
    assert min(length / 2, 25_000) <= sum(piece.length for piece in found) <= 25_000
