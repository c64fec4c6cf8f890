from django.db.models import QuerySet
from django.http import HttpRequest

from corpus.gates import visible_to
from corpus.models import AnnotationFile
from experiments.matching.evidence import ranked_candidates
from frontend import pages
from review import answers, evidence, permissions
from review.desk import Answer
from review.queues import PAIRINGS


def listed(request: HttpRequest, rows: QuerySet[AnnotationFile]) -> dict[str, object]:
    page = pages.page_of(request, rows.select_related("file", "collection").defer("file__facts"))
    is_idle = not PAIRINGS.waiting(visible_to(request.user)).exists()
    return {"page": page, "rows": page.rows, "is_idle": is_idle}


def shown(request: HttpRequest, annotated: AnnotationFile) -> dict[str, object]:
    samples = []
    with pages.telling_why_not(request):
        samples = evidence.pairing_samples(annotated)

    candidates = ranked_candidates(annotated, request.user, samples, request.GET.get("q", ""))
    is_heard = any(fit for _, fit in candidates)
    return {"annotated": annotated, "candidates": candidates, "is_heard": is_heard}


def answer(request: HttpRequest, annotated: AnnotationFile) -> Answer:
    return answers.on_pairing(
        annotated, request.POST.get("recording", ""), permissions.author(request.user)
    )
