import errno
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.audio import decoded
from corpus.pipeline.audio.peaks import peaks
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.samples import to_samples
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.errors import BadFile, CannotWrite
from corpus.pipeline.spans import Span
from tests.builders.sound import RATE, noise, opened, tone, write_media, write_sound

SOUND = noise(4)


def found_at(source, start):
    """Where in SOUND, in ms, the recording's 200 ms from `start` came from."""
    heard = source.read(Span(start, start + 200), RATE)
    match = np.fft.irfft(np.fft.rfft(SOUND) * np.fft.rfft(heard, len(SOUND)).conj())
    return match.argmax() * 1000 / RATE


def level_db(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float)) + 1e-30)


@pytest.mark.parametrize(
    ("kind", "subtype", "step"),
    [
        ("WAV", "PCM_U8", 2**-7),
        ("WAV", "PCM_16", 2**-15),
        ("WAV", "PCM_24", 2**-23),
        ("WAV", "PCM_32", 2**-23),
        ("WAV", "FLOAT", 2**-23),
        ("WAV", "DOUBLE", 2**-23),
        ("WAV", "ULAW", 2**-5),
        ("WAVEX", "PCM_24", 2**-23),
        ("WAVEX", "FLOAT", 2**-23),
        ("RF64", "PCM_24", 2**-23),
        ("W64", "PCM_24", 2**-23),
        ("AIFF", "PCM_24", 2**-23),
        ("FLAC", "PCM_24", 2**-23),
    ],
)
def test_every_depth_gives_each_channel_and_their_average(tmp_path, kind, subtype, step):
    frames = np.stack([noise(1, seed) for seed in range(3)], 1)
    wanted = frames[100 * 48 : 900 * 48]

    with opened(write_sound(tmp_path / "a.wav", frames, RATE, subtype, format=kind)) as source:
        assert np.abs(source.read(Span(100, 900), RATE, 2) - wanted[:, 2]).max() < 1.5 * step
        assert np.abs(source.read(Span(100, 900), RATE) - wanted.mean(axis=1)).max() < 1.5 * step


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.opus", "libopus"), ("a.webm", "libopus")],
)
def test_the_encoders_delay_does_not_shift_the_sound(tmp_path, name, codec):
    with opened(write_media(tmp_path / name, SOUND, codec)) as source:
        assert [found_at(source, start) for start in (3333, 0, 1001)] == [3333, 0, 1001]


@pytest.mark.parametrize(
    ("name", "codec", "film"),
    [
        ("a.mp4", "aac", "mpeg4"),
        ("a.mov", "pcm_s16le", "mpeg4"),
        ("a.mkv", "flac", "mpeg4"),
        ("a.mts", "ac3", "mpeg2video"),
        ("a.mpg", "mp2", "mpeg2video"),
    ],
)
def test_sound_that_starts_after_the_picture_keeps_the_films_time(tmp_path, name, codec, film):
    with opened(write_media(tmp_path / name, SOUND, codec, film=film, delay=0.6)) as source:
        assert not source.read(Span(0, 500), RATE).any()
        assert found_at(source, 2600) == pytest.approx(2000, abs=1)


def test_an_edit_list_that_trims_the_start_is_honoured(tmp_path):
    with opened(write_media(tmp_path / "a.m4a", SOUND, "aac", delay=-1.0)) as source:
        assert found_at(source, 500) == 1500
        assert source.info.duration_ms == pytest.approx(3000, abs=22)


def test_a_dropout_does_not_shift_what_follows(tmp_path):
    with opened(write_media(tmp_path / "a.mkv", SOUND, "flac", gap=(1, 2))) as source:
        assert not source.read(Span(1200, 1800), RATE).any()
        assert found_at(source, 3000) == pytest.approx(3000, abs=1)


def test_channels_that_cancel_are_not_mixed(tmp_path):
    with opened(write_sound(tmp_path / "a.wav", np.stack([-SOUND / 2, SOUND], 1))) as source:
        assert np.abs(source.read(Span(0, 4000), RATE) - SOUND).max() < 2**-14


def test_a_channel_that_is_not_there_is_named(tmp_path):
    path = write_sound(tmp_path / "a.wav", SOUND)
    with opened(path) as source, pytest.raises(BadFile, match="no channel 2: it has 1"):
        source.read(Span(0, 100), RATE, 1)


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 24_000, 44_100, 48_000, 96_000])
def test_resampling_is_clean_at_the_edges_and_across_a_long_span(tmp_path, rate):
    path = write_sound(tmp_path / "a.wav", tone(12, 3001, 0.9, rate), rate, "FLOAT")
    with opened(path) as source:
        heard = source.read(Span(500, 11_501), 24_000)

    wanted = tone(12, 3001, 0.9, 24_000)[500 * 24 : 11_501 * 24]
    assert np.abs(heard - wanted).max() < 2**-15


@pytest.mark.parametrize("rate", [44_100, 48_000, 96_000])
@pytest.mark.parametrize("hertz", [12_100, 15_000, 21_000])
def test_what_the_new_rate_cannot_hold_leaves_no_alias(tmp_path, rate, hertz):
    with opened(write_sound(tmp_path / "a.wav", tone(1, hertz, 1, rate), rate, "FLOAT")) as source:
        assert level_db(source.read(Span(100, 900), 24_000)) < -100


@pytest.fixture(scope="module")
def cd_rate(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "a.wav"
    with opened(write_sound(path, noise(2, rate=44_100), 44_100)) as source:
        yield source


@given(
    start=st.integers(-500, 2500),
    length=st.integers(0, 11_000),
    rate=st.sampled_from([11_025, 16_000, 24_000, 44_100, 96_000]),
)
def test_any_span_has_exactly_its_length(cd_rate, start, length, rate):
    samples = cd_rate.read(Span(start, start + length), rate)
    assert (samples.shape, samples.dtype) == ((to_samples(length, rate),), np.float32)


def test_time_outside_the_recording_is_silence(cd_rate):
    samples = cd_rate.read(Span(-100, 2100), 44_100)
    assert np.array_equal(samples, np.pad(cd_rate.read(Span(0, 2000), 44_100), 4410))


def test_values_that_are_no_sound_become_silence(tmp_path):
    samples = np.full(RATE, 0.25)
    samples[[48, 49, 50, 51]] = np.nan, np.inf, -np.inf, 1e38

    with opened(write_sound(tmp_path / "a.wav", samples, subtype="FLOAT")) as source:
        assert source.read(Span(1, 2), RATE)[:5].tolist() == [0, 0, 0, 0, 0.25]
        assert np.isfinite(source.read(Span(0, 1000), 24_000)).all()


@pytest.mark.parametrize(("name", "codec"), [("a.flac", "flac"), ("a.m4a", "aac")])
def test_damage_in_the_middle_is_refused_and_leaves_no_copy(tmp_path, name, codec):
    path = write_media(tmp_path / name, SOUND, codec)
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 3)
        file.write(np.random.default_rng(0).bytes(3000))

    with pytest.raises(BadFile, match="damaged"), opened(path) as source:
        source.read(Span(0, 4000), RATE)
    assert {file.suffix for file in tmp_path.glob("cache/*")} <= {".lock"}


def test_readers_that_arrive_together_decode_once(tmp_path, monkeypatch):
    path = write_media(tmp_path / "a.mp3", SOUND, "mp3")
    decodes, write_copy = [], decoded._write_copy
    monkeypatch.setattr(decoded, "_write_copy", lambda *given: decodes.append(write_copy(*given)))

    def listen(start):
        with opened(path) as source:
            return found_at(source, start)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(listen, [0, 1000, 2000])) == [0, 1000, 2000]
    assert len(decodes) == 1


def test_a_full_disk_is_named_and_leaves_no_copy(tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = write_media(tmp_path / "a.mp3", SOUND, "mp3")
    monkeypatch.setattr(os, "fsync", no_space)

    with pytest.raises(CannotWrite, match="No space left"), opened(path):
        pass
    assert {file.suffix for file in tmp_path.glob("cache/*")} <= {".lock"}


@pytest.mark.parametrize("name", ["a.wav", "a.w64"])
def test_memory_does_not_grow_with_the_recording(tmp_path, name):
    path = write_sound(tmp_path / name, np.ones(200 * RATE, np.int16))  # 38 MB as floats
    info = probe(path)

    tracemalloc.start()
    with open_audio(path, info, tmp_path / "copy") as source:
        peaks(source, Span(0, info.duration_ms), 100)
        source.read(Span(150_000, 152_000), 24_000)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert most < 4_000_000


@given(start=st.integers(0, 1000), length=st.integers(1, 1000), bins=st.integers(1, 300))
def test_peaks_are_the_highest_sample_of_each_bin(cd_rate, start, length, bins):
    span = Span(start, start + length)
    heights = np.abs(cd_rate.read(span, 44_100))
    edges = [index * len(heights) // bins for index in range(bins + 1)]

    wanted = [heights[edges[n] : max(edges[n + 1], edges[n] + 1)].max() for n in range(bins)]
    assert peaks(cd_rate, span, bins) == pytest.approx(wanted, abs=1e-4)


def test_peaks_of_a_long_recording_show_where_it_is_loud(tmp_path):
    samples = np.repeat([0.0, 0.5, -2.0, 0.25], 300 * 1000)
    with opened(write_sound(tmp_path / "a.wav", samples, 1000, "FLOAT")) as source:
        assert peaks(source, Span(0, 1_200_000), 8) == [0, 0, 0.5, 0.5, 1, 1, 0.25, 0.25]
