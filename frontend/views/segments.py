"""The list of segments, which with a search is a concordance."""

from collections.abc import Iterator

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from corpus.gates import Role, visible_to
from corpus.pipeline.errors import Refusal
from corpus.pipeline.histograms import MEASURES
from corpus.pipeline.reasons import Reason
from corpus.pipeline.wording import counted
from corpus.search import finding
from corpus.search.lines import Line
from corpus.search.query import COLUMNS, NO, SORTS, YES, Query, QueryForm
from frontend.filter_form import filter_form
from frontend.pages import telling_why_not, whole_number
from frontend.tables import as_csv, as_options
from review import permissions, sending
from review.queues import SEGMENTS

PAGE_LINES = 50

_RANGES = [("start", "Start", "s"), *((one.name, one.label, one.unit) for one in MEASURES)]
_WITH_INPUTS = QueryForm.base_fields.keys() - {"session", "recording", "speaker"}
_ALWAYS_SHOWN = {"q", "mode", "field", "diacritics", "case", "cursor"}
_NOT_SHOWN = (
    "collection",
    "session",
    "domain",
    "split",
    "start",
    "c50",
    "rate",
    "checked",
    "overlap",
)
_SORT_LABELS = {
    "before": "words before the match",
    "match": "the match",
    "after": "words after the match",
    "rate": "speaking rate",
    "snr": "SNR",
    "c50": "C50",
}


def segments(request: HttpRequest) -> HttpResponse:
    query = Query.parse(request.GET)
    if request.method == "POST":
        with telling_why_not(request):
            _send(request, query)
        return redirect(request.get_full_path())

    found, problem = finding.Found([], ""), ""
    try:
        if request.GET.get("format") == "csv":
            lines = finding.find_all(request.user, query)
            rows = ([getattr(line, name) for name in COLUMNS] for line in lines)
            return as_csv("segments", [list(COLUMNS), *rows])
        found = finding.find(request.user, query, request.GET.get("cursor", ""), PAGE_LINES)
    except Refusal as refusal:
        problem = str(refusal)

    sorts = [
        (sign + name, f"{_SORT_LABELS.get(name, name)}{words}")
        for name in SORTS
        for sign, words in (("", ""), ("-", ", reversed"))
    ]
    context = {
        "query": query,
        "found": found,
        "problem": problem,
        "rows": list(_rows(found.lines, query)),
        "flags": [
            (
                name,
                label,
                as_options([("", "Either"), (YES, "Yes"), (NO, "No")], request.GET.get(name)),
            )
            for name, label in (("checked", "Checked by a person"), ("overlap", "Overlapped"))
        ],
        "is_filtered": any(request.GET[name] for name in request.GET.keys() - _ALWAYS_SHOWN),
        "count": finding.count(request.user, query),
        "sorts": as_options([("", "corpus order"), *sorts], request.GET.get("sort")),
        "ranges": [
            (name, label, unit, request.GET.get(f"{name}_from"), request.GET.get(f"{name}_below"))
            for name, label, unit in _RANGES
        ],
        "can_send": not query.scope.release and visible_to(request.user, Role.REVIEWER).exists(),
        **filter_form(request, query.scope, _WITH_INPUTS),
    }
    return render(request, "explore/segments.html", context, status=400 if problem else 200)


def _rows(lines: list[Line], query: Query) -> Iterator[tuple[object, ...]]:
    """Each line with its state, its match, its page on the workbench and what it is sorted by."""
    queue = reverse(SEGMENTS.name)
    for line in lines:
        item = f"{queue}{SEGMENTS.item(line).partition('/')[2]}/" if line.id else ""
        is_unseen = query.sort in _NOT_SHOWN
        sorted_by = f"{query.sort} {getattr(line, query.sort)}" if is_unseen else ""
        yield line, Reason(line.state), query.match_in(line.text, line.translation), item, sorted_by


def _send(request: HttpRequest, query: Query) -> None:
    if "all" in request.POST:
        lines = finding.find_all(request.user, query, sending.MAX_SENT)
        ids = [line.id for line in lines if line.id]
    else:
        ids = list(map(whole_number, request.POST.getlist("segment")))

    sent = sending.send_to_review(permissions.author(request.user), ids)
    rest = " The others are there already, are left out anyway, or are not yours to review."
    messages.success(request, f"Sent {counted(sent, 'line')} to review.{rest * (sent < len(ids))}")
