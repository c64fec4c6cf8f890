"""Template filters and tags, available on every page."""

import re
import unicodedata
from collections.abc import Iterable

from django import template
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from corpus.pipeline import wording
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span

register = template.Library()
register.filter(wording.clock)
register.filter(wording.hours)
register.filter(wording.counted)
register.filter(wording.moment)


@register.filter
def in_hours(hours: float) -> str:
    return wording.hours(round(hours * 3_600_000))


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def with_code(message: str) -> SafeString:
    """What stands between backticks is shown as code."""
    return SafeString(re.sub("`([^`]+)`", r"<code>\1</code>", escape(message)))


@register.filter
def page_of(reason: Reason) -> str:
    """The address at which a person settles it."""
    address = reverse(reason.page.lower())
    return f"{address}?outcome={reason}" if reason.page == "Metadata" else address


@register.filter
def address_of(item: str) -> str:
    """Of an item's page on the workbench."""
    queue, _, slug = item.partition("/")
    return reverse("item", args=[queue, slug])


@register.filter
def seconds(ms: int) -> str:
    return f"{ms / 1000:.3f}"


@register.filter
def on_a_base(letter: str) -> str:
    """A combining mark is shown on a dotted circle."""
    return f"◌{letter}" if unicodedata.category(letter[0]).startswith("M") else letter


@register.filter
def as_pairs(spans: Iterable[Span]) -> str:
    return " ".join(f"{start},{end}" for start, end in spans)


@register.filter
def startswith(text: str, start: str) -> bool:
    return text.startswith(start)


@register.simple_block_tag
def table(content: SafeString, style: str = "") -> SafeString:
    """One that is wider than the screen scrolls by itself, from the keyboard too."""
    classes = f"table {style}".strip()
    return format_html('<div class="{}" tabindex="0"><table>{}</table></div>', classes, content)
