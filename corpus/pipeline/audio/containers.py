"""Compressed audio and video, through FFmpeg."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream

from corpus.pipeline.audio.samples import Samples, finite
from corpus.pipeline.errors import BadFile

# Formats that hold their own sound. Playlists, which name other files and URLs, are left out.
_FORMATS = (
    "wav,w64,flac,aiff,caf,au,wv,mp3,ogg,aac,ac3,eac3,amr,asf,mov,mpeg,mpegts,avi,matroska,"
    "flv,dv,mxf"
)
JOINABLE = {"mpeg", "mpegts", "ogg"}  # files laid end to end still play, but their clocks jump
_JUMP_SECONDS = (-0.5, 10)  # a step in the timestamps beyond these is a join, not a pause
_TAGS = (b"ID3", b"TAG", b"APETAGEX")  # also met midway, where MP3 files were joined
_MOST_LOST_SECONDS = 1
_BLOCK_FRAMES = 1 << 14

Packet: TypeAlias = "av.Packet[av.AudioStream]"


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
        started = damaged = False
        lost_seconds = 0.0

        for packet in self.packets():
            try:
                frames = packet.decode()
            except av.FFmpegError:
                damaged |= started and not bytes(packet).startswith(_TAGS)
                lost_seconds += float((packet.duration or 0) * packet.time_base)
                frames = []

            if (damaged and frames and packet.size) or lost_seconds > _MOST_LOST_SECONDS:
                raise BadFile("The recording is damaged: part of its sound cannot be decoded.")
            started |= bool(frames)
            yield from frames

    def origin(self, first: av.AudioFrame) -> float:
        """The timestamp, in seconds, that a player shows as 0: the first sound or picture."""
        starts = [first.time or 0.0]
        if self.video and self.video.start_time is not None and self.video.time_base:
            starts.append(float(self.video.start_time * self.video.time_base))
        return min(starts)

    def window(self, start: float, length: float) -> Samples:
        """About `length` seconds from about `start`, a row for each channel."""
        count = int(length * self.audio.rate)
        blocks = [np.zeros((0, self.audio.channels), np.float32)]

        # A failure here proves no damage, since a seek may land inside a packet.
        with suppress(av.FFmpegError, BadFile):
            self.seek(start)
            for block in as_floats(self.decode(), self.audio.rate, self.audio.layout):
                blocks.append(block)
                count -= len(block)
                if count <= 0:
                    break
        return np.concatenate(blocks).T

    def packets(self) -> Iterator[Packet]:
        """The sound's packets, with timestamps that run on across a join."""
        joinable = self.media.format.name in JOINABLE
        tick = float(self.audio.time_base or 0)
        shift, due = 0, None

        for packet in self.media.demux(self.audio):
            if joinable and packet.pts is not None:
                step = 0 if due is None else packet.pts + shift - due
                if not _JUMP_SECONDS[0] < step * tick < _JUMP_SECONDS[1]:
                    shift -= step
                packet.pts += shift
                due = packet.pts + (packet.duration or 0)
            yield packet

    def seek(self, seconds: float) -> None:
        self.media.seek((self.media.start_time or 0) + int(max(0, seconds) * av.time_base))


@contextmanager
def open_container(path: Path) -> Iterator[Container]:
    # A QuickTime track may name another file as the place of its samples: a data reference.
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file", "enable_drefs": "0"}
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
        converter = av.AudioResampler("flt", layout, rate, frame_size=_BLOCK_FRAMES)
        for frame in itertools.chain(_joined(alike), [None]):
            for converted in converter.resample(frame):
                block = converted.to_ndarray().astype(np.float32, copy=False)
                yield finite(block).reshape(-1, layout.nb_channels)


def _joined(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Converting a codec's small frames one by one costs as much as decoding them."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None  # or the queue would refuse timestamps that wander
        queue.write(frame)
        if queue.samples >= _BLOCK_FRAMES and (joined := queue.read()):
            yield joined

    if queue.samples and (rest := queue.read()):
        yield rest


def _format_of(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.rate
