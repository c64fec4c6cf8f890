from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from corpus.gates import Role, visible_to
from corpus.models import AnnotationFile, Recording
from frontend import pages
from review import decisions, evidence
from review.desk import Answer

_MOST_FOUND = 5


def listed(request: HttpRequest, rows: QuerySet[AnnotationFile]) -> dict[str, object]:
    alone = AnnotationFile.objects.filter(
        state=AnnotationFile.State.NO_AUDIO, collection__in=visible_to(request.user)
    )
    files = (rows | alone).select_related("file", "collection").defer("file__facts")
    page = pages.page_of(request, files)
    return {"page": page, "rows": page.rows}


def shown(request: HttpRequest, annotated: AnnotationFile) -> dict[str, object]:
    samples = []
    with pages.telling_why_not(request):
        samples = evidence.pairing_samples(annotated)

    recordings = _recordings(request, annotated, Role.VIEWER)
    offered = {one["recording"]: one for one in annotated.candidates}
    if words := request.GET.get("q", "").strip():
        named = recordings.filter(file__path__icontains=words)[:_MOST_FOUND]
        offered = {one.key: offered.get(one.key, {"origin_ms": 0}) for one in named}

    by_key = {one.key: one for one in recordings.filter(key__in=offered).select_related("file")}
    candidates = [
        {
            **clues,
            "recording": by_key[key],
            "overrun_ms": max(0, annotated.end_ms + clues["origin_ms"] - by_key[key].duration_ms),
            "samples": [(one, one.span.shifted(clues["origin_ms"])) for one in samples],
        }
        for key, clues in offered.items()
        if key in by_key
    ]
    return {"annotated": annotated, "candidates": candidates}


def answer(request: HttpRequest, annotated: AnnotationFile) -> Answer:
    key = request.POST.get("recording", "")
    chosen = (
        get_object_or_404(_recordings(request, annotated, Role.REVIEWER), key=key) if key else None
    )
    return Answer(
        verdict=key,
        summary=f"Paired with {chosen.file.path if chosen else 'no recording'}",
        content=None,
        apply=lambda action: decisions.choose_pairing(action, annotated, chosen),
    )


def _recordings(request: HttpRequest, annotated: AnnotationFile, role: Role) -> QuerySet[Recording]:
    return pages.visible_recordings(request, role).filter(archive=annotated.file.archive_id)
