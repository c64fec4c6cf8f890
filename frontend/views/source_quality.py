"""Source quality: the collections and recordings that the checks flag most, and their segments."""

from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from corpus.flags import listing
from corpus.flags.focus import Focus
from corpus.gates import visible_to
from corpus.pipeline.checks.confidence import CHECKS
from corpus.pipeline.reasons import Reason
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.search.finding import MAX_DOWNLOAD
from corpus.search.query import COLUMNS
from corpus.search.recordings import visible_recordings
from corpus.statistics.scope import BadFilter, cleaned
from experiments.not_running import checks_not_running
from frontend.flag_tables import ROWS, table_of
from frontend.pages import page_by_position
from frontend.tables import Links, as_csv, as_html, as_options
from review.queues import SEGMENTS

_ROWS_SHOWN = {"collections": 10, "recordings": 20, "checks": 100}  # the rest are a link away


def overview(request: HttpRequest) -> HttpResponse:
    focus = Focus.parse(request.GET)
    panels = []
    for name in ["checks"] if focus.recording else ROWS:
        most = _ROWS_SHOWN[name]
        found = table_of(name, ROWS[name](request.user, focus, slice(most + 1)))
        if found.rows:
            html = as_html(found, Links(focus.filters), most)
            panels.append((found, html, len(found.rows) > most))

    context = {
        "panels": panels,
        "count": listing.count(request.user, focus, only_waiting=False),
        "not_running": checks_not_running(request.user),
    }
    return _render(request, "overview", focus, context)


def table(request: HttpRequest, name: str) -> HttpResponse:
    """One table whole, as a page or as CSV."""
    if name not in ROWS:
        raise Http404

    focus = Focus.parse(request.GET)
    if request.GET.get("format") == "csv":
        whole = table_of(name, ROWS[name](request.user, focus, slice(None)))
        return as_csv(f"flagged-{name}", whole.cells())

    page = page_by_position(request, partial(ROWS[name], request.user, focus))
    found = table_of(name, page.rows)
    context = {"table": found, "html": as_html(found, Links(focus.filters)), "page": page}
    return _render(request, "table", focus, context)


def segments(request: HttpRequest) -> HttpResponse:
    focus = Focus.parse(request.GET)
    only_waiting = bool(cleaned(listing.WaitingForm(request.GET))["waiting"])
    count = listing.count(request.user, focus, only_waiting)
    lines_at = partial(listing.flagged_lines, request.user, focus, only_waiting)

    if request.GET.get("format") == "csv":
        if count > MAX_DOWNLOAD:
            raise BadFilter(f"That is more than {MAX_DOWNLOAD:,} lines. Narrow the filters.")
        every = lines_at(slice(0, count))
        rows = ([*(getattr(line, one) for one in COLUMNS), " ".join(own)] for line, own in every)
        return as_csv("flagged-segments", [[*COLUMNS, "checks"], *rows])

    page = page_by_position(request, lines_at)
    context = {
        "count": count,
        "can_download": 0 < count <= MAX_DOWNLOAD,
        "only_waiting": only_waiting,
        "rows": [
            (line, SEGMENTS.item(line), Reason(line.state), [CHECKS[name] for name in names])
            for line, names in page.rows
        ],
        "page": page,
    }
    return _render(request, "segments", focus, context)


def _render(request: HttpRequest, page: str, focus: Focus, context: dict[str, Any]) -> HttpResponse:
    checks = sorted(((name, one.label) for name, one in CHECKS.items()), key=lambda pair: pair[1])
    collections = visible_to(request.user).order_by("name").values_list("pk", "name")
    subsets = [(LABELLED, "Transcribed"), (UNLABELLED, "Untranscribed")]
    recordings = visible_recordings(request.user).select_related("file")

    context |= {
        "check": CHECKS.get(focus.check),
        "checks": as_options([("", "Any that holds back"), *checks], focus.check),
        "collections": as_options([("", "All"), *collections], focus.collection),
        "subsets": as_options(subsets, focus.subset),
        "recording": recordings.filter(pk=focus.recording).first() if focus.recording else None,
    }
    return render(request, f"source_quality/{page}.html", context)
