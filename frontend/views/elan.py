"""ELAN files to download: a recording's turns or drafts, and a transcript with its corrections."""

from io import BytesIO

from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from corpus import builds
from corpus.gates import Role
from experiments.drafts.elan import drafts_file
from frontend.pages import page_of, telling_why_not
from review import permissions, unwritten, working_copies


def corrections(request: HttpRequest) -> HttpResponse:
    page = page_of(request, unwritten.recordings_with_lines(request.user).only("pk"))
    context = {"page": page, "rows": unwritten.lines_in(page.rows)}
    return render(request, "corrections.html", context)


def of_turns(request: HttpRequest, pk: int) -> HttpResponseBase:
    """A POST has the turns found first."""
    role = Role.REVIEWER if request.method == "POST" else Role.VIEWER
    recording = permissions.recording(request.user, pk, role)
    with telling_why_not(request):
        if request.method != "POST":
            return _download(working_copies.turns_file(recording))
        builds.start_errand(recording)
    return redirect("recording", pk)


def corrected(request: HttpRequest, pk: int) -> HttpResponseBase:
    annotated = permissions.elan_file(request.user, pk)
    with telling_why_not(request):
        return _download(working_copies.corrected_file(annotated))

    if annotated.recording_id:
        return redirect("recording", annotated.recording_id)
    return redirect("overview")


def of_drafts(request: HttpRequest, pk: int) -> HttpResponseBase:
    recording = permissions.recording(request.user, pk)
    with telling_why_not(request):
        return _download(drafts_file(recording))
    return redirect("recording", pk)


def _download(file: working_copies.ElanFile) -> FileResponse:
    return FileResponse(BytesIO(file.content), as_attachment=True, filename=file.name)
