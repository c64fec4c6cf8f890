"""The commands under `tiercel train` that need no worker."""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path

from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.folder import manifest_as_written
from corpus.pipeline.spreadsheets import as_text
from corpus.pipeline.wording import counted
from experiments.runs import erasing, keeping, outside
from experiments.runs.cards import percent
from experiments.runs.comparisons import compare_runs
from experiments.runs.models import Run
from experiments.runs.reports import summary_of
from experiments.runs.sources import Source
from tiercel.cli.runners.run_summary import print_json, print_run
from tiercel.cli.terminal import say


def run_numbered(number: int) -> Run:
    run = Run.objects.filter(pk=number).first()
    if not run:
        raise Refusal(f"There is no run {number}. `tiercel train show` lists them.")
    return run


def show(number: int | None, as_json: bool) -> None:
    if number:
        print_run(run_numbered(number), as_json)
        return

    runs = Run.objects.select_related("build").prefetch_related("evaluations").order_by("pk")
    summaries = [summary_of(run) for run in runs]
    if as_json:
        print_json({"runs": summaries})
        return

    for one in summaries:
        rate = "" if one.cer_after is None else f"CER {one.cer_after:.1%}"
        say(f"{one.id:>4}  {one.state:<9}  {rate:<10}  {one.name}")
    if not summaries:
        say("There is no run yet. Start one with `tiercel train asr`.")


def print_clips(release: str, languages: Sequence[str]) -> None:
    rows = outside.as_rows(outside.clips_to_transcribe(Source.named(release), languages))
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(as_text, row) for row in rows)


def score(
    test_set: str, file: Path, system: str, name: str, languages: Sequence[str], as_json: bool
) -> None:
    place = Path(test_set).expanduser()
    is_release = manifest_as_written(place.parent if place.name == "manifest.json" else place)
    if place.exists() and not is_release:
        run = outside.score_on_set(place, file, system, name, next(iter(languages), ""))
    else:
        run = outside.score_on_release(Source.named(test_set), file, system, languages)
    print_run(run, as_json)


def compare(numbers: Sequence[int], as_json: bool) -> None:
    runs = {number: run_numbered(number) for number in numbers}
    tables = compare_runs(list(runs.values()))
    if as_json:
        print_json({"test_sets": tables})
        return

    for table in tables:
        shared = counted(table.shared.clips if table.shared else 0, "clip")
        say(f"{table.test_set or 'Their own test sets'}: {shared} in common", bold=True)
        for pk, one in zip(
            table.run_ids, table.shared.standings if table.shared else (), strict=False
        ):
            say(f"  CER {percent(one.macro)}   wins {one.win_rate:.0%}   {runs[pk].title}")


def export(number: int, out: Path) -> None:
    keeping.copy_out(run_numbered(number), out.expanduser().resolve())
    say(f"The model is in {out}.")


def delete(number: int, keep_scores: bool) -> None:
    (keeping.delete_model if keep_scores else keeping.delete_run)(run_numbered(number))
    say(f"{'The model of run' if keep_scores else 'Run'} {number} is deleted.")


def apply_removals(file: Path) -> None:
    touched = erasing.apply_list(file)
    say(
        f"Its clips were erased from {counted(len(touched), 'run')}, and no new run will read them."
    )
    for run in Run.objects.exclude(withdrawn_at=None).order_by("pk") if touched else ():
        say(f"Withdrawn: {run.title}")
        for folder in run.copies:
            say(f"  Delete its copy in {folder}")
