from django import template

from corpus import repeats
from corpus.models import Segment
from review.queues import SEGMENTS

register = template.Library()


@register.filter
def beside(places: list[list[int]], segment: Segment) -> list[tuple[str, Segment]]:
    """The lines that a finding on the segment names, each with its item."""
    return [(SEGMENTS.item(line), line) for line in repeats.lines_at(places, segment)]
