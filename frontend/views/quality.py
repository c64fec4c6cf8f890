"""The queue of recordings that may be too noisy, and the page on which a person decides."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus import home
from corpus.gates import visible_to
from frontend import pages
from review import decisions, evidence, queues


def queue(request: HttpRequest) -> HttpResponse:
    waiting = queues.borderline(visible_to(request.user))
    page = pages.page_of(request, waiting.select_related("file").defer("file__facts"))
    return render(request, "review/qualities.html", {"page": page})


def recording(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(pages.visible_recordings(request), pk=pk)
    next_id = pages.following(queues.borderline(visible_to(request.user)), pk)

    if request.method == "POST":
        accept = pages.is_accepted(request)
        with pages.telling_why_not(request):
            seen = request.POST.get("seen", "")
            decisions.decide_quality(found, seen, accept, pages.author(request))
            messages.success(request, f"{'Accepted' if accept else 'Rejected'} {found.file.path}.")
            return pages.onwards(next_id, "borderline", "quality")
        return redirect("borderline", pk)

    context = {"recording": found, "samples": evidence.clip_samples(found), "next_id": next_id}
    with pages.telling_why_not(request):
        context["limits"] = home.settings().quality
    return render(request, "review/quality.html", context)
