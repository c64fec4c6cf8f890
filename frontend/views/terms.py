"""An admin's tables of access terms and genres."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.models import Archive
from corpus.pipeline.metadata.domains import DOMAINS
from frontend.pages import telling_why_not, whole_number
from review import corrections, decisions, permissions
from review.terms import access_terms, genres


def terms(request: HttpRequest) -> HttpResponse:
    user = permissions.admin(request.user)

    if request.method == "POST":
        form, archive = request.POST, whole_number(request.POST.get("archive"))
        with telling_why_not(request):
            text, meaning = form.get("text", ""), form.get("meaning", "")
            corrections.map_term(user, archive, form.get("table") == "access", text, meaning)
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
