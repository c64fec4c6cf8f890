"""Correcting metadata, for one recording or for many."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.gates import Role
from corpus.models import Recording
from corpus.pipeline.metadata.columns import CORRECTABLE
from corpus.pipeline.wording import counted
from corpus.search.recordings import Selection
from frontend.filter_form import filter_form
from frontend.pages import page_of, telling_why_not, whole_number
from review import permissions
from review.corrections import correct_metadata, corrections_of


def in_bulk(request: HttpRequest) -> HttpResponse:
    user, selection = permissions.steward(request.user), Selection.parse(request.GET)
    chosen = selection.recordings(user, Role.STEWARD)

    if request.method == "POST":
        if request.POST.get("scope") != "all":
            chosen = chosen.filter(pk__in=map(whole_number, request.POST.getlist("recording")))
        with telling_why_not(request):
            values = [(request.POST.get("column", ""), request.POST.get("value", ""))]
            count = correct_metadata(user, chosen, values)
            messages.success(request, f"Corrected {counted(count, 'recording')}.")
        return redirect(request.get_full_path())

    page = page_of(request, chosen.select_related("file", "session__collection"))
    corrections = corrections_of(page.rows)
    rows = [(one, one.fields | corrections[one.pk]) for one in page.rows]
    context = {"page": page, "rows": rows, "count": chosen.count(), "columns": CORRECTABLE}
    return render(request, "metadata.html", context | filter_form(request, selection.scope, ["q"]))


def of_recording(request: HttpRequest, pk: int) -> HttpResponse:
    user = permissions.steward(request.user)
    recording = permissions.recording(user, pk, Role.STEWARD)
    typed = corrections = corrections_of([recording])[pk]

    if request.method == "POST":
        typed = {column: request.POST.get(column, "").strip() for column in CORRECTABLE}
        changes = [
            (name, text) for name, text in typed.items() if text != corrections.get(name, "")
        ]
        with telling_why_not(request):
            correct_metadata(user, Recording.objects.filter(pk=pk), changes)
            messages.success(request, f"Corrected {counted(len(changes), 'field')}.")
            return redirect("recording", pk)

    fields = [
        (name, column, recording.fields.get(name, ""), typed.get(name, ""))
        for name, column in CORRECTABLE.items()
    ]
    return render(request, "correct.html", {"recording": recording, "fields": fields})
