"""Adapting a speech synthesiser to a release, and scoring any system's speech."""

from corpus.jobs.kinds import Kind
from corpus.pipeline.licences import Purpose
from experiments.runs.tasks import TASKS, RunTask

TTS, SCORING = "tts", "tts-scores"

KINDS: dict[str, Kind] = {}
ERASERS: list[str] = ["experiments.synthesis.erasing.erase"]

TASKS[SCORING] = RunTask(
    product="a scoring of speech",
    stages=(),
    choose="experiments.runs.choosing.choose_for",
    card="experiments.runs.cards.of_recogniser",
    scores_template="runs/results.html",
    needs=Purpose.SYNTHESIS,
)
