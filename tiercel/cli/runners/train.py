"""`tiercel train asr`: start or resume a run, keep a worker going, and show how it went."""

import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from corpus.pipeline.errors import Refusal
from corpus.pipeline.wording import clock
from experiments import extra
from tiercel.cli.terminal import say
from tiercel.crew import Crew
from tiercel.startup import open_home

if TYPE_CHECKING:
    from corpus.models import Build
    from experiments.runs.models import Run
    from experiments.runs.starting import Order

_POLL_SECONDS = 0.25
_QUIET_SECONDS = 10  # between lines of progress
_LONG_SECONDS = 20 * 60
_QUICKER = (
    "These are the paper's settings, made for a GPU. For a quicker run, press Ctrl-C and add "
    "--epochs 3 --batch-size 8 --learning-rate 1e-4"
)


@dataclass(frozen=True)
class RunRequest:
    """What every command that starts a run is given."""

    release: str
    languages: Sequence[str]
    settings: dict[str, str]
    device: str
    save_every: float
    removal_list: Path | None
    restart: bool
    as_json: bool


@dataclass(frozen=True)
class Request(RunRequest):
    model: str
    name: str
    out: Path | None


def run_training(request: Request) -> None:
    extra.require("Training")
    with one_worker() as crew:
        from experiments.runs import erasing, keeping
        from tiercel.cli.runners.run_summary import print_run

        out = request.out and request.out.expanduser().resolve()
        if out:
            keeping.check_out(out)

        if request.removal_list:
            erasing.apply_list(request.removal_list)

        run = start_or_resume(_order_of(request), request.restart, bool(request.removal_list))
        assert run.build
        see_through(run.build, crew, "" if request.settings else _QUICKER)

    run.refresh_from_db()
    print_run(run, request.as_json)
    if out:
        keeping.copy_out(run, out)
    say(f"The model is in {out or run.model_folder}.", err=True)


def run_test(number: int, place: Path, name: str, language: str, as_json: bool) -> None:
    extra.require("Testing a model")
    with one_worker() as crew:
        from experiments.runs import outside
        from tiercel.cli.runners.run_summary import print_run
        from tiercel.cli.runners.runs import run_numbered

        evaluation = outside.start_test(run_numbered(number), place, name, language)
        assert evaluation.build
        see_through(evaluation.build, crew)
    print_run(evaluation.run, as_json)


@contextmanager
def one_worker() -> Iterator[Crew]:
    """torch finds the GPUs and uses all the cores itself."""
    crew = Crew(1, "cpu")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        crew.start()
        open_home()
        yield crew
    except KeyboardInterrupt:
        say("Stopped. The same command picks up where this one left off.", err=True)
        sys.exit(130)
    finally:
        crew.stop()


def see_through(build: "Build", crew: Crew, advice: str = "") -> None:
    """`advice` is given once, if training will take long."""
    from corpus import builds

    reporter = _Reporter(build, advice)
    try:
        while not builds.has_ended(build):
            crew.tend()
            reporter.report()
            time.sleep(_POLL_SECONDS)
    except (KeyboardInterrupt, Refusal):
        with suppress(KeyboardInterrupt):
            _let_it_save(build)
        crew.stop()
        builds.cancel_build(build)
        raise

    build.refresh_from_db()
    if build.state != build.State.DONE:
        raise Refusal(build.message)


def _let_it_save(build: "Build") -> None:
    from corpus.jobs import control, sweeper

    control.pause(build)
    training = build.jobs.filter(state="running", kind__startswith="train")
    if training.exists():
        say("Saving. Press Ctrl-C again to stop at once.", err=True)
    while training.exists():
        sweeper.sweep()
        time.sleep(_POLL_SECONDS)


def start_or_resume(order: "Order", restart: bool, has_removal_list: bool) -> "Run":
    from corpus.jobs import sweeper
    from experiments.runs import asking, starting

    if site := order.source.folder and not has_removal_list and order.source.manifest.site:
        say(f"To honour removals, give --removal-list the file {site}/removal/list.txt", err=True)

    run = starting.unfinished_like(order)
    if run and restart:
        asking.stop(run)  # one that was killed would otherwise go on, turn about with the new one
    if not run or restart:
        run = starting.start_run(order)
        say(run.title, bold=True, err=True)
        return run

    sweeper.sweep()  # its last worker may have been killed
    run.device, run.slice_seconds = order.device, order.slice_seconds
    run.settings = msgspec.to_builtins(order.settings)  # only the machine's can differ
    run.save(update_fields=["device", "slice_seconds", "settings"])
    try:
        starting.resume(run)
    except Refusal as refusal:
        raise Refusal(f"{refusal} --restart starts one without it.") from refusal
    say(f"{run.title}, resumed", bold=True, err=True)
    return run


def model_given(typed: str) -> str:
    """A folder by its whole path, or else a name."""
    folder = Path(typed).expanduser()
    return str(folder.resolve()) if typed and folder.is_dir() else typed


def _order_of(request: Request) -> "Order":
    from experiments.runs.models import Run
    from experiments.runs.sources import Source
    from experiments.runs.starting import Order, model_named, settings_from

    model, parent = model_named(model_given(request.model), Run.objects.all())
    settings, decoding = settings_from(request.settings)
    return Order(
        source=Source.named(request.release),
        model=model,
        parent=parent,
        languages=request.languages,
        settings=settings,
        decoding=decoding,
        name=request.name,
        device=request.device,
        slice_seconds=60 * request.save_every,
    )


class _Reporter:
    """A line when a step starts, then one now and then."""

    def __init__(self, build: "Build", advice: str) -> None:
        self._build, self._label, self._line, self._said_at = build, "", "", 0.0
        self._advice = advice

    def report(self) -> None:
        from corpus.jobs.kinds import KINDS

        job = self._build.jobs.filter(state="running").order_by("pk").first()
        if not job:
            self._name_the_rival()

        label = KINDS[job.kind].label if job else ""
        is_due = label != self._label or time.monotonic() - self._said_at >= _QUIET_SECONDS
        if not (job and label and is_due):
            return

        line = f"{label}: {job.share_done:.0%}" if job.share_done else label
        if job.kind.startswith("train"):
            line = self._training() or line
        if line != self._line:
            say(line, err=True)
        self._label, self._line, self._said_at = label, line, time.monotonic()

    def _name_the_rival(self) -> None:
        from corpus.jobs.precedence import running_experiments

        others = running_experiments().exclude(build=self._build)
        title = others.values_list("build__title", flat=True).first()
        line = f"Taking turns with {title}. It can be stopped on the jobs page."
        if title and line != self._line:
            say(line, err=True)
            self._line = line

    def _training(self) -> str:
        from experiments.runs.models import Run

        run = Run.objects.get(build=self._build)
        progress = run.progress
        if not (progress and progress.seconds_left is not None):
            return ""

        if progress.seconds_left > _LONG_SECONDS and self._advice:
            say(self._advice, err=True)
            self._advice = ""

        facts = [f"step {progress.step:,} of {progress.steps:,}"]
        if progress.curve:
            facts.append(f"loss {progress.curve[-1].loss:.3f}")
        if progress.best_error is not None:
            facts.append(f"best dev {run.kind.dev_measure} {progress.best_error:.1%}")
        return f"Training: {', '.join(facts)}, {clock(round(1000 * progress.seconds_left))} left"
