"""The kinds of job, and the order in which a build goes through them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corpus.models import Build

# A job does its slow work first and returns this, which runs in one short transaction.
Commit = Callable[[], None]

CPU, GPU = "cpu", "gpu"


@dataclass(frozen=True)
class Kind:
    """Its functions go by name, so that a process loads only what it runs."""

    run: str  # (Job) -> Commit
    label: str = ""  # jobs that only plan others have none, and are not shown
    give_up: str = ""  # (Job, cause) -> None: sets its one item aside. Without it the build fails
    queue: str = CPU
    package: str = "corpus.stages"  # that holds its functions
    follows: str = ""  # a stage after which it is one too, in each build that wants it
    is_wanted: Callable[["Build"], bool] = lambda build: True

    @property
    def title(self) -> str:
        return self.label or "Planning"


KINDS = {
    "scan": Kind("scan.scan", "Looking for files"),
    "read": Kind("read.read", "Reading files", "set_aside.file"),
    "catalogue": Kind("catalogue.catalogue", "Pairing files and scoring tiers"),
    "erase": Kind("erase.erase", "Erasing what was removed"),
    "segment": Kind("segment.segment", "Making segments", "set_aside.transcripts"),
    "plan-checks": Kind("listen.plan"),
    "listen": Kind("listen.listen", "Listening for speech", "set_aside.stretch"),
    "compare": Kind("compare.compare", "Checking the text"),
    "gather": Kind("gather.gather", "Counting words"),
    "consider-early": Kind("plan_release.consider_early_release"),
    "plan-downloads": Kind("diarize.plan_downloads"),
    "download": Kind("diarize.download", "Downloading models"),
    "plan-turns": Kind("diarize.plan"),
    "diarize": Kind("diarize.diarize", "Finding who speaks when", "set_aside.recording", GPU),
    "finish-errand": Kind("diarize.finish_errand"),
    "plan-clips": Kind("unlabelled.plan"),
    "clip": Kind("unlabelled.clip", "Making single-speaker segments", "set_aside.recording"),
    "plan-measures": Kind("measure.plan"),
    "measure": Kind("measure.measure", "Measuring noise and echo", "set_aside.recording"),
    "judge-quality": Kind("measure.judge_recordings"),
    "plan-release": Kind("plan_release.plan"),
    "cut": Kind("cut.cut", "Cutting clips", "set_aside.bucket"),
    "overlap": Kind("overlap.overlap", "Comparing dev and test text with train"),
    "publish": Kind("publish.publish", "Writing the release"),
}

# A stage is one job, which may add more. The next starts when they have all ended.
LABELLING = ("scan", "catalogue", "plan-checks")
DIARIZING = ("plan-downloads", "plan-turns")
MEASURING = ("plan-clips", "plan-measures", "judge-quality")
RELEASING = ("plan-release", "publish")


def with_followers(stages: list[str], build: "Build") -> list[str]:
    every = []
    for stage in stages:
        own = [name for name, one in KINDS.items() if one.follows == stage and one.is_wanted(build)]
        every += [stage, *with_followers(own, build)]
    return every
