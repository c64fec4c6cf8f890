"""Compressed audio and video, through FFmpeg."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream

from corpus.pipeline.audio.samples import Samples, finite, reading
from corpus.pipeline.audio.truncation import cut_short
from corpus.pipeline.errors import BadFile

# Formats that hold their own sound. Playlists, which name other files and URLs, are left out.
_FORMATS = (
    "wav,w64,flac,aiff,caf,au,wv,mp3,ogg,aac,ac3,eac3,amr,asf,mov,mpeg,mpegts,avi,matroska,"
    "flv,dv,mxf"
)
_WITHOUT_TIMESTAMPS = {"mp3", "aac", "ac3", "eac3", "amr"}  # their length is a guess until counted
_MP3_LENGTH_TAGS = (b"Xing", b"Info", b"VBRI")
_LONGEST_MP3_FRAME = 1441  # bytes
_TAIL_SECONDS = 10
_SLACK_SECONDS = 0.25  # between a stated and a counted length


@dataclass(frozen=True)
class Container:
    path: Path
    media: InputContainer
    audio: av.AudioStream
    video: Stream | None

    @property
    def codec(self) -> str:
        return self.audio.codec_context.codec.canonical_name

    @property
    def is_lossless(self) -> bool:
        codec = self.audio.codec_context.codec
        return codec.lossless and not codec.lossy

    def decode(self) -> Iterator[av.AudioFrame]:
        """The sound from the present position on.

        A packet that fails is passed over at either end, where tags and the halves of cut
        frames are common. Between good packets it is damage.
        """
        last_good: av.AudioFrame | None = None
        failed = False
        for packet in self.media.demux(self.audio):
            try:
                frames = packet.decode()
            except av.FFmpegError:
                failed = last_good is not None
                continue

            if frames and failed and packet.size:
                raise BadFile("The recording is damaged: part of its sound cannot be decoded.")
            for last_good in frames:
                yield last_good

    def origin(self, first: av.AudioFrame) -> float:
        """The timestamp, in seconds, that a player shows as 0: the first sound or picture."""
        starts = [first.time or 0.0]
        if self.video and self.video.start_time is not None and self.video.time_base:
            starts.append(float(self.video.start_time * self.video.time_base))
        return min(starts)

    def end(self) -> float:
        """The timestamp, in seconds, at which the sound and the picture are over."""
        name = self.media.format.name
        stated = (self.media.duration or 0) / av.time_base

        skipped = name not in _WITHOUT_TIMESTAMPS and self._seek(stated - _TAIL_SECONDS)
        end = self._last_timestamp() if skipped else None
        if end is None:
            with open_container(self.path) as afresh:
                end = afresh._last_timestamp() or 0.0

        if end < stated - _SLACK_SECONDS and (name == "flac" or self._has_mp3_length_tag()):
            raise cut_short(end, stated)
        return end

    def window(self, start: float, length: float) -> Samples:
        """About `length` seconds from about `start`, a row for each channel."""
        count = int(length * self.audio.rate)
        blocks = [np.zeros((0, self.audio.channels), np.float32)]
        if self._seek(start):
            for block in as_floats(self.decode(), self.audio.rate, self.audio.layout):
                blocks.append(block)
                count -= len(block)
                if count <= 0:
                    break
        return np.concatenate(blocks).T

    def _seek(self, seconds: float) -> bool:
        try:
            self.media.seek((self.media.start_time or 0) + int(max(0, seconds) * av.time_base))
        except av.FFmpegError:
            return False
        return True

    def _last_timestamp(self) -> float | None:
        streams = [self.audio, self.video] if self.video else [self.audio]
        last = {
            packet.stream_index: packet
            for packet in self.media.demux(streams)
            if packet.pts is not None
        }
        return max((_packet_end(packet) for packet in last.values()), default=None)

    def _has_mp3_length_tag(self) -> bool:
        if self.media.format.name != "mp3":
            return False

        # The tag fills a silent frame just before the first one that FFmpeg hands over.
        with open_container(self.path) as afresh:
            sound_starts = next(afresh.media.demux(afresh.audio)).pos or 0
        with reading(), self.path.open("rb") as file:
            start = file.seek(max(0, sound_starts - _LONGEST_MP3_FRAME))
            before = file.read(sound_starts - start)
        return any(tag + b"\0" in before for tag in _MP3_LENGTH_TAGS)


@contextmanager
def open_container(path: Path) -> Iterator[Container]:
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
    try:
        media = av.open(f"file:{path}", container_options=options, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise BadFile(
            "The file cannot be read as audio or video: it is damaged, unfinished or of "
            "another kind."
        ) from error

    with media:
        if not media.streams.audio:
            raise BadFile("The file has no audio track.")

        audio = media.streams.audio[0]
        if not audio.codec_context or not audio.rate or not audio.channels:
            raise BadFile("The file's audio track is empty, or in an encoding that is not known.")

        films = [s for s in media.streams.video if not s.disposition & Disposition.attached_pic]
        try:
            yield Container(path, media, audio, films[0] if films else None)
        except av.FFmpegError as error:
            raise BadFile(f"The recording is damaged: {error.strerror}.") from error


def as_floats(
    frames: Iterable[av.AudioFrame], rate: int, layout: av.AudioLayout
) -> Iterator[Samples]:
    """Blocks with a column for each channel, also where a stream changes its format midway."""
    for _, alike in itertools.groupby(frames, _format_of):
        converter = av.AudioResampler("flt", layout, rate)
        for frame in itertools.chain(alike, [None]):
            for converted in converter.resample(frame):
                block = converted.to_ndarray().astype(np.float32, copy=False)
                yield finite(block).reshape(-1, layout.nb_channels)


def _format_of(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.rate


def _packet_end(packet: av.Packet) -> float:
    return float(((packet.pts or 0) + (packet.duration or 0)) * packet.time_base)
