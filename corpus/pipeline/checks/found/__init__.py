"""Checks that run as stages of their own and store evidence. Each module lists its `checks`."""

import pkgutil
from importlib import import_module

from corpus.pipeline.checks.check import Check

FOUND: list[Check] = [
    check
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for check in import_module(module.name).checks
]
