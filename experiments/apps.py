from django.apps import AppConfig

from corpus.jobs.kinds import KINDS
from corpus.removal import ERASERS
from experiments import alignment, contact, drafts, matching, realignment, runs


class ExperimentsConfig(AppConfig):
    name = "experiments"

    def ready(self) -> None:
        for part in (alignment, realignment, matching, contact, runs, drafts):
            KINDS.update(part.KINDS)
            ERASERS.extend(part.ERASERS)
