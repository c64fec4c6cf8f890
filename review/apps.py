from django.apps import AppConfig

from corpus.removal import ERASERS


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        ERASERS.extend(["review.erasing.erase", "review.requests.erasing.erase"])
