"""Finding what a request means, and adding it to the scope."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.models import Hold, User
from corpus.pipeline.times import parse_stretch
from frontend.pages import telling_why_not
from frontend.views.removal.forms import NAMES
from review import permissions
from review.requests import finding, handling, inbox, references


def find(request: HttpRequest, pk: int) -> HttpResponse:
    found, user = permissions.removal_request(request.user, pk)

    if request.method == "POST":
        with telling_why_not(request):
            handling.widen(found, posted_hold(request), user)
            messages.success(request, "It is in the scope, and on hold.")
            return redirect("request", pk)

    typed = [found.named[name] for name in reversed(NAMES) if name in found.named]
    typed += [found.description] if references.clips_in(found.description) else []
    context = {"found": found, "typed": typed} | search(request, user, "".join(typed[:1]))
    return render(request, "requests/scope.html", context)


def search(
    request: HttpRequest, user: User, default: str = "", only: str = ""
) -> dict[str, object]:
    text, own = request.GET.get("q", default), inbox.stewarded(user)
    names = dict(own.values_list("pk", "name"))
    candidates = finding.candidates(own, text, only)
    return {
        "text": text,
        "candidates": [(one, names[one.scope.collection]) for one in candidates],
        "most": finding.MOST_OF_A_KIND,
    }


def posted_hold(request: HttpRequest) -> Hold:
    if not (scope := references.unsigned(request.POST.get("scope", ""))):
        raise BadRequest("The scope is not one that was offered.")
    return scope.hold(*parse_stretch(request.POST.get("start", ""), request.POST.get("end", "")))
