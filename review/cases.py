"""An item of each queue, with all the evidence that goes before a person."""

from dataclasses import dataclass
from typing import Any

import msgspec
from django.db.models import Count, QuerySet, Sum, prefetch_related_objects

from corpus import home
from corpus.gates import Role
from corpus.models import AnnotationFile, Recording, Segment, Speaker, Tier, Usage
from corpus.pipeline import languages
from corpus.pipeline.checks.check import Check
from corpus.pipeline.checks.confidence import CHECKS, confidence
from corpus.pipeline.checks.norms import Norms, palette
from corpus.pipeline.reasons import Reason
from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.spans import Span
from corpus.pipeline.states import fired_checks
from corpus.pipeline.text import nfc
from corpus.search.recordings import visible_recordings
from corpus.segments.verdicts import dismissed_checks
from corpus.statistics.scope import Asker
from review import desk, editing, evidence, tier_choice
from review.evidence import Sample
from review.queues import PAIRINGS, SEGMENTS, Collections, Queue

_CONTEXT_MS = 2000
_MOST_FOUND = 5

Heard = list[tuple[Sample, Span]]  # each with its place in the recording


@dataclass(frozen=True)
class TierCase:
    samples: Heard
    spans: list[Span]
    siblings: QuerySet[Tier]
    alike: list[Tier]
    previews: list[tuple[Tier, str]]
    different: list[Tier]
    unlocks_ms: int


@dataclass(frozen=True)
class SegmentCase:
    checks: list[Check]
    findings: dict[str, dict[str, Any]]  # the evidence of those that have any, by name
    confidence: int
    window: Span
    near: list[Segment]
    following: Segment | None
    following_seen: str
    speakers: QuerySet[Speaker]
    palette: list[str]


@dataclass(frozen=True)
class Candidate:
    recording: Recording
    reasons: list[str]
    overrun_ms: int
    samples: Heard


@dataclass(frozen=True)
class LanguageCase:
    samples: list[Segment]
    candidates: list[languages.Language]
    count: int  # of the recordings that an answer settles
    ms: int


def listed(queue: Queue, collections: Collections) -> QuerySet[Any]:
    """What waits. Files with no recording are listed too, though nobody is handed them."""
    rows = queue.waiting(collections)
    if queue is not PAIRINGS:
        return rows
    state = AnnotationFile.State.NO_AUDIO
    return rows | queue.every().filter(state=state, collection__in=collections)


def of_tier(tier: Tier, excerpt: evidence.Excerpt) -> TierCase:
    annotated = tier.annotation_file
    alike, different = tier_choice.same_layout(tier)
    return TierCase(
        samples=_heard(excerpt.samples, annotated.origin_ms),
        spans=[span.shifted(annotated.origin_ms) for span in excerpt.spans],
        siblings=annotated.tiers.filter(annotations__gt=0).order_by("position"),
        alike=alike,
        previews=evidence.previews(alike),
        different=different,
        unlocks_ms=sum(one.speech_ms for one in (tier, *alike) if one.annotation_file.recording),
    )


def of_segment(segment: Segment) -> SegmentCase:
    recording, following = segment.recording, editing.following(segment)
    collection = recording.session.collection_id
    dismissed = dismissed_checks([collection])[collection]
    prefetch_related_objects([segment], "findings")
    checks = [check for name, check in fired_on(segment).items() if name not in dismissed]

    end_ms = max(segment.end_ms, following.end_ms if following else 0)
    window = Span(segment.start_ms - _CONTEXT_MS, end_ms + _CONTEXT_MS)
    near = recording.segments.filter(start_ms__lt=window.end, end_ms__gt=window.start)
    near = near.exclude(pk=segment.pk).exclude(fault=Reason.REPLACED).order_by("start_ms")

    usage = Usage.objects.filter(collection=collection, language=recording.language_id).first()
    return SegmentCase(
        checks=checks,
        findings={one.name: one.evidence for one in segment.findings.all()},
        confidence=confidence({check.name for check in checks}, home.settings().checks),
        window=window,
        near=list(near.select_related("words", "speaker")),
        following=following,
        following_seen=desk.seen(SEGMENTS, following) if following else "",
        speakers=editing.speakers_of(recording),
        palette=palette(msgspec.convert(usage.norms, Norms)) if usage else [],
    )


def fired_on(segment: Segment) -> dict[str, Check]:
    names = fired_checks(segment.has_speech, segment.text_checks, segment.sound_checks)
    names.update(one.name for one in segment.findings.all())
    return {name: check for name, check in CHECKS.items() if name in names}


def candidates_for(
    annotated: AnnotationFile, user: Asker, samples: list[Sample], words: str
) -> list[Candidate]:
    """The recordings that the machine offers or, given `words`, those with them in their names."""
    recordings = pairable(annotated, user, Role.VIEWER)
    offered = {one["recording"]: one for one in annotated.candidates}
    if words := words.strip():
        named = recordings.filter(names__contains=skeleton(nfc(words)).strip())[:_MOST_FOUND]
        offered = {one.key: offered.get(one.key, {"origin_ms": 0}) for one in named}

    by_key = {one.key: one for one in recordings.filter(key__in=offered).select_related("file")}
    return [
        Candidate(
            recording=by_key[key],
            reasons=clues.get("reasons", []),
            overrun_ms=max(0, annotated.end_ms + clues["origin_ms"] - by_key[key].duration_ms),
            samples=_heard(samples, clues["origin_ms"]),
        )
        for key, clues in offered.items()
        if key in by_key
    ]


def pairable(annotated: AnnotationFile, user: Asker, role: Role) -> QuerySet[Recording]:
    recordings = visible_recordings(user, role).filter(archive=annotated.file.archive_id)
    return recordings.exclude(exclusion=Reason.REMOVED)


def of_versions(recording: Recording) -> tuple[list[AnnotationFile], list[evidence.Difference]]:
    """Where no versions disagree, all of them are offered."""
    versions, differences = evidence.differences(recording)
    return versions or list(recording.annotation_files.order_by("file__path")), differences


def of_language(recording: Recording) -> LanguageCase:
    namesakes = Recording.objects.filter(
        session__collection=recording.session.collection_id, language_name=recording.language_name
    )
    return LanguageCase(
        samples=evidence.clip_samples(recording),
        candidates=list(filter(None, map(languages.by_code, recording.language_candidates))),
        **namesakes.aggregate(count=Count("pk"), ms=Sum("duration_ms")),
    )


def _heard(samples: list[Sample], origin_ms: int) -> Heard:
    return [(one, one.span.shifted(origin_ms)) for one in samples]
