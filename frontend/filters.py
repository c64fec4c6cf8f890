"""Template filters, available on every page."""

from django import template
from django.urls import reverse

from corpus.pipeline import wording
from corpus.pipeline.reasons import Reason

register = template.Library()
register.filter(wording.clock)
register.filter(wording.hours)
register.filter(wording.counted)


@register.filter
def moment(ms: int) -> str:
    """2:03.4, as a place in a recording."""
    minutes, tenths = divmod(max(ms, 0) // 100, 600)
    return f"{minutes}:{tenths / 10:04.1f}"


@register.filter
def page_of(reason: Reason) -> str:
    """The address at which a person settles it."""
    address = reverse(reason.page.lower())
    return f"{address}?reason={reason}" if reason.page == "Metadata" else address
