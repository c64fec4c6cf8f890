"""Proposing better times for transcripts."""

from functools import partial
from typing import TYPE_CHECKING

from corpus.jobs.kinds import GPU, Kind
from experiments.alignment import aligner_of

if TYPE_CHECKING:
    from corpus.models import Build


def _has_aligner(build: "Build") -> bool:
    return bool(aligner_of(build))


def _has_or_had_aligner(build: "Build") -> bool:
    from corpus.models import WordTimes  # the apps are loaded by now

    timed = WordTimes.objects.filter(segment__recording__archive=build.archive_id)
    return _has_aligner(build) or timed.exists()


_Kind = partial(Kind, package=__name__, is_wanted=_has_aligner)

# Whole files come before any check, so that nothing is spent on lines that are all out of time.
KINDS: dict[str, Kind] = {
    "plan-timings": _Kind("files.plan", follows="catalogue"),
    "time-files": _Kind("files.time_files", "Checking each file's timing", "files.give_up", GPU),
    "hold-mistimed": _Kind("files.hold_mistimed", follows="plan-timings"),
    "plan-words": _Kind("lines.plan", follows="plan-checks", is_wanted=_has_or_had_aligner),
    "time-words": _Kind("lines.time_words", "Timing words", "lines.give_up", GPU),
    "forget-words": _Kind("lines.forget", "Dropping word times"),
}
ERASERS = ["experiments.realignment.erasing.erase"]
