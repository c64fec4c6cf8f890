"""Waiting for a database that is restarting, or is busy for a long time."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from corpus.storage import outage

_PAUSE_SECONDS = 0.5

Result = TypeVar("Result")
logger = logging.getLogger(__name__)


def persist(attempt: Callable[[], Result], instead: Callable[[], Result] | None = None) -> Result:
    """Try until the database answers. `instead` is what to try after the first failure."""
    from django.db import connection

    is_logged = False
    while True:
        try:
            return attempt()
        except Exception as error:
            if not outage(error):
                raise

        if not is_logged:
            logger.error("The database does not answer. Waiting for it.")
        attempt, is_logged = instead or attempt, True
        connection.close()
        time.sleep(_PAUSE_SECONDS)
