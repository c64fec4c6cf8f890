"""The tier queue, and the page on which a person hears a tier and decides."""

from django.contrib import messages
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.gates import visible_to
from corpus.models import Tier
from frontend.pages import PAGE_ROWS, author, following, is_accepted, onwards, telling_why_not
from review import decisions, evidence, queues


def queue(request: HttpRequest) -> HttpResponse:
    waiting = queues.tiers(visible_to(request.user))
    related = waiting.select_related("annotation_file__file", "annotation_file__collection")
    context = {
        "tiers": related.defer("annotation_file__file__facts")[:PAGE_ROWS],
        "speech_ms": waiting.aggregate(ms=Sum("speech_ms", default=0))["ms"],
    }
    return render(request, "review/tiers.html", context)


def tier(request: HttpRequest, pk: int) -> HttpResponse:
    collections = visible_to(request.user)
    found = get_object_or_404(Tier, pk=pk, annotation_file__collection__in=collections)
    annotated, waiting = found.annotation_file, queues.tiers(collections)
    next_id = following(waiting, found.pk)

    if request.method == "POST":
        was_waiting, accept = waiting.filter(pk=pk).exists(), is_accepted(request)
        with telling_why_not(request):
            decisions.decide_tier(found, request.POST.get("seen", ""), accept, author(request))
            messages.success(request, f"{'Accepted' if accept else 'Rejected'} “{found.name}”.")
            if was_waiting:
                return onwards(next_id, "tier", "tiers")
        return redirect("tier", pk)

    samples = []
    with telling_why_not(request):
        samples = evidence.tier_samples(found)

    context = {
        "tier": found,
        "annotated": annotated,
        "samples": [(one, one.span.shifted(annotated.origin_ms)) for one in samples],
        "siblings": annotated.tiers.filter(annotations__gt=0).order_by("position"),
        "next_id": next_id,
    }
    return render(request, "review/tier.html", context)
