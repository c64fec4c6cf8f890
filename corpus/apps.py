from django.apps import AppConfig

from corpus.removal import ERASERS


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        ERASERS.append("corpus.repeats.erase")
