"""How long a compressed recording really is, from its packets and without decoding them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import av

from corpus.pipeline.audio.containers import JOINABLE, Container, Packet, open_container
from corpus.pipeline.audio.samples import reading
from corpus.pipeline.audio.truncation import cut_short

_COUNTED = {"mp3", "aac", "ac3", "eac3", "amr", "wav", *JOINABLE}  # FFmpeg's figure is a guess
_STATING_DURATION = {"flac", "au", "wv", "flv", "mxf"}
_TAIL_SECONDS = 10
_SLACK_SECONDS = 0.25  # between a stated and a counted length

_LONGEST_MP3_FRAME = 1441  # bytes
# The last of a Xing tag's flags says whether it gives a count.
_MP3_FRAME_COUNT = re.compile(
    rb"(?:(?:Xing|Info)\0{3}[\x01\x03\x05\x07\x09\x0b\x0d\x0f]|VBRI\0.{9})(.{4})", re.DOTALL
)


def duration_of(container: Container, first: av.AudioFrame) -> float:
    """In seconds, given the first frame of sound. Refuses a recording that ends early."""
    seconds = _end(container) - container.origin(first)

    # WMA's decoder runs a frame behind, and hands that frame over after the last packet.
    if container.codec in ("wmav1", "wmav2"):
        seconds += first.samples / first.rate
    return seconds


def _end(container: Container) -> float:
    """The timestamp, in seconds, at which the recording is over."""
    name = container.media.format.name
    duration = (container.media.duration or 0) / av.time_base

    if name in _COUNTED:
        with open_container(container.path) as afresh:
            end = _last_timestamp(afresh.packets())
    else:
        end = _end_from_tail(container, duration)

    stated = duration if name in _STATING_DURATION else 0
    if name == "mp3":
        stated = _stated_by_mp3(container)
    if end < stated - _SLACK_SECONDS:
        raise cut_short(end, stated)

    # The last packet is padded, and a header that states the length knows by how much.
    unpadded = duration + (container.media.start_time or 0) / av.time_base
    return unpadded if stated and 0 < end - unpadded < _SLACK_SECONDS else end


def _end_from_tail(container: Container, duration: float) -> float:
    with suppress(av.FFmpegError):
        container.seek(duration - _TAIL_SECONDS)
        if end := _last_timestamp(_sound_and_picture(container)):
            return end

    with open_container(container.path) as afresh:
        return _last_timestamp(_sound_and_picture(afresh))


def _sound_and_picture(container: Container) -> Iterable[Any]:
    return container.media.demux([s for s in (container.audio, container.video) if s is not None])


def _last_timestamp(packets: Iterable[Packet]) -> float:
    last = {packet.stream_index: packet for packet in packets if packet.pts is not None}
    ends = [((p.pts or 0) + (p.duration or 0)) * p.time_base for p in last.values()]
    return float(max(ends, default=0))


def _stated_by_mp3(container: Container) -> float:
    """Seconds, by the tag in the silent frame before the sound, or 0 without one."""
    with open_container(container.path) as afresh:
        first = next(afresh.packets())
        position, frame_seconds = first.pos or 0, float((first.duration or 0) * first.time_base)

    with reading(), container.path.open("rb") as file:
        start = file.seek(max(0, position - _LONGEST_MP3_FRAME))
        count = _MP3_FRAME_COUNT.search(file.read(position - start))
    return int.from_bytes(count[1], "big") * frame_seconds if count else 0
