"""Limits on how often something may be tried, counted in the database for all processes."""

import ipaddress
import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import models, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from corpus.pipeline.errors import Refusal


class Attempt(models.Model):
    bucket = models.CharField(max_length=32, help_text="A keyed digest, so no address is stored")
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["bucket", "expires_at"], name="attempt_in_bucket")]


class Throttled(Refusal):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = math.ceil(wait.total_seconds())
        self.minutes = math.ceil(self.seconds / 60)
        super().__init__(f"Too many attempts. Try again in {self.minutes} min.")


@dataclass(frozen=True)
class Limit:
    """At most `count` attempts in any `period`, by everyone together unless it is `of` someone."""

    name: str
    count: int
    period: timedelta
    who: str = ""

    def of(self, who: object) -> "Limit":
        return Limit(self.name, self.count, self.period, str(who))

    def of_address(self, address: str) -> "Limit":
        return self.of(subscriber_at(address))

    @property
    def bucket(self) -> str:
        salt = f"throttle {self.name} {self.period}"
        return salted_hmac(salt, self.who, algorithm="sha256").hexdigest()[:32]


def subscriber_at(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    try:
        ip = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))


def check(*limits: Limit, cost: int = 1) -> None:
    """Raise `Throttled` unless each has room. Nothing is counted."""
    now = timezone.now()
    if wait := max(_wait(limit, cost, now) for limit in limits):
        raise Throttled(wait)


def spend(*limits: Limit, cost: int = 1) -> None:
    """Count an attempt against all of them or, raising `Throttled`, against none."""
    check(*limits, cost=cost)  # a flood is refused without waiting for its turn to write

    with transaction.atomic():
        check(*limits, cost=cost)
        now = timezone.now()
        Attempt.objects.filter(expires_at__lte=now).delete()
        Attempt.objects.bulk_create(
            Attempt(bucket=limit.bucket, expires_at=now + limit.period) for limit in limits * cost
        )


def allows(*limits: Limit, cost: int = 1) -> bool:
    """`spend`, for what is merely left undone past its limit."""
    try:
        spend(*limits, cost=cost)
    except Throttled:
        return False
    return True


def forgive(limit: Limit) -> None:
    """Start its count again, as after a right password."""
    Attempt.objects.filter(bucket=limit.bucket).delete()


def _wait(limit: Limit, cost: int, now: datetime) -> timedelta:
    room = limit.count - cost
    if room < 0:
        return limit.period

    counted = Attempt.objects.filter(bucket=limit.bucket, expires_at__gt=now)
    in_the_way = counted.order_by("-expires_at")[room : room + 1].first()
    return in_the_way.expires_at - now if in_the_way else timedelta(0)
