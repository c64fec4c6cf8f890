import msgspec
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from corpus import home
from corpus.models import Segment, Usage
from corpus.pipeline.checks.confidence import CHECKS, confidence
from corpus.pipeline.checks.of_text import Norms, palette
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import SEGMENT_REVIEW, Reason
from corpus.pipeline.spans import Span
from corpus.pipeline.states import fired_checks
from corpus.segments.verdicts import dismissed_checks
from frontend import pages
from frontend.filters import moment
from review import desk, editing
from review.desk import Answer, Stale
from review.queues import SEGMENTS

_CONTEXT_MS = 2000


def listed(request: HttpRequest, rows: QuerySet[Segment]) -> dict[str, object]:
    related = SEGMENTS.with_items(rows).select_related("words", "recording__file")
    page = pages.page_of(request, related.defer("recording__file__facts"))
    return {"page": page, "rows": [(one, Reason(one.reason), _fired(one)) for one in page.rows]}


def shown(request: HttpRequest, segment: Segment) -> dict[str, object]:
    recording, following = segment.recording, editing.following(segment)
    collection = recording.session.collection
    counted = _fired(segment).keys() - dismissed_checks([collection.pk])[collection.pk]

    end_ms = max(segment.end_ms, following.end_ms if following else 0)
    window = Span(segment.start_ms - _CONTEXT_MS, end_ms + _CONTEXT_MS)
    near = recording.segments.filter(start_ms__lt=window.end, end_ms__gt=window.start)
    near = near.exclude(pk=segment.pk).exclude(fault=Reason.REPLACED).order_by("start_ms")

    usage = Usage.objects.filter(collection=collection, language=recording.language).first()
    transcript = f"{reverse('recording', args=[recording.pk])}?from={max(0, window.start)}"
    return {
        "back": "" if segment.reason in SEGMENT_REVIEW else transcript,
        "segment": segment,
        "recording": recording,
        "reason": Reason(segment.reason),
        "checks": [check for name, check in _fired(segment).items() if name in counted],
        "confidence": confidence(counted, home.settings().checks),
        "window": window,
        "near": [(one, Reason(one.reason)) for one in near.select_related("words", "speaker")],
        "spans": [one.span for one in near],
        "following": following,
        "following_seen": desk.seen(SEGMENTS, following) if following else "",
        "speakers": editing.speakers_of(recording),
        "someone_else": editing.SOMEONE_ELSE,
        "palette": palette(msgspec.convert(usage.norms, Norms)) if usage else [],
    }


def answer(request: HttpRequest, segment: Segment) -> Answer:
    if segment.fault:
        raise Refusal(f"{Reason(segment.fault).label}. {Reason(segment.fault).advice}")
    if not pages.is_accepted(request):
        return Answer(
            "reject",
            "Rejected",
            None,
            lambda action: editing.decide_segment(action, segment, False),
        )

    parts, segments = editing.tidied(typed(request)), [segment]
    if merged := request.POST.get("merge"):
        following = editing.following(segment)
        if not following or desk.seen(SEGMENTS, following) != merged:
            raise Stale("The segment after it has changed, so your answer was not saved.")
        segments.append(following)

    if not parts or (not merged and parts == editing.tidied([editing.as_typed(segment)])):
        return Answer(
            "accept", "Accepted", None, lambda action: editing.decide_segment(action, segment, True)
        )

    editing.check(segments, parts)
    if not request.POST.get("may_name"):
        translations = [one.words.translation for one in segments[1:] if one.names_person]
        editing.check_names(segment.recording, [*(one.text for one in parts), *translations])

    lines = (f"{moment(span.start)}–{moment(span.end)} {text}".strip() for span, text, _ in parts)
    return Answer(
        verdict="accept",
        summary=f"Corrected to {' | '.join(lines)}",
        content=(parts, bool(merged)),
        apply=lambda action: editing.edit_segment(action, segments, parts),
    )


def typed(request: HttpRequest) -> list[editing.Typed]:
    columns = [request.POST.getlist(name) for name in ("start", "end", "text", "speaker")]
    try:
        return [
            editing.Typed(Span(round(float(start) * 1000), round(float(end) * 1000)), text, speaker)
            for start, end, text, speaker in zip(*columns, strict=True)
        ]
    except (ValueError, OverflowError) as error:
        raise BadRequest("Each part has a start and an end in seconds.") from error


def _fired(segment: Segment) -> dict[str, object]:
    names = fired_checks(segment.has_speech, segment.text_checks, segment.sound_checks)
    return {name: check for name, check in CHECKS.items() if name in names}
