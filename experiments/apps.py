from django.apps import AppConfig

from corpus.jobs.kinds import KINDS
from corpus.removal import ERASERS
from experiments import (
    alignment,
    contact,
    drafts,
    listening,
    matching,
    probing,
    realignment,
    runs,
    synthesis,
)


class ExperimentsConfig(AppConfig):
    name = "experiments"

    def ready(self) -> None:
        checks = (alignment, realignment, matching, contact)
        for part in (*checks, runs, drafts, probing, synthesis, listening):
            KINDS.update(part.KINDS)
            ERASERS.extend(part.ERASERS)
