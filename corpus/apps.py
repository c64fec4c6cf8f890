from django.apps import AppConfig

from corpus import long_lists
from corpus.removal import ERASERS


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        long_lists.install()
        ERASERS.append("corpus.repeats.erase")
