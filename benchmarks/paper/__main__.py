"""Fill an empty home, or the database at DATABASE_URL: `python -m benchmarks.paper --scale 0.1`."""

import shutil
import time
from pathlib import Path

import click
import numpy as np
import pyarrow.parquet as pq

from benchmarks.paper.words import Tongue
from corpus import home
from tiercel.startup import open_home

_BYTES_AT_FULL_SCALE = 12 * 10**9


@click.command()
@click.option("--scale", default=1.0, help="1 is 23.2 million segments.")
@click.option("--seed", default=0)
def main(scale: float, seed: int) -> None:
    """It also writes the same rows to manifest.parquet in the home."""
    open_home()

    from django.db import connection

    from corpus.models import Archive, Segment

    if Archive.objects.exists():
        raise click.ClickException("The database is not empty.")
    if shutil.disk_usage(home.folder()).free < _BYTES_AT_FULL_SCALE * scale:
        raise click.ClickException(f"It needs {_BYTES_AT_FULL_SCALE * scale / 1e9:.1f} GB free.")

    started = time.monotonic()
    generate(scale, seed, home.folder() / "manifest.parquet")
    with connection.cursor() as cursor:
        cursor.execute(
            "VACUUM ANALYZE" if connection.vendor == "postgresql" else "PRAGMA wal_checkpoint"
        )
    click.echo(f"{Segment.objects.count():,} segments in {time.monotonic() - started:.0f} s")


def generate(scale: float, seed: int, manifest: Path) -> None:
    from benchmarks.paper import catalogue, loading, segments
    from corpus.models import Archive, Release, Segment, Tally
    from corpus.stages.gather import gather_at_once

    random = np.random.default_rng(seed)
    archive = Archive.objects.create(path=str(manifest.parent / "paper"))
    contact = [Tongue(random, 30_000, is_plain=True) for _ in range(4)]

    writer, first_id = None, 1
    with loading.in_bulk(Segment):
        for planned in filter(None, catalogue.plan_collections(archive, random, scale)):
            lines = sum(one.segments for one in planned if one.is_labelled)
            own = Tongue(
                np.random.default_rng([seed, planned[0].recording.language_id or 0]), 1000 + lines
            )
            rows = segments.fill(
                planned, first_id, own, contact[random.integers(len(contact))], random
            )

            writer = writer or pq.ParquetWriter(manifest, rows.schema)
            writer.write_table(rows)
            first_id += len(rows)
    if writer:
        writer.close()
    gather_at_once(archive)

    # A release with statistics and no shards.
    release = Release.objects.create(archive=archive, version=1, manifest={})
    copies = list(Tally.objects.all())
    for tally in copies:
        tally.pk, tally.release = None, release
    Tally.objects.bulk_create(copies)


if __name__ == "__main__":
    main()
