"""Hearing contact languages in segments."""

from functools import partial
from typing import TYPE_CHECKING

from corpus.jobs.kinds import GPU, Kind
from corpus.pipeline.checks.found.contact import SPOKEN
from corpus.pipeline.subsets import LABELLED, UNLABELLED

if TYPE_CHECKING:
    from corpus.models import Build


def _is_on(build: "Build") -> bool:
    from experiments.contact.switch import listens  # the apps are loaded by now

    return listens(build.archive, build.settings)


def _was_on(build: "Build") -> bool:
    """Its findings outlast a build that was stopped while it let go of them."""
    from experiments.contact.switch import has_listened

    flagged = build.archive.recordings.filter(flag_counts__name=SPOKEN.name)
    return not _is_on(build) and (has_listened(build.archive) or flagged.exists())


_kind = partial(Kind, package=__name__)


def _kinds(subset: str, follows: str) -> dict[str, Kind]:
    """Each name ends with the subset that it works on."""
    label = f"Listening for contact languages, {subset}"
    return {
        f"plan-hear-{subset}": _kind("hearing.plan", follows=follows, is_wanted=_is_on),
        f"hear-{subset}": _kind("hearing.hear", label, "hearing.give_up", GPU),
        f"plan-sift-{subset}": _kind("sifting.plan", follows=f"plan-hear-{subset}"),
        f"sift-{subset}": _kind("sifting.sift", f"Weighing contact languages, {subset}"),
    }


KINDS = {
    **_kinds(LABELLED, "plan-checks"),
    **_kinds(UNLABELLED, "plan-clips"),
    "plan-forgetting": _kind("sifting.plan_forgetting", follows="plan-checks", is_wanted=_was_on),
    "forget-contact": _kind("sifting.forget", "Letting go of what sounded foreign"),
}
ERASERS = ["experiments.contact.erasing.erase"]
