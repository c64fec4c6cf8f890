"""Runs side by side."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from experiments.runs.comparisons import MOST_RUNS, OnTestSet, compare_runs
from experiments.runs.models import Run
from experiments.runs.selectors import runs_for
from frontend.pages import telling_why_not, whole_number


def compare(request: HttpRequest) -> HttpResponse:
    numbers = sorted(set(map(whole_number, request.GET.getlist("run"))))[: MOST_RUNS + 1]
    runs = {pk: get_object_or_404(runs_for(request.user), pk=pk) for pk in numbers}
    with telling_why_not(request):
        tables = compare_runs(list(runs.values()))
        context = {
            "tables": [_by_language(table, runs) for table in tables],
            "across": [(run, [_macro(table, pk) for table in tables]) for pk, run in runs.items()],
        }
        return render(request, "runs/compare.html", context)
    return redirect("runs")


def _by_language(table: OnTestSet, runs: dict[int, Run]) -> dict[str, Any]:
    standings = table.shared.standings if table.shared else []
    rows = {
        code: [one.languages[code] for one in standings]
        for code in (standings[0].languages if standings else ())
    }
    return {
        "table": table,
        "runs": [runs[pk] for pk in table.run_ids],
        "most_clips": max(table.clips_of_each),
        "rows": [(code, rates, min(one.value for one in rates)) for code, rates in rows.items()],
    }


def _macro(table: OnTestSet, pk: int) -> object:
    if table.shared and pk in table.run_ids:
        return table.shared.standings[table.run_ids.index(pk)].macro
    return None
