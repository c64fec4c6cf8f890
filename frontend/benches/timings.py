from django.db.models import QuerySet
from django.http import HttpRequest

from corpus.models import AnnotationFile
from frontend import pages
from review import timings
from review.desk import Answer


def listed(request: HttpRequest, rows: QuerySet[AnnotationFile]) -> dict[str, object]:
    page = pages.page_of(request, rows.select_related("file", "collection").defer("file__facts"))
    return {"page": page, "rows": [(one, timings.shifts_of(one)) for one in page.rows]}


def shown(request: HttpRequest, annotated: AnnotationFile) -> dict[str, object]:
    lines = []
    with pages.telling_why_not(request):
        lines = timings.lines_of(annotated)
    return {**vars(timings.of_timing(annotated)), "annotated": annotated, "lines": lines}


def answer(request: HttpRequest, annotated: AnnotationFile) -> Answer:
    return timings.on_timing(annotated, pages.is_accepted(request))
