from django.db.models import QuerySet
from django.http import HttpRequest

from corpus.catalogue.rulings import OF_ITS_OWN
from corpus.models import Recording
from frontend.pages import page_of
from review import answers, cases
from review.desk import Answer


def listed(request: HttpRequest, rows: QuerySet[Recording]) -> dict[str, object]:
    page = page_of(request, rows.select_related("session__collection"))
    return {"page": page, "rows": page.rows}


def shown(request: HttpRequest, recording: Recording) -> dict[str, object]:
    return {"recording": recording, "of_its_own": OF_ITS_OWN, **vars(cases.of_language(recording))}


def answer(request: HttpRequest, recording: Recording) -> Answer:
    code = request.POST.get("other", "").strip() or request.POST.get("code", "")
    return answers.on_language(recording, code)
