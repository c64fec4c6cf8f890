"""Whether the servers that the work depends on are answering."""

from dataclasses import dataclass

from django.conf import settings
from django.db import Error

from corpus.jobs import status, sweeper

_PATIENCE_SECONDS = 2


@dataclass(frozen=True)
class Health:
    database: bool
    broker: bool
    workers: bool  # on a laptop there are none between builds, so this alone is no fault

    @property
    def is_well(self) -> bool:
        return self.database and self.broker


def examine() -> Health:
    try:
        workers = sweeper.live_workers()
    except Error:
        return Health(database=False, broker=broker_answers(), workers=False)
    return Health(database=True, broker=broker_answers(), workers=status.is_listening(workers))


def broker_answers() -> bool:
    """Without Redis it is a file in the home, which each worker makes if need be."""
    if not settings.CELERY_BROKER_URL:
        return True

    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    try:
        with redis.Redis.from_url(
            settings.CELERY_BROKER_URL,
            socket_timeout=_PATIENCE_SECONDS,
            socket_connect_timeout=_PATIENCE_SECONDS,
            retry=Retry(NoBackoff(), 0),
        ) as broker:
            return bool(broker.ping())
    except redis.RedisError:
        return False
