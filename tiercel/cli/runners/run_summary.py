"""A run's scores, for a person or as JSON."""

import click
import msgspec

from corpus.pipeline.scoring.rates import Score
from corpus.pipeline.wording import clock, counted
from experiments.runs.cards import percent
from experiments.runs.models import Run
from experiments.runs.reports import Result, report_of
from tiercel.cli.terminal import say

_MOST_LISTED = 40


def print_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def print_run(run: Run, as_json: bool) -> None:
    report = report_of(run)
    for note in (*report.notes, *(note for result in report.results for note in result.notes)):
        say(note, err=True)
    if as_json:
        return print_json(report)

    say(f"{run.title} ({report.state})", bold=True)
    if report.message or run.withdrawn_at:
        say(report.message or report.why_unusable)
    for amount in report.material if not run.is_outside else ():
        kind = ", machine-labelled" if amount.is_machine_labelled else ""
        say(f"  {amount.split}{kind}: {counted(amount.clips, 'clip')}, {clock(amount.ms)}")
    for why, count in report.left_out.items():
        say(f"  left out: {counted(count, 'clip')}. {why}")
    for one in report.held_out[:_MOST_LISTED]:
        part = "" if one.is_whole else "the end of "
        say(f"  held out for {one.split}: {part}{one.collection}/{one.session}")

    if run.finished_at and report.best_step == 0:
        say("No step did better on dev than the starting weights, so those were kept.")

    for result in report.results:
        _print_result(result, run.is_outside)
    if hasattr(run, "system"):
        say(f"`tiercel synthesis show {run.pk}` has its scores.")
    return None


def _print_result(result: Result, is_outside: bool) -> None:
    if not result.scores:
        return

    when = "Before training" if result.is_before else "Test set" if is_outside else "After training"
    say(f"\n{result.part or result.test_set or when}, with 95% intervals", bold=True)
    for score in result.scores.languages:
        _print_score(score.name, score)
    if len(result.scores.languages) > 1:
        _print_score("mean", result.scores.macro)


def _print_score(name: str, score: Score) -> None:
    rates = f"CER {percent(score.cer)}   WER {percent(score.wer)}"
    say(f"  {name:<10} {rates}   {counted(score.clips, 'clip')}")
