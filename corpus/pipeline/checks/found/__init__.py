"""Checks that run as stages of their own and store evidence. Each module lists its `checks`."""

from corpus.pipeline.checks.check import Check
from corpus.pipeline.discovery import modules_in

FOUND: list[Check] = [check for module in modules_in(__name__) for check in module.checks]
