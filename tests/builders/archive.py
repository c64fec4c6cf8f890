"""Small archives of recordings with their ELAN files, and reading back a release."""

import csv
import json
import zlib

import numpy as np
import pyarrow.parquet as pq

from tests.builders.eaf import EafTier, write_eaf
from tests.builders.sound import speech, write_sound

RATE = 16_000
RIGHTS = {"language": "mdw", "access": "open", "licence": "CC0"}
LINES = [
    (500, 2100, "ngá lédi bána bakóló"),
    (2600, 4400, "wa áyéε ó mbóa ya tsúsu"),
    (5000, 6700, "bísí léwa sωndω ásí"),
]
# Times that nobody aligned, which sends a tier to review.
EVEN_LINES = [
    (n * 1000, n * 1000 + 1000, f"ká{'b' * (n % 3)}a lé {'dimosutankεy'[n:]}") for n in range(8)
]


class ArchiveFolder:
    def __init__(self, path):
        self.path = path
        path.mkdir()

    def __truediv__(self, name):
        return self.path / name

    def sound(self, name, seconds=8, silent=None):
        """Speech throughout but for the `silent` milliseconds, and like no other file's."""
        samples = np.resize(speech(8, rate=RATE), seconds * RATE)
        samples += np.random.default_rng(zlib.crc32(name.encode())).normal(0, 1e-4, len(samples))
        if silent:
            samples[silent[0] * RATE // 1000 : silent[1] * RATE // 1000] = 0
        return write_sound(self / name, samples, RATE)

    def transcript(self, name, tiers=None, media=None, origin=0):
        path = self / name
        link = {"MEDIA_URL": media or path.with_suffix(".wav").name, "TIME_ORIGIN": str(origin)}
        named = (tiers or {"tx@S1": LINES}).items()
        return write_eaf(path, [EafTier(name, rows) for name, rows in named], [link])

    def session(self, stem, tiers=None, **sound):
        self.sound(f"{stem}.wav", **sound)
        self.transcript(f"{stem}.eaf", tiers)

    def sheet(self, *rows):
        write_sheet(self / "sessions.csv", rows)

    def snapshot(self):
        return snapshot(self.path)


def write_sheet(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list({name: None for row in rows for name in row}))
        writer.writeheader()
        writer.writerows(rows)


def snapshot(folder):
    """Each file's bytes, by its path in the folder."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def released(out):
    """The rows of the shards that the manifest lists, in order of source and time."""
    shards = json.loads((out / "manifest.json").read_bytes())["shards"]
    rows = [row for shard in shards for row in pq.read_table(out / shard["path"]).to_pylist()]
    return sorted(rows, key=lambda row: (row["source"], row["start"], row["text"]))


def column(out, name):
    return [row[name] for row in released(out)]
