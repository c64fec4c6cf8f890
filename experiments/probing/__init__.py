"""Probing speech encoders on a release. A probe is a run, so runs' erasers and gates cover it."""

from functools import partial

from corpus.jobs.kinds import GPU, Kind
from experiments.runs.tasks import TASKS, RunTask

PROBE = "probe"

_kind = partial(Kind, package="experiments.probing", queue=GPU)

KINDS: dict[str, Kind] = {
    "train-probes": _kind("training.train", "Training"),
    "test-probes": _kind("testing.test", "Testing"),
}
ERASERS: list[str] = []

TASKS[PROBE] = RunTask(
    product="a probe",
    stages=("train-probes", "test-probes"),
    choose="experiments.probing.choosing.choose_for",
    card="experiments.probing.cards.of_probe",
    scores_template="probes/of_run.html",
    dev_measure="error",
)
