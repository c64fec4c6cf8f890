"""Making and revoking listening links."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from frontend.pages import page_of, telling_why_not, whole_number
from frontend.views.requests import scope
from review import permissions
from review.links import link_to
from review.requests import listening


def links(request: HttpRequest) -> HttpResponse:
    user, found = permissions.steward(request.user), None
    if number := whole_number(request.GET.get("request"), default=0):
        found, _ = permissions.removal_request(user, number)

    if request.method == "POST":
        with telling_why_not(request):
            if request.POST.get("do") == "revoke":
                listening.revoke(whole_number(request.POST.get("id")), user)
                messages.success(request, "That link no longer works.")
            else:
                days = whole_number(request.POST.get("days"))
                listening.make(scope.posted_hold(request), days, user, found)
                messages.success(request, "The link is on their page." if found else "Link made.")
            return redirect("request", found.pk) if found else redirect("listening-links")

    page = page_of(request, listening.links_for(user).select_related("recording__file", "made_by"))
    context: dict[str, object] = {
        "found": found,
        "page": page,
        "rows": [
            (link, link_to(request, "listen", listening.token_of(link))) for link in page.rows
        ],
        "max_days": listening.MAX_DAYS,
    }
    context |= scope.search(request, user, only="recording")
    return render(request, "requests/links.html", context)
