"""The plainest program for each small job: `python benchmarks/peers/chores.py JOB PATH...`.

Each imports only what it needs, since its start-up is timed too.
"""

import sys
from contextlib import suppress
from pathlib import Path


def _files(*folders: Path) -> list[Path]:
    return sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())


def list_files(folder: Path) -> None:
    for path in _files(folder):
        path.stat()


def hash_files(*folders: Path) -> None:
    import hashlib

    for path in _files(*folders):
        with path.open("rb") as file:
            hashlib.file_digest(file, "sha256")


def copy_files(folder: Path, out: Path) -> None:
    """Checked, and safely on the disk."""
    import hashlib
    import os

    out.mkdir()
    for number, path in enumerate(_files(folder)):
        checksum = hashlib.sha256()
        with path.open("rb") as file, (out / str(number)).open("wb") as copy:
            while block := file.read(1 << 20):
                checksum.update(block)
                copy.write(block)
            copy.flush()
            os.fsync(copy.fileno())


def open_elan(folder: Path) -> None:
    import pympi

    for path in folder.rglob("*.eaf"):
        with suppress(Exception):  # a file that pympi gives up on only saves it time
            pympi.Eaf(str(path), suppress_version_warning=True)


def save_elan(path: Path, out: Path) -> None:
    import pympi

    pympi.Eaf(str(path)).to_file(str(out))


def clips(release: Path, out: Path, suffix: str = "flac", decodes: bool = False) -> None:
    import io

    import pyarrow.parquet as pq
    import soundfile

    out.mkdir()
    with (out / "text").open("w", encoding="utf-8") as index:
        for shard in (release / "data").rglob("*.parquet"):
            for row in pq.ParquetFile(shard).read(["id", "audio", "text"]).to_pylist():
                path, flac = out / f"{row['id']}.{suffix}", row["audio"]["bytes"]
                if decodes:
                    soundfile.write(path, *soundfile.read(io.BytesIO(flac), dtype="int16"))
                else:
                    path.write_bytes(flac)
                print(row["id"], row["text"], file=index)


def decoded_clips(release: Path, out: Path) -> None:
    clips(release, out, "wav", decodes=True)


def encoded_clips(release: Path, out: Path) -> None:
    clips(release, out, "flac", decodes=True)


def filter_shards(release: Path, out: Path, source: Path) -> None:
    """Write again only the shards that hold clips of one recording."""
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    out.mkdir()
    for shard in (release / "data").rglob("*.parquet"):
        file = pq.ParquetFile(shard)
        is_kept = pc.not_equal(file.read(["source"])["source"], source.as_posix())
        if not pc.all(is_kept).as_py():
            pq.write_table(file.read().filter(is_kept), out / shard.name, compression="none")


def extract_sound(archive: Path, out: Path) -> None:
    """A copy of an archive of video, with WAV files in its place."""
    import shutil
    from concurrent.futures import ProcessPoolExecutor

    shutil.copytree(archive, out, ignore=shutil.ignore_patterns("*.mp4"))
    sheet = out / "sessions.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b".mp4", b".wav"))

    films = list(archive.rglob("*.mp4"))
    wavs = [(out / film.relative_to(archive)).with_suffix(".wav") for film in films]
    with ProcessPoolExecutor() as pool:
        list(pool.map(_extract, films, wavs))


def _extract(film: Path, wav: Path) -> None:
    import av
    import soundfile

    with av.open(str(film)) as source:
        stream = source.streams.audio[0]
        with soundfile.SoundFile(wav, "w", stream.rate, stream.channels, "FLOAT") as sound:
            for frame in source.decode(stream):
                sound.write(frame.to_ndarray().T)


def segment_once(sound: Path, model: Path) -> None:
    """pyannote's model over windows that do not overlap. That is too little to link speakers."""
    import os

    os.environ["ORT_DISABLE_TELEMETRY"] = "1"

    import onnxruntime
    import soundfile

    session = onnxruntime.InferenceSession(str(model), providers=["CPUExecutionProvider"])
    for window in soundfile.blocks(sound, 160_000, dtype="float32", fill_value=0):
        session.run(None, {session.get_inputs()[0].name: window[None, None]})


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
