from django.apps import AppConfig
from django.db.backends.signals import connection_created

from corpus import long_lists, regexp
from corpus.removal import ERASERS


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        long_lists.install()
        connection_created.connect(regexp.install)
        ERASERS.append("corpus.repeats.erase")
