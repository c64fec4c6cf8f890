"""Turning the alignment checks on and off."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.pipeline.alignment.settings import DEFAULT_MODEL
from corpus.pipeline.checks.found.alignment import MISFIT
from experiments import extra
from experiments.alignment.choice import rebuild_with
from experiments.alignment.standing import WHY_UNJUDGED, standing_of
from frontend.pages import telling_why_not
from review import permissions


def aligner(request: HttpRequest, pk: int) -> HttpResponse:
    archive, typed = permissions.archive(request.user, pk), request.POST.get("model", "")
    if request.method == "POST":
        with telling_why_not(request):
            given = "off" if "off" in request.POST else typed.strip() or "default"
            return redirect("build", rebuild_with(archive, given).pk)

    standing = standing_of(archive)
    context = {
        "archive": archive,
        "standing": standing,
        "model": typed or standing.model or DEFAULT_MODEL,
        "default_model": DEFAULT_MODEL,
        "check": MISFIT,
        "why_unjudged": WHY_UNJUDGED,
        "how_to_add": "" if extra.is_installed() else extra.HOW_TO_ADD,
    }
    return render(request, "aligner.html", context, status=400 if request.POST else 200)
