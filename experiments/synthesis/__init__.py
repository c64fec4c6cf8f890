"""Adapting a speech synthesiser to a release, and scoring any system's speech."""

from dataclasses import replace
from functools import partial

from corpus import higher_apps
from corpus.jobs.kinds import GPU, Kind
from corpus.pipeline.licences import Purpose
from experiments.runs.tasks import TASKS, RunTask

TTS, SCORING = "tts", "tts-scores"

_kind = partial(Kind, package="experiments.synthesis")

KINDS: dict[str, Kind] = {
    "plan-voice-labels": _kind("labels.plan"),
    "add-voice-labels": _kind("labels.add", "Adding pseudo-labels"),
    "train-voice": _kind("voicing.train", "Training", queue=GPU),
    "list-prompts": _kind("prompts.list_prompts"),
    "speak": _kind("voicing.speak", "Speaking the test prompts", queue=GPU),
    "measure-speech": _kind("measuring.measure", "Scoring the speech", queue=GPU),
}
ERASERS: list[str] = ["experiments.synthesis.erasing.erase"]

TASKS[SCORING] = RunTask(
    product="a scoring of speech",
    stages=("list-prompts", "speak", "measure-speech"),
    choose="experiments.synthesis.choosing.for_run",
    tidy="experiments.synthesis.erasing.tidy",
    scores_template="synthesis/scores.html",
    starts_from=TTS,
    needs=Purpose.SYNTHESIS,
)
TASKS[TTS] = replace(
    TASKS[SCORING],
    product="a speech synthesiser",
    stages=("plan-voice-labels", "train-voice", *TASKS[SCORING].stages),
    card="experiments.synthesis.reports.card_parts",
    dev_measure="Token errors",
)

higher_apps.CHECKS.append(("Synthetic speech", "experiments.synthesis.erasing.faults", True))
