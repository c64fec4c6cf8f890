from django.db.models import QuerySet
from django.http import HttpRequest

from corpus import home
from corpus.models import Recording
from frontend.pages import is_accepted, page_of
from review import answers, evidence
from review.desk import Answer


def listed(request: HttpRequest, rows: QuerySet[Recording]) -> dict[str, object]:
    page = page_of(request, rows.select_related("file").defer("file__facts"))
    return {"page": page, "rows": page.rows}


def shown(request: HttpRequest, recording: Recording) -> dict[str, object]:
    samples = evidence.clip_samples(recording)
    return {"recording": recording, "samples": samples, "limits": home.settings().quality}


def answer(request: HttpRequest, recording: Recording) -> Answer:
    return answers.on_quality(recording, is_accepted(request))
