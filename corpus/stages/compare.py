"""Check each segment's text against what is usual for its language in its collection."""

from collections import defaultdict
from typing import Any

import msgspec
from django.db.models import Count, Max, QuerySet, Sum

from corpus import algorithms, repeats
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Build, Finding, Job, Language, Segment, Usage
from corpus.models.segments import unindexed
from corpus.pipeline.checks.found.contact import WRITTEN
from corpus.pipeline.checks.norms import Line, norms_of
from corpus.pipeline.checks.of_text import check_text
from corpus.pipeline.contact.kinship import Kin, kin_of
from corpus.pipeline.contact.written import Foreign, foreign_lines
from corpus.pipeline.digests import digest
from corpus.pipeline.flags import HELD_BY_CHECKS
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, Timeline
from corpus.pipeline.subsets import LABELLED
from corpus.pipeline.tiers.contact_languages import BY_SCRIPT
from corpus.segments import service
from corpus.segments.findings import store_findings

_GROUP = ("recording__session__collection", "recording__language")
_BATCH_SEGMENTS = 20_000


def plan(job: Job) -> Commit:
    usages = Usage.objects.filter(collection__archive=job.build.archive)
    stored = {row[:2]: row[2] for row in usages.values_list("collection", "language", "inputs")}

    # Segments are never changed in place, so their ids tell whether there are new ones.
    sums = (Count("pk"), Max("pk"), Sum("pk"), Sum("recording__language_count"))
    groups = _written(job.build).values_list(*_GROUP).annotate(*sums)
    method = (algorithms.TEXT_CHECKS, job.build.settings.checks, job.build.settings.repeats)
    stale = []
    for collection, language, count, *state in groups:
        inputs = digest(method, count, state)
        if stored.pop((collection, language), "") != inputs:
            stale.append(([collection, language, inputs], count))

    def commit() -> None:
        for collection, language in stored:  # should it come back, it has been judged as another
            usages.filter(collection=collection, language=language).update(inputs="")
        queue.enqueue(job.build, "compare", queue.batched(stale, _BATCH_SEGMENTS))

    return commit


def compare(job: Job) -> Commit:
    usages, found, touched = [], {}, set()
    foreign, rejudged = {}, set()
    repeated = repeats.Search(job.build.settings)
    for collection, language, inputs in job.items:
        group = _written(job.build).filter(**dict(zip(_GROUP, (collection, language), strict=True)))
        columns = (
            "pk",
            "recording",
            "start_ms",
            "end_ms",
            "overlaps",
            "text_checks",
            "sound_checks",
            "reason",
            "recording__language_count",
            "words__translation",
        )
        rows = list(
            group.values_list(*columns, "speaker", "tier__label", "words__text", named=True)
        )

        lines = _lines(rows)
        norms = norms_of(lines)
        repeated.look_through(rows, norms.pace)
        usages.append(
            (collection, language, {"inputs": inputs, "norms": msgspec.to_builtins(norms)})
        )

        for row, line in zip(rows, lines, strict=True):
            fired = " ".join(check_text(line, norms))
            if fired != row.text_checks:
                found[row.pk] = fired
            if fired or row.text_checks or row.sound_checks or row.reason in HELD_BY_CHECKS:
                touched.add(row.recording)  # their points may have changed too

        for row, evidence in _foreign(rows, language):
            foreign[row.pk, WRITTEN.name] = evidence._asdict()
            rejudged.add(row.recording)
        rejudged.update(_with_foreign_lines(collection, language))

    def commit() -> None:
        for collection, language, values in usages:
            Usage.objects.update_or_create(values, collection_id=collection, language_id=language)
        store_findings(rejudged, [WRITTEN.name], foreign)
        touched.update(repeated.store())
        service.record_text_checks(touched | rejudged, found)

    return commit


def _written(build: Build) -> QuerySet[Segment]:
    """As their files have them, so that nobody's edit changes another segment's checks."""
    return Segment.objects.filter(
        unindexed(edit=None),
        recording__archive=build.archive,
        recording__exclusion="",
        subset=LABELLED,
        fault__in=["", Reason.REPLACED],
    )


def _foreign(rows: list[Any], language_id: int | None) -> list[tuple[Any, Foreign]]:
    """A recording that is said to be in several languages has none that is foreign to it."""
    rows = [row for row in rows if row.recording__language_count < 2]
    found = foreign_lines([row.words__text for row in rows], kin_of_row(language_id))

    # Each recording may have a script of its own, and a language too where nobody has named it.
    unsure = {
        n for n, one in found.items() if not language_id or one.language in BY_SCRIPT.values()
    }
    usual = unsure - _foreign_at_home(rows, {rows[number].recording for number in unsure})
    return [(rows[number], evidence) for number, evidence in found.items() if number not in usual]


def _foreign_at_home(rows: list[Any], recording_ids: set[int]) -> set[int]:
    """The rows of these recordings that stand out from their own recording."""
    numbers: dict[int, list[int]] = {pk: [] for pk in recording_ids}
    for number, row in enumerate(rows):
        numbers.get(row.recording, []).append(number)

    return {
        own[position]
        for own in numbers.values()
        for position in foreign_lines([rows[number].words__text for number in own], Kin())
    }


def kin_of_row(language_id: int | None) -> Kin:
    language = Language.objects.filter(pk=language_id or 0).first()
    return kin_of(language.code, language.name) if language else Kin()


def _with_foreign_lines(collection: int, language: int | None) -> set[int]:
    group = dict(zip(_GROUP, (collection, language), strict=True))
    stored = Finding.objects.filter(name=WRITTEN.name, **group)
    return set(stored.values_list("recording", flat=True))


def _lines(rows: list[Any]) -> list[Line]:
    overlapping = defaultdict(list)
    for row in rows:
        if row.overlaps:
            overlapping[row.recording].append(row)

    others = {
        (recording, speaker): Timeline(
            Span(one.start_ms, one.end_ms) for one in own if one.speaker != speaker
        )
        for recording, own in overlapping.items()
        for speaker in {row.speaker for row in own}
    }

    lines = []
    for row in rows:
        span = Span(row.start_ms, row.end_ms)
        shared = others[row.recording, row.speaker].within(span) if row.overlaps else []
        lines.append(
            Line(span, row.words__text, row.tier__label or "", sum(one.length for one in shared))
        )
    return lines
