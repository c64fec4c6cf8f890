"""A stored release of small clips, each with a sound of its own."""

import io
import itertools
import shutil
import zlib
from contextlib import contextmanager
from dataclasses import MISSING, fields
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
import soundfile

from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.release.clips import Clip, Context
from corpus.pipeline.release.manifest import Manifest, ShardEntry, TableEntry, Terms
from corpus.pipeline.release.parquet import read_rows, write_rows, write_shard
from corpus.pipeline.release.paths import shard_path, table_path
from corpus.pipeline.settings import Settings
from corpus.pipeline.spans import Span

RATE = 2000
RECORDING = "a" * 16


def made(kind, **values):
    """With an empty value in each other field that needs one."""
    empty = {
        one.name: one.type()
        for one in fields(kind)
        if one.name not in values and one.default is MISSING
    }
    return kind(**empty, **values)


def clip(start, end, text="ngá", speaker="Speaker 1", recording=RECORDING, **context):
    """Times are in seconds. Its sound is noise that is never silent, and is like no other."""
    span = Span(round(start * 1000), round(end * 1000))
    random = np.random.default_rng(zlib.crc32(repr((recording, span, speaker)).encode()))
    flac = io.BytesIO()
    samples = random.integers(1, 9000, span.length * RATE // 1000, np.int16)
    soundfile.write(flac, samples, RATE, format="FLAC")

    usual = {"subset": "labelled", "language": "mdw", "split": "train", "collection": "river"}
    return made(
        Clip,
        context=made(Context, **usual | context, recording=recording, licence="CC BY 4.0"),
        span=span,
        flac=flac.getvalue(),
        digest=digest(text),
        text=text,
        speaker=speaker,
    )


def samples_of(one):
    return soundfile.read(io.BytesIO(one.flac), dtype="int16")[0]


def store(folder, *shards):
    """A manifest, and where each file is. Like those of 0.1.0, shards lack `text_normalised`."""
    folder.mkdir(exist_ok=True)
    stored, entries = {}, []
    for clips in shards:
        draft = folder / "draft"
        write_shard(folder / "whole", clips, Settings())
        schema = pq.read_schema(folder / "whole")
        if "text_normalised" in schema.names:
            schema = schema.remove(schema.names.index("text_normalised"))
        write_rows(draft, read_rows(folder / "whole"), schema)

        sha256, size, context = checksum(draft), draft.stat().st_size, clips[0].context
        stored[sha256] = (
            folder / sha256 if (folder / sha256).exists() else draft.replace(folder / sha256)
        )
        place = (context.subset, context.language, context.split)
        length = sum(one.span.length for one in clips)
        entries.append(
            ShardEntry(shard_path(*place, sha256), sha256, size, *place, len(clips), length)
        )

    clips = [one for own in shards for one in own]
    table = folder / f"{digest([one.id for one in clips])}.csv"
    if not table.exists():
        table.write_bytes("".join(["id,snr\n", *(f"{one.id},20.5\n" for one in clips)]).encode())
    stored[checksum(table)] = table

    names = sorted({one.context.collection for one in clips})
    manifest = Manifest(
        settings={},
        languages=(),
        collections=tuple(Terms(name, "CC BY 4.0", "open", "", (), ()) for name in names),
        shards=tuple(entries),
        tables=(TableEntry(table_path("mdw", checksum(table)), checksum(table)),),
    )
    return manifest, stored


def table(file):
    """A file of a Kaldi data directory."""
    return dict(line.split(" ", 1) for line in file.read_text(encoding="utf-8").splitlines())


class Killed(BaseException):
    """Like a kill, it gets past the code that tidies up after an error."""


@contextmanager
def kill_at(step):
    """Stop just before the file system is changed for the time with this number."""
    steps = itertools.count()

    def counting(change):
        def counted(*arguments, **options):
            if next(steps) == step:
                raise Killed
            return change(*arguments, **options)

        return counted

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "unlink", "write_bytes", "write_text"):
            patch.setattr(Path, name, counting(getattr(Path, name)))
        patch.setattr(shutil, "rmtree", counting(shutil.rmtree))
        yield
