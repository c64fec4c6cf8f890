"""Open a recording where it lies, if its format can be sought to the sample."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path

import soundfile

from corpus.pipeline.audio.samples import Samples, Track, average, chosen, reading
from corpus.pipeline.audio.wav import wav_track
from corpus.pipeline.errors import BadFile

_AIFF_CODECS = {"PCM_16": "pcm_s16be", "PCM_24": "pcm_s24be", "PCM_32": "pcm_s32be"}
_UNKNOWN_FRAMES = 2**63 - 1  # libsndfile's count for a FLAC that was written to a pipe


class SoundFileTrack:
    """FLAC or AIFF, through libsndfile."""

    def __init__(self, sound: soundfile.SoundFile, codec: str) -> None:
        self._sound = sound
        self.rate: int = sound.samplerate
        self.channels: int = sound.channels
        self.frames: int = sound.frames
        self.codec = codec

    def read(self, start: int, count: int, channel: int | None) -> Samples:
        try:
            self._sound.seek(start)
            frames = self._sound.read(count, "float32", always_2d=True)
        except soundfile.SoundFileError as error:
            raise self._damaged(start) from error

        if len(frames) < count:
            raise self._damaged(start + len(frames))
        return average(chosen(frames, channel))

    def _damaged(self, frame: int) -> BadFile:
        return BadFile(
            f"The recording is cut short or damaged: the sound near {frame // self.rate} s "
            "cannot be decoded. Copy it again from the original."
        )


@contextmanager
def open_file(path: Path) -> Iterator[BufferedReader]:
    with reading():
        file = path.open("rb")
    with file:
        yield file


@contextmanager
def open_track(path: Path) -> Iterator[Track | None]:
    """None for a recording that has to be decoded from its start. The name's ending is ignored."""
    with ExitStack() as stack:
        file = stack.enter_context(open_file(path))
        with reading():
            magic = file.read(4)
            track: Track | None = wav_track(file)

        # libsndfile is shown no other format, since its MP3 decoder writes to the terminal.
        if magic in (b"fLaC", b"FORM"):
            track = _sound_file_track(path, stack)
        yield track


def _sound_file_track(path: Path, stack: ExitStack) -> SoundFileTrack | None:
    try:
        sound = stack.enter_context(soundfile.SoundFile(path))
    except (soundfile.SoundFileError, UnicodeError):
        return None

    codec = "flac" if sound.format == "FLAC" else _AIFF_CODECS.get(sound.subtype)
    if codec is None or not 0 < sound.frames < _UNKNOWN_FRAMES:
        return None
    return SoundFileTrack(sound, codec)
