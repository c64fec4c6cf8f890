"""The kinds of job, and the order in which a build goes through them."""

from collections.abc import Callable
from dataclasses import dataclass

# A job does its slow work first and returns this, which runs in one short transaction.
Commit = Callable[[], None]


@dataclass(frozen=True)
class Kind:
    """Functions are named, not imported, so that a process loads only what it runs."""

    label: str
    run: str  # (Job) -> Commit
    give_up: str = ""  # (Job, cause) -> None: sets its one item aside. Without it the build fails


KINDS = {
    "scan": Kind("Looking for files", "corpus.stages.scan.scan"),
    "read": Kind("Reading files", "corpus.stages.read.read", "corpus.stages.read.give_up"),
    "catalogue": Kind("Pairing files and scoring tiers", "corpus.stages.catalogue.catalogue"),
    "segment": Kind(
        "Making segments", "corpus.stages.segment.segment", "corpus.stages.segment.give_up"
    ),
    "plan-checks": Kind("Planning checks", "corpus.stages.listen.plan"),
    "listen": Kind(
        "Listening for speech", "corpus.stages.listen.listen", "corpus.stages.listen.give_up"
    ),
    "plan-release": Kind("Splitting by session", "corpus.stages.plan_release.plan"),
    "cut": Kind("Cutting clips", "corpus.stages.cut.cut", "corpus.stages.cut.give_up"),
    "publish": Kind("Writing the release", "corpus.stages.publish.publish"),
}

# Each is one job, which may add more. The next starts when they have all ended.
STAGES = ("scan", "catalogue", "plan-checks", "plan-release", "publish")
