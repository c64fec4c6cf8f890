"""Erase what has been removed, and in a build do so before any text is stored."""

from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.removal.finishing import finish
from corpus.stages.segment import plan_segments


def erase(job: Job) -> Commit:
    finish(within=job.build)
    return lambda: None if job.build.errand_id else plan_segments(job.build)
