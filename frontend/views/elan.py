"""ELAN files to download: a recording's turns, and a transcript with its corrections."""

from io import BytesIO
from pathlib import PurePosixPath

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from corpus import builds, turns
from corpus.corrected import as_corrected_eaf
from corpus.gates import Role, visible_to
from corpus.models import AnnotationFile
from frontend.pages import telling_why_not, visible_recordings


def of_turns(request: HttpRequest, pk: int) -> HttpResponseBase:
    """A POST has the turns found first."""
    role = Role.REVIEWER if request.method == "POST" else Role.VIEWER
    recording = get_object_or_404(visible_recordings(request, role), pk=pk)
    with telling_why_not(request):
        if request.method == "POST":
            builds.start_errand(recording)
        elif turns.has_turns(recording):
            name = PurePosixPath(recording.file.path).stem
            # Saved beside the recording, it must not replace a transcript that is there already.
            name += "_turns.eaf" if recording.annotation_files.exists() else ".eaf"
            return FileResponse(BytesIO(turns.as_eaf(recording)), as_attachment=True, filename=name)
    return redirect("recording", pk)


def corrected(request: HttpRequest, pk: int) -> HttpResponseBase:
    """Any role on the collection will do. No licence is needed, since nothing is published."""
    files = AnnotationFile.objects.filter(
        collection__in=visible_to(request.user), file__is_present=True
    )
    annotated = get_object_or_404(files, pk=pk, file__path__iendswith=".eaf")
    with telling_why_not(request):
        content, name = as_corrected_eaf(annotated), PurePosixPath(annotated.file.path).name
        return FileResponse(BytesIO(content), as_attachment=True, filename=name)
    return (
        redirect("recording", annotated.recording_id)
        if annotated.recording_id
        else redirect("overview")
    )
