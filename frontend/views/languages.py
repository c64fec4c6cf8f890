"""The queue of language names that fit several languages."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.catalogue.rulings import OF_ITS_OWN
from corpus.gates import visible_to
from corpus.pipeline import languages
from frontend.pages import PAGE_ROWS, author, telling_why_not, whole_number
from review import decisions, queues


def queue(request: HttpRequest) -> HttpResponse:
    collections = visible_to(request.user)

    if request.method == "POST":
        collection = get_object_or_404(collections, pk=whole_number(request.POST.get("collection")))
        name = request.POST.get("name", "")
        code = request.POST.get("other", "").strip() or request.POST.get("code", "")
        with telling_why_not(request):
            decisions.settle_language(collection, name, code, author(request))
            messages.success(request, f"“{name}” is settled for {collection.name}.")
        return redirect("languages")

    names = []
    for collection_id, name, count, ms in queues.languages(collections)[:PAGE_ROWS]:
        waiting = queues.recordings(collections).filter(session__collection=collection_id)
        example = waiting.filter(language_name=name).select_related("session__collection")[0]
        names.append(
            {
                "collection": example.session.collection,
                "name": name,
                "count": count,
                "ms": ms,
                "candidates": [languages.by_code(code) for code in example.language_candidates],
            }
        )
    context = {"names": names, "of_its_own": OF_ITS_OWN}
    return render(request, "review/languages.html", context)
