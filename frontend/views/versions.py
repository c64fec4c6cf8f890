"""The queue of recordings whose transcripts disagree, and the diff from which a person chooses."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.gates import visible_to
from frontend import pages
from review import decisions, evidence, queues


def queue(request: HttpRequest) -> HttpResponse:
    waiting = queues.versions(visible_to(request.user))
    page = pages.page_of(request, waiting.select_related("file", "session__collection"))
    return render(request, "review/versions.html", {"page": page})


def version(request: HttpRequest, pk: int) -> HttpResponse:
    recording = get_object_or_404(pages.visible_recordings(request), pk=pk)
    next_id = pages.following(queues.versions(visible_to(request.user)), pk)

    if request.method == "POST":
        chosen = get_object_or_404(recording.annotation_files, key=request.POST.get("version"))
        with pages.telling_why_not(request):
            seen = request.POST.get("seen", "")
            decisions.choose_version(recording, seen, chosen, pages.author(request))
            messages.success(request, f"Where versions differ, {chosen.file.path} stands.")
            return pages.onwards(next_id, "version", "versions")
        return redirect("version", pk)

    versions, differences = evidence.differences(recording)
    context = {
        "recording": recording,
        "versions": versions or recording.annotation_files.order_by("file__path"),
        "differences": differences,
        "is_cut_short": len(differences) == evidence.MOST_CONFLICTS,
        "next_id": next_id,
    }
    return render(request, "review/version.html", context)
