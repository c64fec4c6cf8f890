"""An admin's tables of access terms and genres."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.models import Archive
from corpus.pipeline.metadata.domains import DOMAINS
from frontend.pages import admin, telling_why_not, whole_number
from review import decisions, desk
from review.terms import access_terms, genres


def terms(request: HttpRequest) -> HttpResponse:
    user = admin(request)

    if request.method == "POST":
        archive = get_object_or_404(Archive, pk=whole_number(request.POST.get("archive")))
        save = (
            decisions.map_access if request.POST.get("table") == "access" else decisions.map_genre
        )
        with telling_why_not(request), desk.acting(user, "Mapped a term") as action:
            save(action, archive, request.POST.get("text", ""), request.POST.get("meaning", ""))
            messages.success(request, "Saved.")
        return redirect("terms")

    archives = Archive.objects.order_by("-pk")
    context = {
        "archives": archives,
        "access_terms": [term for one in archives for term in access_terms(one)],
        "genres": [term for one in archives for term in genres(one)],
        "levels": decisions.ACCESS_LEVELS,
        "domains": DOMAINS,
    }
    return render(request, "terms.html", context)
