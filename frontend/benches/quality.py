from django.db.models import QuerySet
from django.http import HttpRequest

from corpus import home
from corpus.models import Recording
from frontend.pages import is_accepted, page_of
from review import decisions, evidence
from review.desk import Answer


def listed(request: HttpRequest, rows: QuerySet[Recording]) -> dict[str, object]:
    page = page_of(request, rows.select_related("file").defer("file__facts"))
    return {"page": page, "rows": page.rows}


def shown(request: HttpRequest, recording: Recording) -> dict[str, object]:
    samples = evidence.clip_samples(recording)
    return {"recording": recording, "samples": samples, "limits": home.settings().quality}


def answer(request: HttpRequest, recording: Recording) -> Answer:
    accept = is_accepted(request)
    return Answer(
        verdict=decisions.verdict_of(accept),
        summary="Accepted as clear enough" if accept else "Rejected for its noise or echo",
        content=None,
        apply=lambda action: decisions.decide_quality(action, recording, accept),
    )
