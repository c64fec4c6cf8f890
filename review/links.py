"""Addresses of pages as other people reach them, which may not be as the sender does."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def public_link(page: str, *parts: object) -> str:
    """Empty if the app has no public address."""
    base = settings.PUBLIC_URL.rstrip("/")
    return base and base + reverse(page, args=parts)


def link_to(request: HttpRequest, page: str, *parts: object) -> str:
    return public_link(page, *parts) or request.build_absolute_uri(reverse(page, args=parts))
