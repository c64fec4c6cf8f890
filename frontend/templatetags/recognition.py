from typing import Any

from django import template

from corpus.models import Segment
from experiments.runs import mistakes
from frontend.filters import address_of
from review.queues import SEGMENTS

register = template.Library()


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


@register.filter
def points(difference: float) -> str:
    return f"{100 * difference:+.1f}".replace("-", "−")


@register.filter
def on_the_workbench(segment: Segment) -> str:
    return address_of(SEGMENTS.item(segment))


@register.inclusion_tag("runs/on_segment.html", takes_context=True)
def what_was_heard(context: template.RequestContext, segment: Segment) -> dict[str, Any]:
    """A system's line for the segment, when the address names one."""
    request = context.request
    line = request.GET.get("line", "")
    is_named = line.isascii() and line.isdigit() and len(line) < 16
    return {"mistake": mistakes.on_segment(request.user, segment, int(line)) if is_named else None}
