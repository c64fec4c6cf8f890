"""A recording's turns as an ELAN file."""

from io import BytesIO
from pathlib import PurePosixPath

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from corpus import builds, turns
from frontend.pages import telling_why_not, visible_recordings


def download(request: HttpRequest, pk: int) -> HttpResponseBase:
    """A POST has the turns found first."""
    recording = get_object_or_404(visible_recordings(request), pk=pk)
    with telling_why_not(request):
        if request.method == "POST":
            builds.start_errand(recording)
        elif turns.has_turns(recording):
            name = PurePosixPath(recording.file.path).stem
            # Saved beside the recording, it must not replace a transcript that is there already.
            name += "_turns.eaf" if recording.annotation_files.exists() else ".eaf"
            return FileResponse(BytesIO(turns.as_eaf(recording)), as_attachment=True, filename=name)
    return redirect("recording", pk)
