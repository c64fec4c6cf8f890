"""Training recognisers on a release, and scoring them."""

from functools import partial

from corpus import higher_apps
from corpus.jobs.kinds import GPU, Kind
from experiments.runs.tasks import ASR, TASKS, RunTask

_kind = partial(Kind, package="experiments.runs")

KINDS: dict[str, Kind] = {
    "plan-run": _kind("preparing.plan"),
    "fetch-clips": _kind("preparing.fetch", "Reading the clips"),
    "test-before": _kind("recognising.test_before", "Testing the model as it came", queue=GPU),
    "train": _kind("recognising.train", "Training", queue=GPU),
    "test-after": _kind("recognising.test_after", "Testing the trained model", queue=GPU),
    "keep-model": _kind("keeping.keep", "Keeping the model"),
    "test-outside": _kind("recognising.test_outside", "Testing on an outside set", queue=GPU),
}
ERASERS: list[str] = ["experiments.runs.erasing.erase"]
LISTS_MARKER = "removal-lists"  # one has been kept, and not yet applied

TASKS[ASR] = RunTask(
    product="a recogniser",
    stages=("test-before", "train", "test-after"),
    choose="experiments.runs.choosing.choose_for",
    card="experiments.runs.cards.of_recogniser",
    scores_template="runs/results.html",
    uses_template="runs/recogniser.html",
)

higher_apps.MODEL_FINDERS.append("experiments.runs.erasing.models_trained_on")
higher_apps.AFTER_A_RESTORE.append("experiments.runs.erasing.apply_kept_lists")
higher_apps.FINISHERS[LISTS_MARKER] = "experiments.runs.erasing.apply_kept_lists"
higher_apps.CHECKS += [
    ("Removals, in runs", "experiments.runs.integrity.nothing_removed_is_kept", True),
    ("Trained models", "experiments.runs.integrity.models_are_whole", True),
]
