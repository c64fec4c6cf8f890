"""Statistics, for those with a role and, where an admin has chosen so, for everyone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from corpus.models import Coverage
from corpus.pipeline.coverage import SHIPPED
from corpus.pipeline.histograms import MEASURES
from corpus.pipeline.languages import CREDIT
from corpus.statistics import coverage, tables
from corpus.statistics.census import LANGUAGE_SORTS, Census, LanguageForm
from corpus.statistics.scope import NONE, Scope, cleaned
from frontend.charts import chart_of
from frontend.filter_form import filter_form
from frontend.pages import page_by_position, telling_why_not, whole_number
from frontend.tables import Links, as_csv, as_html, as_options
from review import permissions

_ROWS_SHOWN = {"map": 0, "languages": 15, "families": 20}  # the rest are a link away
DISTRIBUTIONS = [measure.name for measure in MEASURES]


@login_not_required
def statistics(request: HttpRequest) -> HttpResponse:
    if not permissions.has_statistics(request.user):
        return redirect_to_login(request.get_full_path())

    census = Census(request.user, Scope.parse(request.GET))
    context = panels(census, tables.TABLES) | {"credit": CREDIT}
    context |= filter_form(request, census.asked, is_statistics=True)
    return render(request, "explore/statistics.html", context)


@login_not_required
def table(request: HttpRequest, name: str) -> HttpResponse:
    """One table whole, as a page or as CSV."""
    if not permissions.has_statistics(request.user):
        return redirect_to_login(request.get_full_path())
    if name not in tables.TABLES:
        raise Http404

    census = Census(request.user, Scope.parse(request.GET))
    if name == "languages":
        rows = census.chosen_languages(**cleaned(LanguageForm(request.GET)))
        found = tables.languages(census, rows)
    else:
        found = tables.TABLES[name](census)
    if request.GET.get("format") == "csv":
        return as_csv(name, found.cells())

    page = page_by_position(request, found.rows.__getitem__)
    context = {
        "table": found,
        "html": as_html(replace(found, rows=page.rows), _links(census)),
        "page": page,
        "orders": as_options([(one, one) for one in LANGUAGE_SORTS], request.GET.get("order")),
        **filter_form(request, census.asked, ["order"], is_statistics=True),
    }
    return render(request, "explore/table.html", context)


def family(request: HttpRequest, name: str) -> HttpResponse:
    census = Census(request.user, Scope(family=name))
    if not census.asked.tallies(request.user).exists():
        raise Http404

    shown = ["map", "languages", "domains", "splits", "funnel"]
    title = "Languages of no known family" if name == NONE else name
    return render(request, "explore/family.html", panels(census, shown) | {"name": title})


def models(request: HttpRequest) -> HttpResponse:
    permissions.admin(request.user)
    if request.method == "POST":
        with telling_why_not(request):
            if "delete" in request.POST:
                Coverage.objects.filter(pk=whole_number(request.POST["delete"])).delete()
            else:
                coverage.save_model(request.POST.get("name", ""), request.POST.get("codes", ""))
            messages.success(request, "Saved.")
            return redirect("models")

    context = {"shipped": SHIPPED, "added": Coverage.objects.order_by("name")}
    return render(request, "explore/models.html", context)


def panels(census: Census, names: Iterable[str]) -> dict[str, Any]:
    """The headline figures, and these tables with their charts."""
    links = _links(census)
    query = links.to("languages").partition("?")[2]

    shown = {}
    for name in names:
        found, most = tables.TABLES[name](census), _ROWS_SHOWN.get(name)
        shown[name] = {
            "table": found,
            "html": as_html(found, links, most) if most != 0 else "",
            "chart": chart_of(found, links),
            "address": f"{reverse('table', args=[name])}?{query}",
            "is_cut_short": most is not None and len(found.rows) > most,
        }

    return {
        "totals": census.totals,
        "query": query,
        "behind": links.to("segments"),
        "panels": shown,
        "distributions": [shown[name] for name in DISTRIBUTIONS if name in shown],
    }


def _links(census: Census) -> Links:
    return Links(census.scope.filters, is_outsider=census.is_public)
