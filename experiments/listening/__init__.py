"""Listening tests, in which people with a link rate how natural systems sound."""

from corpus import higher_apps
from corpus.jobs.kinds import Kind
from experiments.runs.tasks import FORGETTERS

KINDS: dict[str, Kind] = {}
ERASERS: list[str] = ["experiments.listening.erasing.erase"]
FORGETTERS.append("experiments.listening.erasing.forget")

higher_apps.CHECKS.append(("Listening tests", "experiments.listening.erasing.faults", True))
