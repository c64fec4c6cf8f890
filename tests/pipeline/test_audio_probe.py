import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus.pipeline.audio.formats import SUFFIXES, AudioInfo
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.errors import BadFile
from corpus.pipeline.spans import Span
from tests.builders.sound import (
    RATE,
    chunk,
    noise,
    opened,
    tone,
    wav_bytes,
    write_media,
    write_silent_film,
    write_sound,
)

SOUND = noise(3)
ID3_TAG = b"ID3\x03\0\0\0\0\x01\0" + bytes(128)

WRITERS = {
    "a.wav": lambda path: write_sound(path, SOUND),
    "a.rf64": lambda path: write_sound(path, SOUND),
    "a.w64": lambda path: write_sound(path, SOUND),
    "a.flac": lambda path: write_sound(path, SOUND),
    "a.aiff": lambda path: write_sound(path, SOUND),
    "a.caf": lambda path: write_sound(path, SOUND),
    "a.au": lambda path: write_sound(path, SOUND),
    "a.ogg": lambda path: write_sound(path, SOUND, subtype="VORBIS"),
    "a.opus": lambda path: write_media(path, SOUND, "libopus"),
    "a.mp3": lambda path: write_media(path, SOUND, "mp3"),
    "a.m4a": lambda path: write_media(path, SOUND, "aac"),
    "a.wma": lambda path: write_media(path, SOUND, "wmav2"),
    "a.mp4": lambda path: write_media(path, SOUND, "aac", film="mpeg4", movflags="faststart"),
    "a.mkv": lambda path: write_media(path, SOUND, "flac", film="mpeg4"),
    "a.avi": lambda path: write_media(path, SOUND, "pcm_s16le", film="mpeg4"),
}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return {name: write(folder / name).read_bytes() for name, write in WRITERS.items()}


@pytest.fixture
def saved(tmp_path):
    def save(contents, name="a.wav"):
        (tmp_path / name).write_bytes(contents)
        return tmp_path / name

    return save


def test_describes_a_field_recording(tmp_path):
    path = write_sound(tmp_path / "a.wav", np.stack([SOUND, SOUND], 1), subtype="PCM_24")
    assert probe(path) == AudioInfo(3000, 48_000, 2, "pcm_s24le", True, False, None)


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_its_duration_and_kind(whole, saved, name):
    path = saved(whole[name], name)
    info = probe(path)

    assert path.suffix in SUFFIXES
    assert info.duration_ms == pytest.approx(3000, abs=50 if name == "a.wma" else 1)
    assert info.is_video == (path.suffix in (".mp4", ".mkv", ".avi"))
    assert info.is_lossless == (info.codec not in ("vorbis", "opus", "mp3", "aac", "wmav2"))


@pytest.mark.parametrize("name", WRITERS)
def test_a_truncated_file_is_refused_without_a_word_on_the_terminal(whole, saved, name, capfd):
    with pytest.raises(BadFile, match="cut short"):
        probe(saved(whole[name][: len(whole[name]) * 2 // 3], name))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.ogg"])
def test_the_contents_decide_whatever_the_name(whole, saved, name):
    assert probe(saved(whole[name], "Ngá 録音 50%d #1.wma")).duration_ms == 3000


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3"])
def test_an_id3_tag_in_front_is_passed_over(whole, saved, name):
    assert probe(saved(ID3_TAG + whole[name], name)).duration_ms == 3000


@pytest.fixture
def variable_mp3(tmp_path):
    # Silence takes the lowest bit rate, from which a guess at the length comes out far too long.
    samples = np.concatenate([np.zeros(2 * RATE), np.random.default_rng(0).normal(0, 0.2, RATE)])
    options = {"subtype": "MPEG_LAYER_III", "bitrate_mode": "VARIABLE", "compression_level": 0}
    return write_sound(tmp_path / "variable.mp3", samples, **options).read_bytes()


def test_a_variable_mp3_without_its_header_is_counted(variable_mp3, saved):
    second_frame = variable_mp3.index(variable_mp3[:2], 300)
    assert b"Xing" in variable_mp3[:second_frame]
    assert probe(saved(variable_mp3[second_frame:], "a.mp3")).duration_ms == 3024  # 126 frames


def test_joined_mp3_files_last_as_long_as_both(variable_mp3, saved):
    with opened(saved(variable_mp3 + ID3_TAG + variable_mp3, "a.mp3")) as source:
        assert source.info.duration_ms == pytest.approx(6000, abs=100)
        assert source.read(Span(5500, 5600), RATE).std() > 0.1


@pytest.mark.parametrize("suffix", ["mpg", "mts"])
def test_joined_camera_files_last_as_long_as_both(tmp_path, saved, suffix):
    part = write_media(tmp_path / f"part.{suffix}", SOUND, "mp2", film="mpeg2video").read_bytes()
    assert probe(saved(part * 2, f"a.{suffix}")).duration_ms == pytest.approx(6000, abs=50)


@pytest.mark.parametrize(
    "oddity",
    [
        {"before": chunk(b"bext", bytes(603)) + chunk(b"JUNK", bytes(4096))},
        {"before": chunk(b"iXML", b"<a/>\n")[:-1]},
        {"after": chunk(b"LIST", b"INFO" + bytes(4000)) + chunk(b"id3 ", ID3_TAG)},
        {"data_size": 0},
        {"data_size": 0xFFFFFFFF},
        {"data_size": 0x7FFFF000},
    ],
    ids=["broadcast", "unpadded chunk", "tags after", "size 0", "size unknown", "size from SoX"],
)
def test_a_recorders_wav_reads_like_a_plain_one(saved, oddity):
    with opened(saved(wav_bytes(SOUND, **oddity))) as source:
        assert source.info.duration_ms == 3000
        assert np.abs(source.read(Span(0, 3000), RATE) - SOUND).max() < 2**-15


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "file is empty"),
        (wav_bytes(SOUND[:0]), "no sound"),
        (wav_bytes(SOUND[:0], after=chunk(b"LIST", bytes(4000))), "no sound"),
        (wav_bytes(SOUND)[:30], "header is incomplete"),
        (wav_bytes(SOUND, rate=0), "sample rate of 0 Hz"),
        (b"<html>Not found</html>" * 100, "cannot be read as audio"),
    ],
    ids=["empty", "header only", "tags only", "half a header", "no rate", "web page"],
)
def test_an_unusable_file_is_refused_with_its_cause(saved, contents, cause):
    with pytest.raises(BadFile, match=cause):
        probe(saved(contents))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadFile, match="cannot be read"):
        probe(tmp_path / "gone.wav")


def test_a_film_without_sound_is_refused(tmp_path):
    with pytest.raises(BadFile, match="no audio track"):
        probe(write_silent_film(tmp_path / "a.mp4"))


@pytest.mark.parametrize("name", ["list.mp3", "list.m3u8"])
@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nother.mp3\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
def test_a_playlist_does_not_lead_to_another_file(whole, saved, playlist, name):
    saved(whole["a.mp3"], "other.mp3")
    with pytest.raises(BadFile, match="cannot be read as audio"):
        probe(saved(playlist.encode(), name))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows would write all 4 GiB")
def test_a_wav_past_four_gigabytes_is_read_beyond_its_wrapped_size(saved):
    path = saved(wav_bytes(SOUND))
    with path.open("r+b") as file:
        file.truncate(path.stat().st_size + 2**32)

    assert probe(path).duration_ms == 3000 + round(2**31 / 48)


@pytest.mark.parametrize("suffix", ["wav", "m4a"])
@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (SOUND, 0.7 * SOUND, None),
        (SOUND, noise(3, seed=1), None),
        (0 * SOUND, 0 * SOUND, None),
        (SOUND, -0.9 * SOUND, 0),
        (0 * SOUND, SOUND, 1),
        (SOUND, noise(3, seed=1) / 1000, 0),
    ],
    ids=["alike", "unrelated", "silent", "cancelling", "left dead", "right only hisses"],
)
def test_one_channel_is_used_where_mixing_would_harm(tmp_path, suffix, left, right, expected):
    path, frames = tmp_path / f"a.{suffix}", np.stack([left, right], 1)
    write_sound(path, frames) if suffix == "wav" else write_media(path, frames, "alac")
    assert probe(path).mix_channel == expected


def test_a_speaker_who_says_little_keeps_their_channel(tmp_path):
    frames = np.stack([noise(60, rate=8000), np.zeros(60 * 8000)], 1)
    frames[32 * 8000 : 33 * 8000, 1] = tone(1, rate=8000)
    assert probe(write_sound(tmp_path / "a.wav", frames, 8000)).mix_channel is None


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    name=st.sampled_from(list(WRITERS)),
    changes=st.lists(st.tuples(st.integers(0, 120), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_a_garbled_header_is_read_or_refused_quietly(whole, saved, capfd, name, changes):
    contents = bytearray(whole[name])
    for position, value in changes:
        contents[position] = value

    try:
        assert probe(saved(contents, name)).duration_ms > 0
    except BadFile as refusal:
        assert str(refusal).endswith(".")
    assert capfd.readouterr() == ("", "")
