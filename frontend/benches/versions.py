from django.db.models import QuerySet
from django.http import HttpRequest

from corpus.models import Recording
from frontend.pages import page_of
from review import answers, cases, evidence
from review.desk import Answer


def listed(request: HttpRequest, rows: QuerySet[Recording]) -> dict[str, object]:
    page = page_of(request, rows.select_related("file", "session__collection").distinct())
    return {"page": page, "rows": page.rows}


def shown(request: HttpRequest, recording: Recording) -> dict[str, object]:
    versions, differences = cases.of_versions(recording)
    return {
        "recording": recording,
        "versions": versions,
        "differences": differences,
        "is_cut_short": len(differences) == evidence.MOST_CONFLICTS,
    }


def answer(request: HttpRequest, recording: Recording) -> Answer:
    return answers.on_versions(recording, request.POST.get("version", ""))
