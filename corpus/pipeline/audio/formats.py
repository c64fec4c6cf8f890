"""Which files are recordings, and what is known of one without listening to it."""

from dataclasses import dataclass

_AUDIO = (
    "wav wave bwf rf64 w64 flac aif aiff aifc caf au wv "
    "mp3 mp2 ogg oga opus spx m4a m4b aac ac3 wma amr 3ga mka weba"
)
_VIDEO = "mp4 m4v mov 3gp mpg mpeg vob mts m2ts m2t avi mkv webm ogv wmv asf flv dv mxf"

VIDEO_SUFFIXES = tuple(f".{ending}" for ending in _VIDEO.split())
SUFFIXES = frozenset(f".{ending}" for ending in f"{_AUDIO} {_VIDEO}".split())


@dataclass(frozen=True)
class AudioInfo:
    duration_ms: int
    sample_rate: int
    channels: int
    codec: str  # as FFmpeg names it: pcm_s24le, flac, mp3, aac
    is_lossless: bool
    is_video: bool
    mix_channel: int | None  # from 0: the channel to use alone, where averaging harms the speech
