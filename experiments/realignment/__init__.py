"""Proposing better times for transcripts."""

from functools import partial
from typing import TYPE_CHECKING

from corpus.jobs.kinds import GPU, Kind
from experiments.alignment import aligner_of

if TYPE_CHECKING:
    from corpus.models import Build


def _has_aligner(build: "Build") -> bool:
    return bool(aligner_of(build))


_Kind = partial(Kind, package=__name__, is_wanted=_has_aligner)

# Whole files come before any check, so that nothing is spent on lines that are all out of time.
KINDS: dict[str, Kind] = {
    "plan-timings": _Kind("files.plan", follows="catalogue"),
    "time-files": _Kind("files.time_files", "Checking each file's timing", "files.give_up", GPU),
    "hold-mistimed": _Kind("files.hold_mistimed", follows="plan-timings"),
    "plan-words": _Kind("lines.plan", follows="plan-checks"),
    "time-words": _Kind("lines.time_words", "Timing words", "lines.give_up", GPU),
}
ERASERS = ["experiments.realignment.erasing.erase"]
