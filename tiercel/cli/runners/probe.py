"""`tiercel probe`: see each encoder's probe through, then print them side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from corpus.pipeline.probing.settings import FILTERBANK
from corpus.pipeline.wording import counted
from experiments import extra
from tiercel.cli.runners.train import (
    RunRequest,
    model_given,
    one_worker,
    see_through,
    start_or_resume,
)
from tiercel.cli.terminal import say
from tiercel.crew import Crew

if TYPE_CHECKING:
    from experiments.probing.tables import ProbeTable
    from experiments.runs.models import Run
    from experiments.runs.starting import Order

_QUICKER = (
    "These are the benchmark's settings, made for a GPU. For a quicker probe, press Ctrl-C and add "
    "--steps 600 --batch-size 4 --learning-rate 1e-3 --set conv_channels=32"
)


@dataclass(frozen=True)
class Request(RunRequest):
    encoders: Sequence[str]
    size: str
    tasks: Sequence[str]


def run_probes(request: Request) -> None:
    extra.require("Probing")
    with one_worker() as crew:
        from experiments.probing.tables import comparable_groups, table_of
        from experiments.runs.models import Run
        from tiercel.cli.runners.run_summary import print_json

        runs = {_finished(order, request, crew) for order in _orders(request)}

    groups = comparable_groups(Run.objects.all())
    tables = [table_of(group) for group in groups if runs & set(group)]
    if request.as_json:
        print_json({"tables": tables})
    else:
        for table in tables:
            _print_table(table)


def _orders(request: Request) -> list["Order"]:
    from experiments.networks.checkpoints import find
    from experiments.probing.starting import Asked, orders_for
    from experiments.runs import erasing
    from experiments.runs.models import Run
    from experiments.runs.sources import Source

    if request.removal_list:
        erasing.apply_list(request.removal_list)

    encoders = list(map(model_given, request.encoders))
    asked = Asked(encoders, request.size, request.tasks, request.languages, request.settings)
    orders = orders_for(Source.named(request.release), asked, Run.objects.all())
    for order in orders:  # so that a mistyped name is not found out hours later
        if order.model not in ("", FILTERBANK):
            find(order.model)

    machine = {"device": request.device, "slice_seconds": 60 * request.save_every}
    return [replace(order, **machine) for order in orders]  # type: ignore[arg-type]


def _finished(order: "Order", request: Request, crew: Crew) -> "Run":
    from experiments.probing.starting import finished_like

    if not request.restart and (run := finished_like(order)):
        say(f"{run.title}, made already", bold=True, err=True)
        return run

    run = start_or_resume(order, request.restart, bool(request.removal_list))
    assert run.build
    see_through(run.build, crew, "" if request.settings else _QUICKER)
    return run


def _print_table(table: "ProbeTable") -> None:
    from experiments.probing.tables import measures_in
    from experiments.runs.cards import percent

    say(f"\n{table.size} of {counted(len(table.languages), 'language')}, with 95% intervals")
    for row in table.rows:
        score = "" if row.score is None else f": score {row.score:z.1f}"
        say(f"\n{row.encoder} (run {row.run_id}){score}", bold=True)
        for measure in measures_in(table.measures):
            say(f"  {measure.title:<22}{percent(row.results[measure.name].rate)}")

    say("")
    if changes := [f"{name}={value}" for name, value in table.settings.items()]:
        say(f"Not the benchmark's settings: {', '.join(changes)}.")
    for note in table.notes:
        say(note)
