"""The row of filters that statistics and lists share. Every one is in the page's address."""

from collections.abc import Collection

from django.http import HttpRequest

from corpus.statistics.scope import ANY, Scope, choices
from frontend.tables import as_options

_LABELS = {"outcome": "State"}


def filter_form(
    request: HttpRequest, scope: Scope, own: Collection[str] = (), is_statistics: bool = False
) -> dict[str, object]:
    """`own` are the names of the page's other inputs. What has no input is kept, hidden."""
    offered = choices(request.user, with_public=is_statistics)
    blanks = {"release": "Live"}
    if is_statistics:
        blanks["outcome"] = "Ready"
        offered["outcome"][0] = (ANY, "Any")
    if not request.user.is_authenticated:
        del offered["outcome"], offered["release"]

    selects = [
        {
            "name": name,
            "label": _LABELS.get(name, name.capitalize()),
            "options": as_options([("", blanks.get(name, "All")), *values], getattr(scope, name)),
        }
        for name, values in offered.items()
    ]
    shown = {*offered, *own, "after", "cursor", "format"}
    hidden = [(name, value) for name, value in request.GET.items() if value and name not in shown]
    return {"selects": selects, "hidden": hidden, "scope": scope}
