"""Small valid files for each reader, for a fuzzer to start from."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

# The tests' builders have no annotations, so they are kept out of mypy's sight.
metadata = import_module("tests.builders.metadata")
sound = import_module("tests.builders.sound")

SAMPLE = Path(__file__).parents[2] / "tiercel" / "sample"

_CODECS = {
    "m4a": "aac",
    "mka": "flac",
    "ogg": "libopus",
    "avi": "pcm_s16le",
    "caf": "pcm_s16le",
    "w64": "pcm_s16le",
    "aiff": "pcm_s16be",
    "wma": "wmav2",
}
_REMOVAL_LIST = b"# Clips\nid\n" + b"0f" * 16 + b"\nS1-abc_000000500_000002100_0a1b2c.flac\n"


def seeds(suffix: str, scratch: Path) -> Iterator[bytes]:
    if suffix == ".wav":
        yield sound.wav_bytes(sound.tone(0.002), before=sound.chunk(b"bext", b"odd"))
        yield sound.wav_bytes(sound.tone(0.002), data_size=0xFFFFFFFF)
        for kind in ("RF64", "WAVEX"):
            yield sound.write_sound(scratch / "a.wav", sound.tone(0.002), format=kind).read_bytes()
    elif suffix == ".mp4":
        for ending, codec in _CODECS.items():
            yield sound.write_media(scratch / f"a.{ending}", sound.tone(0.05), codec).read_bytes()
    elif suffix == ".txt":
        yield _REMOVAL_LIST
    elif suffix == ".cmdi":
        yield metadata.cmdi(
            "<Session><Name>s1</Name><Access>open</Access></Session>", ["a.wav"]
        ).encode()
    elif suffix == ".opex":
        record = (SAMPLE / "georgian" / "ka01.imdi").read_text("utf-8").partition("?>")[2]
        yield metadata.opex(record).encode()
    else:
        found = sorted(SAMPLE.rglob(f"*{suffix}"), key=lambda path: path.stat().st_size)
        yield from (path.read_bytes() for path in found if path.stat().st_size < 16_000)
