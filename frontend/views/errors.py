"""What a person is told of a filter that makes no sense, or a database that is away."""

import sys

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views import defaults

from corpus.statistics.scope import BadFilter
from corpus.storage import outage, storage_failure


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    problem = str(exception) if isinstance(exception, BadFilter) else ""
    return render(request, "400.html", {"problem": problem}, status=400)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it while it handles the exception. It cannot count on the database."""
    error = sys.exception()
    if error and (outage(error) or storage_failure(error)):
        message = "Tiercel cannot use its database just now. Try again soon, or tell an admin."
        return HttpResponse(message, "text/plain; charset=utf-8", 503, headers={"Retry-After": "5"})
    return defaults.server_error(request)
