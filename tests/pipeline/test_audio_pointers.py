"""A file that points elsewhere makes the decoder open neither another file nor a URL."""

import socket
import struct

import av
import pytest

from corpus.pipeline.audio.probe import probe
from corpus.pipeline.errors import BadFile
from tests.builders.sound import tone, write_media

POINTERS = {
    "m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n",
    "ffconcat": "ffconcat version 1.0\nfile '{target}'\n",
    "mpd": (
        '<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static" '
        'profiles="urn:mpeg:dash:profile:isoff-on-demand:2011" mediaPresentationDuration="PT1S">'
        '<Period><AdaptationSet mimeType="audio/mp4"><Representation id="0" bandwidth="1">'
        "<BaseURL>{target}</BaseURL></Representation></AdaptationSet></Period></MPD>"
    ),
    "sdp": "v=0\ns=a\nc=IN IP4 127.0.0.1\nt=0 0\nm=audio {port} RTP/AVP 0\n",
}


@pytest.fixture
def port():
    """Of a server that nothing may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def samples_by_plain_ffmpeg(path, **options):
    with av.open(str(path), options=options) as media:
        return sum(frame.samples for frame in media.decode(audio=0))


@pytest.mark.parametrize("kind", POINTERS)
def test_a_playlist_under_any_name_leads_nowhere(tmp_path, port, kind):
    write_media(tmp_path / "other.aac", tone(1), "aac")
    for target in ("other.aac", tmp_path / "other.aac", f"http://127.0.0.1:{port}/other.aac"):
        for suffix in (kind, "mp3", "wav", "mp4"):
            path = tmp_path / f"a.{suffix}"
            path.write_text(POINTERS[kind].format(target=target, port=port))
            with pytest.raises(BadFile, match="cannot be read as audio"):
                probe(path)


@pytest.mark.parametrize("kind", ["m3u8", "ffconcat"])
def test_ffmpeg_left_to_itself_would_follow_those(tmp_path, kind):
    write_media(tmp_path / "other.aac", tone(1), "aac")
    (tmp_path / f"a.{kind}").write_text(POINTERS[kind].format(target="other.aac"))

    assert samples_by_plain_ffmpeg(tmp_path / f"a.{kind}") > 0


def test_a_quicktime_data_reference_is_not_followed(tmp_path):
    movie = write_media(tmp_path / "other.mov", tone(1), "pcm_s16le").read_bytes()
    (tmp_path / "a.mov").write_bytes(_referring(movie, b"/x/other.mov"))

    assert samples_by_plain_ffmpeg(tmp_path / "a.mov", enable_drefs="1") > 0
    with pytest.raises(BadFile):
        probe(tmp_path / "a.mov")


def _referring(movie, target):
    """With an alias record, for a file in the same folder, in place of its reference to itself."""
    record = bytes(10) + bytes(28) + bytes(12) + bytes(64) + bytes(16) + struct.pack(">HH", 1, 1)
    record += bytes(16) + struct.pack(">HH", 2, len(target)) + target + struct.pack(">hH", -1, 0)
    alias = struct.pack(">I4sI", 12 + len(record), b"alis", 0) + record

    data = bytearray(movie)
    entry = data.rindex(b"dref") + 12
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        at = data.rindex(box, 0, entry) - 4
        struct.pack_into(">I", data, at, int.from_bytes(data[at : at + 4]) + len(alias) - 12)
    data[entry : entry + 12] = alias
    return bytes(data)
