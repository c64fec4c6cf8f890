"""Scoring each transcript against its sound."""

from typing import TYPE_CHECKING

from corpus.jobs.kinds import Kind

if TYPE_CHECKING:
    from corpus.models import Build


def aligner_of(build: "Build") -> str:
    """The name or folder of the model that checks it, or nothing if those checks are off."""
    from experiments.alignment.choice import aligner_for  # the apps are loaded by now

    return aligner_for(build.archive, build.settings)


KINDS: dict[str, Kind] = {}
ERASERS: list[str] = []
