"""Which of the checks that need a model are not running, and how to add them."""

from dataclasses import dataclass

from corpus.statistics.scope import Asker
from experiments import extra


@dataclass(frozen=True)
class NotRunning:
    what: str
    why: str
    how_to_add: str


def checks_not_running(user: Asker) -> list[NotRunning]:
    if extra.is_installed():
        return []
    what = "Checks that listen with a model"
    return [NotRunning(what, "They need the `ml` extra.", extra.HOW_TO_ADD)]
