"""Machine transcriptions of unlabelled segments."""

from functools import partial

from corpus.jobs.kinds import GPU, Kind
from experiments.runs.tasks import FORGETTERS

_kind = partial(Kind, package="experiments.drafts")

KINDS: dict[str, Kind] = {
    "bring-release": _kind("loop.bring_release"),
    "choose-model": _kind("loop.choose_model", queue=GPU),  # whose worker knows what it has
    "plan-drafts": _kind("drafting.plan"),
    "draft": _kind("drafting.draft", "Drafting", queue=GPU),
    "plan-labels": _kind("labelling.plan"),
    "label": _kind("labelling.label", "Transcribing unlabelled clips", queue=GPU),
    "start-retraining": _kind("trials.start_retraining"),
    "plan-pseudo-labels": _kind("labelling.plan_adding"),
    "add-pseudo-labels": _kind("labelling.add", "Adding pseudo-labels"),
}
ERASERS: list[str] = ["experiments.drafts.erasing.erase"]
FORGETTERS.append("experiments.drafts.erasing.forget_labels")
