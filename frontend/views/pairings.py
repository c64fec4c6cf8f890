"""The pairing queue, and the page on which a person matches an annotation file to a recording."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.gates import visible_to
from corpus.models import AnnotationFile
from frontend import pages
from review import decisions, evidence, queues

_MOST_FOUND = 5


def queue(request: HttpRequest) -> HttpResponse:
    collections = visible_to(request.user)
    alone = AnnotationFile.objects.filter(
        state=AnnotationFile.State.NO_AUDIO, collection__in=collections
    )
    files = (queues.pairings(collections) | alone).select_related("file", "collection")
    page = pages.page_of(request, files.defer("file__facts"))
    return render(request, "review/pairings.html", {"page": page})


def pairing(request: HttpRequest, pk: int) -> HttpResponse:
    collections = visible_to(request.user)
    annotated = get_object_or_404(AnnotationFile, pk=pk, collection__in=collections)
    recordings = pages.visible_recordings(request).filter(archive=annotated.file.archive_id)
    next_id = pages.following(queues.pairings(collections), pk)

    if request.method == "POST":
        key = request.POST.get("recording")
        chosen = get_object_or_404(recordings, key=key) if key else None
        with pages.telling_why_not(request):
            seen = request.POST.get("seen", "")
            decisions.choose_pairing(annotated, seen, chosen, pages.author(request))
            outcome = f"belongs to {chosen.file.path}" if chosen else "belongs to no recording"
            messages.success(request, f"{annotated.file.path} {outcome}.")
            return pages.onwards(next_id, "pairing", "pairings")
        return redirect("pairing", pk)

    samples = []
    with pages.telling_why_not(request):
        samples = evidence.pairing_samples(annotated)

    offered = {one["recording"]: one for one in annotated.candidates}
    if words := request.GET.get("q", "").strip():
        named = recordings.filter(file__path__icontains=words)[:_MOST_FOUND]
        offered = {one.key: offered.get(one.key, {"origin_ms": 0}) for one in named}

    by_key = {one.key: one for one in recordings.filter(key__in=offered).select_related("file")}
    candidates = [
        {
            **clues,
            "recording": by_key[key],
            "overrun_ms": max(0, annotated.end_ms + clues["origin_ms"] - by_key[key].duration_ms),
            "samples": [(one, one.span.shifted(clues["origin_ms"])) for one in samples],
        }
        for key, clues in offered.items()
        if key in by_key
    ]
    context = {"annotated": annotated, "candidates": candidates, "next_id": next_id}
    return render(request, "review/pairing.html", context)
