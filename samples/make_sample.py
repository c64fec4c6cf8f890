"""Write tiercel/sample/ afresh: `python -m samples.make_sample`. Needs espeak-ng and ffmpeg."""

import shutil
import sys
import tempfile
from pathlib import Path

from samples.annotation_files import eaf, textgrid
from samples.metadata_files import metadata_files
from samples.plan import LANGUAGES, RECORDINGS, Recording
from samples.speech import RATE, encode, perform

SAMPLE = Path(__file__).parents[1] / "tiercel" / "sample"


def main() -> None:
    if missing := [name for name in ("espeak-ng", "ffmpeg") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} to make the sample.")

    # Made aside, so that a failed run leaves the old sample whole.
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "sample"
        for recording in RECORDINGS:
            write_recording(recording, folder)
        for path, text in metadata_files(RECORDINGS).items():
            (folder / path).write_bytes(text.encode())

        shutil.rmtree(SAMPLE, ignore_errors=True)
        shutil.copytree(folder, SAMPLE)

    sizes = [file.stat().st_size for file in SAMPLE.rglob("*") if file.is_file()]
    print(f"Wrote {len(sizes)} files, {sum(sizes) / 1e6:.1f} MB, to {SAMPLE}")


def write_recording(recording: Recording, folder: Path) -> None:
    language = recording.path.partition("/")[0]
    seed = recording.repeats or recording.path
    sound, lines = perform(LANGUAGES[language].voice, recording.script, seed)

    audio = folder / recording.path
    if not recording.is_lost:
        for suffix in (audio.suffix, *recording.also_as):
            encode(sound, audio.with_suffix(suffix))
    if recording.is_cut_short:
        cut_short(audio)

    for notes in recording.notes:
        path = folder / language / notes.path if notes.path else audio.with_suffix(".eaf")
        path.parent.mkdir(exist_ok=True)

        tiers = list(notes.layout(notes.edit(lines)))
        if path.suffix == ".eaf":
            path.write_bytes(eaf(tiers, notes.link or audio.name, notes.origin_ms))
        else:
            path.write_bytes(textgrid(tiers, len(sound) * 1000 // RATE))
        if notes.is_cut_short:
            cut_short(path)


def cut_short(path: Path) -> None:
    """As an interrupted copy does."""
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 3])


if __name__ == "__main__":
    main()
