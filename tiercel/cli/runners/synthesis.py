"""`tiercel synthesis`: see a system's run through, and print its scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from corpus.pipeline.errors import Refusal
from corpus.pipeline.scoring.speech import MEASURES, SpeechScore
from corpus.pipeline.splits import DEV, TEST, TRAIN
from corpus.pipeline.wording import counted
from tiercel.cli.runners.train import (
    RunRequest,
    model_given,
    one_worker,
    see_through,
    start_or_resume,
)
from tiercel.cli.terminal import say

if TYPE_CHECKING:
    from experiments.runs.sources import Source
    from experiments.runs.starting import Order
    from experiments.synthesis.reports import SystemReport


@dataclass(frozen=True)
class Request(RunRequest):
    name: str
    recogniser: str
    speaker_model: Path | None
    utmos_model: Path | None


def run_training(request: Request, model: str, labeller: int | None) -> None:
    def order_on(source: "Source") -> "Order":
        from experiments.runs.models import Run
        from experiments.synthesis.starting import training_order

        given, runs = model_given(model), Run.objects.all()
        return training_order(source, given, request.languages, request.settings, runs, labeller)

    _run(request, order_on)


def run_scoring(request: Request, speech: Path | None, model: str) -> None:
    def order_on(source: "Source") -> "Order":
        from experiments.runs.models import Run
        from experiments.synthesis.starting import scoring_order

        given, runs = model_given(model), Run.objects.all()
        return scoring_order(source, given, request.languages, request.settings, runs)

    _run(request, order_on, speech)


def write_out(release: str, out: Path, languages: Sequence[str], is_whole: bool) -> None:
    from experiments.runs.sources import Source
    from experiments.synthesis import exporting

    write = exporting.write_subset if is_whole else exporting.write_prompts
    choice = write(Source.named(release), languages, out.expanduser().resolve())

    for note in choice.notes:
        say(note)
    for why, count in choice.left_out.items():
        say(f"Left out: {counted(count, 'clip')}. {why}.")
    if is_whole:
        say(f"Train: {counted(len(choice.of(TRAIN)), 'clip')}. Dev: {len(choice.of(DEV)):,}.")
    say(f"{out / exporting.PROMPTS} has {counted(len(choice.of(TEST)), 'test prompt')}.")
    say("Save a system's speech as ID.wav for each, then run `tiercel synthesis score`.")


def show(number: int | None, as_json: bool) -> None:
    from experiments.synthesis.models import System
    from experiments.synthesis.reports import report_of
    from tiercel.cli.runners.run_summary import print_json

    systems = System.objects.select_related("run__build").order_by("pk")
    reports = [report_of(one) for one in (systems.filter(pk=number) if number else systems)]
    if number and not reports:
        raise Refusal(f"Run {number} is no system of speech. `tiercel synthesis show` lists them.")

    if as_json:
        print_json(reports[0] if number else {"systems": reports})
        return
    for report in reports:
        _print_report(report)
    if not reports:
        say("There is no system yet. Score one with `tiercel synthesis score`.")


def _run(
    request: Request, order_on: Callable[["Source"], "Order"], speech: Path | None = None
) -> None:
    with one_worker() as crew:
        import msgspec

        from experiments.runs import erasing
        from experiments.runs.models import Run
        from experiments.runs.sources import Source
        from experiments.synthesis import starting

        if request.removal_list:
            erasing.apply_list(request.removal_list)

        order = replace(
            order_on(Source.named(request.release)),
            name=request.name,
            device=request.device,
            slice_seconds=60 * request.save_every,
        )
        judges = msgspec.structs.replace(
            starting.judges_for(order, model_given(request.recogniser), Run.objects.all()),
            speaker_model=_whole(request.speaker_model),
            utmos_model=_whole(request.utmos_model),
        )

        start = partial(
            start_or_resume, restart=request.restart, has_removal_list=bool(request.removal_list)
        )
        if speech:
            system = starting.start_outside(order, judges, speech.resolve(), start=start)
        else:
            system = starting.start_system(order, judges, start)
        assert system.run.build
        see_through(system.run.build, crew)
    show(system.pk, request.as_json)


def _whole(file: Path | None) -> str:
    return str(file.resolve()) if file else ""


def _print_report(report: "SystemReport") -> None:
    say(f"\nRun {report.id}: {report.name} ({report.state})", bold=True)
    for note in filter(None, [*report.notes, report.why_withheld]):
        say(note)
    if not report.scores:
        return

    for score in report.scores.languages:
        _print_score(score.name, score)
    if len(report.scores.languages) > 1:
        _print_score("Mean over languages", report.scores.macro)

    for name, model in report.judges.items():
        say(f"{MEASURES[name]} is by {model}.")
    for name, why in report.absent.items():
        say(f"{MEASURES[name]} is absent. {why}")


def _print_score(name: str, score: SpeechScore) -> None:
    from experiments.synthesis.reports import with_interval

    missing = f", of which {score.missing:,} missing and counted as the worst" * bool(score.missing)
    say(f"{name}: {counted(score.clips, 'prompt')}{missing}, with 95% intervals")
    for measure, title in MEASURES.items():
        if own := getattr(score.own, measure):
            real = with_interval(measure, getattr(score.real, measure))
            say(f"  {title:<20}{with_interval(measure, own):<28}real recordings {real}")
