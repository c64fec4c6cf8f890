from django.apps import AppConfig

from corpus.removal import ERASERS


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        ERASERS.append("review.erasing.erase")
