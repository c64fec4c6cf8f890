import io

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from corpus.pipeline.audio.clips import encode_clip, levelled
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.spans import Span
from tests.builders.sound import noise, opened, tone, write_sound


@pytest.fixture
def clip(tmp_path):
    def encode(samples, span, rate=48_000, channel=None, **settings):
        with opened(write_sound(tmp_path / "a.wav", samples, rate, "FLOAT")) as source:
            return io.BytesIO(encode_clip(source, span, channel, AudioSettings(**settings)))

    return encode


def dbfs(amplitude):
    return 20 * np.log10(amplitude)


@pytest.mark.parametrize("rate", [11_025, 24_000, 44_100, 48_000])
def test_a_clip_is_mono_16_bit_flac_of_exactly_its_span(clip, rate):
    stereo = np.stack([noise(2, seed, rate) for seed in range(2)], 1)
    found = soundfile.info(clip(stereo, Span(767, 2000), rate))

    assert (found.format, found.subtype, found.channels) == ("FLAC", "PCM_16", 1)
    assert (found.samplerate, found.frames) == (24_000, 1233 * 24)


@pytest.mark.parametrize(
    ("recorded", "released"), [(-40, -34), (-28, -23), (-23, -23), (-18, -23), (-10, -16)]
)
def test_gain_brings_the_level_toward_the_target_by_at_most_6_db(clip, recorded, released):
    samples, _ = soundfile.read(clip(tone(2, 500, 2**0.5 * 10 ** (recorded / 20)), Span(500, 1500)))
    assert dbfs(samples.std()) == pytest.approx(released, abs=0.01)


def test_a_peak_is_held_by_scaling_the_whole_clip(clip):
    recorded = tone(1, 500, 0.01, 24_000)
    recorded[12_000] = -1.5
    samples, _ = soundfile.read(clip(recorded, Span(0, 1000), 24_000))

    assert -1.001 < dbfs(-samples.min()) <= -1
    assert np.abs(samples - recorded * samples.min() / -1.5).max() < 2**-15


@given(arrays(np.float32, st.integers(0, 400), elements=st.floats(-1024, 1024, width=32)))
def test_no_sample_passes_the_ceiling_after_rounding(samples):
    assert np.abs(levelled(samples, AudioSettings()) / 32767).max(initial=0) <= 10 ** (-1 / 20)


def test_silence_stays_silent(clip):
    samples, _ = soundfile.read(clip(np.zeros(48_000), Span(0, 10)))
    assert samples.tolist() == [0] * 240


def test_a_speakers_channel_leaves_out_the_other(clip):
    stereo = np.stack([tone(1, 300), tone(1, 700)], 1)
    samples, _ = soundfile.read(clip(stereo, Span(0, 1000), channel=1))

    spectrum = np.abs(np.fft.rfft(samples))
    assert spectrum[300] < spectrum[700] / 1000


def test_settings_change_the_rate_and_level(clip):
    flac = clip(tone(2), Span(500, 1500), sample_rate=16_000, target_rms_dbfs=-20)
    samples, rate = soundfile.read(flac)
    assert (rate, len(samples), round(dbfs(samples.std()), 1)) == (16_000, 16_000, -20)


def test_the_same_span_gives_the_same_bytes(clip):
    first, second = (clip(noise(2), Span(3, 1777)).getvalue() for _ in range(2))
    assert first == second
