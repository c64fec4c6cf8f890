from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from corpus.models import Recording
from frontend.pages import page_of
from review import decisions, evidence
from review.desk import Answer


def listed(request: HttpRequest, rows: QuerySet[Recording]) -> dict[str, object]:
    page = page_of(request, rows.select_related("file", "session__collection").distinct())
    return {"page": page, "rows": page.rows}


def shown(request: HttpRequest, recording: Recording) -> dict[str, object]:
    versions, differences = evidence.differences(recording)
    return {
        "recording": recording,
        "versions": versions or recording.annotation_files.order_by("file__path"),
        "differences": differences,
        "is_cut_short": len(differences) == evidence.MOST_CONFLICTS,
    }


def answer(request: HttpRequest, recording: Recording) -> Answer:
    chosen = get_object_or_404(recording.annotation_files, key=request.POST.get("version"))
    return Answer(
        verdict=chosen.key,
        summary=f"Chose {chosen.file.path}",
        content=None,
        apply=lambda action: decisions.choose_version(action, recording, chosen),
    )
