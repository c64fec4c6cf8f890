"""From a cold start to statistics and one search: Tiercel, against pandas on the same manifest.

    python -m benchmarks.paper.exploring_peer [--json-lines]

It runs on a home that `benchmarks.paper` filled. Parquet is pandas's best case. JSON lines are what
NeMo's manifests are, and at full scale they do not fit in memory.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import click

from corpus import home

_WORD = "kamutesi"


@click.command()
@click.option("--json-lines", is_flag=True, help="Also load the manifest as NeMo has it.")
@click.option("--side", hidden=True)
def main(json_lines: bool, side: str | None) -> None:
    started, parquet = time.perf_counter(), home.folder() / "manifest.parquet"
    lines = parquet.with_suffix(".jsonl")
    if side:
        steps = _tiercel() if side == "Tiercel" else _pandas(lines if "JSON" in side else parquet)
        _report(side, started, *steps)
        return

    if json_lines and not lines.exists():
        import pyarrow.parquet as pq

        with lines.open("w", encoding="utf-8") as file:
            for batch in pq.ParquetFile(parquet).iter_batches():
                batch.to_pandas().to_json(file, orient="records", lines=True, force_ascii=False)

    click.echo(
        "| | First statistics | Statistics again | A search | Peak memory |\n|---|---|---|---|---|"
    )
    for name in ["Tiercel", "pandas, Parquet", *["pandas, JSON lines"] * json_lines]:
        subprocess.run([sys.executable, "-m", __spec__.name, "--side", name], check=True)


def _report(
    side: str, started: float, summarise: Callable[[], object], search: Callable[[], object]
) -> None:
    cells = []
    for step in (summarise, summarise, search):
        step()
        cells.append(f"{time.perf_counter() - started:.2f} s")
        started = time.perf_counter()

    # Unlike ru_maxrss, this does not count what the parent had when it forked.
    peak_kb = next(
        line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line
    ).split()[1]
    click.echo(f"| {side} | {' | '.join(cells)} | {int(peak_kb) / 1000:,.0f} MB |")


def _tiercel() -> tuple[Callable[[], object], Callable[[], object]]:
    """Whole pages. A database server's memory is not in this process."""
    from tiercel.startup import open_home

    open_home()

    from django.test import Client

    from corpus.models import User

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get_or_create(username="owner", is_superuser=True)[0])
    return lambda: client.get("/statistics/"), lambda: client.get(
        f"/search/?mode=substring&q={_WORD}"
    )


def _pandas(manifest: Path) -> tuple[Callable[[], object], Callable[[], object]]:
    import numpy as np
    import pandas as pd

    rows = (
        pd.read_json(manifest, lines=True)
        if manifest.suffix == ".jsonl"
        else pd.read_parquet(manifest)
    )

    def summarise() -> object:
        groups = (["language", "subset", "split"], ["domain"])
        sums = [rows.groupby(by).duration.agg(["sum", "size"]) for by in groups]
        return sums, [np.histogram(rows[name], 15) for name in ("duration", "snr", "c50")]

    def search() -> object:
        found = [
            rows[name].str.contains(_WORD, case=False, regex=False)
            for name in ("text", "translation")
        ]
        return rows[found[0] | found[1]].head(50)

    return summarise, search


if __name__ == "__main__":
    main()
