"""Saying which filter of a page's address makes no sense."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpus.statistics.scope import BadFilter


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    problem = str(exception) if isinstance(exception, BadFilter) else ""
    return render(request, "400.html", {"problem": problem}, status=400)
