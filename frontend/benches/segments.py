from contextlib import suppress
from urllib.parse import urlsplit

from django.core.exceptions import BadRequest
from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpRequest
from django.urls import reverse

from corpus import home
from corpus.models import Segment
from corpus.paging import Page
from corpus.pipeline.reasons import SEGMENT_REVIEW, Reason
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import UNLABELLED
from corpus.segments.ranks import worst_first
from experiments.alignment.choice import aligner_for
from experiments.drafts import selectors
from frontend import pages
from review import answers, cases, editing
from review.desk import Answer
from review.queues import SEGMENTS


def listed(request: HttpRequest, rows: QuerySet[Segment]) -> dict[str, object]:
    ids, cursor = worst_first(rows, pages.cursor_of(request), pages.PAGE_ROWS)
    own = SEGMENTS.with_items(Segment.objects.filter(pk__in=ids)).order_by("fit_rank", "pk")
    related = own.select_related("words", "recording__file").defer("recording__file__facts")

    page = Page(list(related), cursor)
    prefetch_related_objects(page.rows, "findings")
    shown = [(one, Reason(one.reason), cases.fired_on(one)) for one in page.rows]
    return {"page": page, "rows": shown}


def shown(request: HttpRequest, segment: Segment) -> dict[str, object]:
    case, recording = cases.of_segment(segment), segment.recording
    transcript = f"{reverse('recording', args=[recording.pk])}?from={max(0, case.window.start)}"
    drafts = selectors.drafts_of(filter(None, [segment, case.following, *case.near]))
    return {
        **vars(case),
        "back": _search_left(request) or ("" if segment.reason in SEGMENT_REVIEW else transcript),
        **(_among_drafts(segment) if segment.pk in drafts else {}),
        "draft": drafts.get(segment.pk),
        "following_draft": drafts.get(case.following.pk) if case.following else None,
        "segment": segment,
        "fired": [(check, case.findings.get(check.name)) for check in case.checks],
        "recording": recording,
        "is_aligned": bool(aligner_for(recording.archive, home.settings())),
        "reason": Reason(segment.reason),
        "near": [(one, Reason(one.reason), drafts.get(one.pk)) for one in case.near],
        "giving_way": [one.span for one in case.near if one.subset == UNLABELLED],
        "spans": [one.span for one in case.near],
        "someone_else": editing.SOMEONE_ELSE,
    }


def answer(request: HttpRequest, segment: Segment) -> Answer:
    form, accept = request.POST, pages.is_accepted(request)
    parts = typed(request) if accept else []
    merged, may_name = form.get("merge", ""), bool(form.get("may_name"))
    return answers.on_segment(segment, accept, parts, merged, may_name, selectors.is_drafted)


def _search_left(request: HttpRequest) -> str:
    """Someone who opened this line from a search goes back to its other results."""
    with suppress(ValueError):
        left = urlsplit(request.headers.get("Referer", ""))
        if left.path == reverse("search"):
            return f"{left.path}?{left.query}"
    return ""


def _among_drafts(segment: Segment) -> dict[str, object]:
    """A draft leads to its language's next one, unless it was reached as a doubtful segment."""
    language = segment.recording.language
    if not language or segment.reason in SEGMENT_REVIEW:
        return {}

    after = f"?recording={segment.recording_id}&from={segment.start_ms}"
    return {"back": "", "next": reverse("next-draft", args=[language.code]) + after}


def typed(request: HttpRequest) -> list[editing.Typed]:
    columns = [request.POST.getlist(name) for name in ("start", "end", "text", "speaker")]
    try:
        return [
            editing.Typed(Span(round(float(start) * 1000), round(float(end) * 1000)), text, speaker)
            for start, end, text, speaker in zip(*columns, strict=True)
        ]
    except (ValueError, OverflowError) as error:
        raise BadRequest("Each part has a start and an end in seconds.") from error
