"""An archive of WAV files again, as MP3, as Opus or as video."""

from pathlib import Path
from typing import Any

import av
import numpy as np

from benchmarks.inputs.keeping import kept
from benchmarks.inputs.recordings import RATE, write_sheet

CODECS = {"mp3": "libmp3lame", "opus": "libopus", "mp4": "aac"}  # by suffix

_BITS_A_SECOND = 128_000
_PICTURES_A_SECOND = 25
_WIDTH, _HEIGHT = 160, 128


def compressed(original: Path, suffix: str) -> Path:
    def fill(folder: Path) -> None:
        files = []
        for wav in sorted(original.rglob("*.wav")):
            path = (folder / wav.relative_to(original)).with_suffix(f".{suffix}")
            path.parent.mkdir(exist_ok=True)
            _encode(wav, path, CODECS[suffix], has_pictures=suffix == "mp4")

            document = wav.with_suffix(".eaf").read_bytes()
            path.with_suffix(".eaf").write_bytes(
                document.replace(wav.name.encode(), path.name.encode())
            )
            files.append(path.relative_to(folder).as_posix())
        write_sheet(folder, files)

    return kept(original.with_name(f"{original.name}-{suffix}"), fill)


def _encode(wav: Path, path: Path, codec: str, has_pictures: bool) -> None:
    with av.open(str(wav)) as source, av.open(str(path), "w") as target:
        sound: Any = target.add_stream(codec, RATE, layout="stereo")
        sound.bit_rate = _BITS_A_SECOND
        film: Any = None
        if has_pictures:
            film = target.add_stream("mpeg4", _PICTURES_A_SECOND, width=_WIDTH, height=_HEIGHT)

        shown = 0
        for frame in source.decode(audio=0):
            while film and shown < (frame.time or 0) * _PICTURES_A_SECOND:
                target.mux(film.encode(_picture(shown)))
                shown += 1
            target.mux(sound.encode(frame))

        for stream in filter(None, (sound, film)):
            target.mux(stream.encode(None))


def _picture(number: int) -> av.VideoFrame:
    """A gradient that slides by."""
    row = (np.arange(_WIDTH) + number).astype(np.uint8)
    frame = av.VideoFrame.from_ndarray(np.tile(row, (_HEIGHT * 3 // 2, 1)), "yuv420p")
    frame.pts = number
    return frame
