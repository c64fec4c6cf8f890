"""A limit on each address's requests, counted in this process's memory."""

import ipaddress
import threading
from collections import Counter
from time import monotonic

from django.http import HttpRequest, HttpResponse

from frontend.headers import View
from review.throttle import subscriber_at

PER_MINUTE = 12_000
PER_MINUTE_ON_LOOPBACK = 60_000


class RequestRate:
    """All counts start again each minute, so memory is bounded by one minute's requests."""

    def __init__(self, get_response: View) -> None:
        self._get_response = get_response
        self._lock = threading.Lock()
        self._minute = 0
        self._counts: Counter[str] = Counter()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        address = request.META.get("REMOTE_ADDR", "")
        caller = subscriber_at(address)
        limit = PER_MINUTE_ON_LOOPBACK if _is_loopback(address) else PER_MINUTE
        minute, second = divmod(int(monotonic()), 60)
        with self._lock:
            if minute != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[caller] += 1
            is_allowed = self._counts[caller] <= limit

        if is_allowed:
            return self._get_response(request)
        return HttpResponse(
            f"Too many requests. The limit is {limit:,} a minute.\n",
            "text/plain",
            status=429,
            headers={"Retry-After": str(60 - second)},
        )


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False
