"""What is waiting for a person, in the collections that they may see."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet, Sum

from corpus.catalogue.rulings import Kind, Rulings
from corpus.models import (
    AnnotationFile,
    Archive,
    Build,
    Collection,
    Decision,
    Recording,
    Segment,
    Tier,
)
from corpus.pipeline.metadata.domains import OTHERS, is_mapped
from corpus.pipeline.reasons import SEGMENT_REVIEW, Reason

Collections = QuerySet[Collection]


@dataclass(frozen=True)
class Term:
    """A word in an archive's metadata that an admin has mapped, or has yet to."""

    archive: Archive
    text: str
    meaning: str
    recordings: int


def recordings(collections: Collections) -> QuerySet[Recording]:
    """Those that are corpus material, whatever their rights."""
    return Recording.objects.filter(session__collection__in=collections, exclusion="")


def tiers(collections: Collections) -> QuerySet[Tier]:
    """The most speech first."""
    return Tier.objects.filter(
        outcome=Tier.Outcome.REVIEW,
        annotation_file__state=AnnotationFile.State.PAIRED,
        annotation_file__collection__in=collections,
        annotation_file__recording__exclusion="",
    ).order_by("-speech_ms", "pk")


def pairings(collections: Collections) -> QuerySet[AnnotationFile]:
    doubtful = [AnnotationFile.State.TIE, AnnotationFile.State.OVERRUN]
    return AnnotationFile.objects.filter(state__in=doubtful, collection__in=collections).order_by(
        "pk"
    )


def versions(collections: Collections) -> QuerySet[Recording]:
    undecided = recordings(collections).filter(preferred_version="")
    return undecided.filter(totals__reason=Reason.CONFLICT).order_by("pk")


def segments(collections: Collections) -> QuerySet[Segment]:
    return Segment.objects.filter(
        reason__in=SEGMENT_REVIEW,
        recording__session__collection__in=collections,
        recording__exclusion="",
    ).order_by("pk")


def borderline(collections: Collections) -> QuerySet[Recording]:
    return recordings(collections).filter(quality="review").exclude(clipped="").order_by("pk")


def languages(collections: Collections) -> list[tuple[int, str, int, int]]:
    """Collection id, name as deposited, recordings and milliseconds of each ambiguous name."""
    waiting = recordings(collections).filter(language=None).exclude(language_candidates=[])
    names = waiting.values_list("session__collection", "language_name")
    return sorted(names.annotate(Count("pk"), Sum("duration_ms")))


def access_terms(archive: Archive, rulings: Rulings) -> list[Term]:
    unmapped = archive.recordings.filter(exclusion="", access=Recording.Access.UNMAPPED)
    texts = set(unmapped.values_list("access_text", flat=True).distinct())
    return _terms(archive, "access_text", texts, rulings.by_name(Kind.ACCESS, archive.pk))


def genres(archive: Archive, rulings: Rulings) -> list[Term]:
    others = archive.recordings.filter(exclusion="", domain=OTHERS)
    texts = {one for one in others.values_list("genre", flat=True).distinct() if not is_mapped(one)}
    return _terms(archive, "genre", texts, rulings.by_name(Kind.GENRE, archive.pk))


def unbuilt_decisions(archive: Archive) -> int:
    """How many were made after the latest complete build began."""
    complete = archive.builds.filter(state__in=[Build.State.RELEASED, Build.State.EMPTY])
    decisions = Decision.objects.filter(archive=archive)
    if latest := complete.order_by("pk").last():
        decisions = decisions.filter(made_at__gt=latest.started_at)
    return decisions.count()


def _terms(archive: Archive, field: str, open_: set[str], mapped: dict[str, str]) -> list[Term]:
    counts = dict(archive.recordings.filter(exclusion="").values_list(field).annotate(Count("pk")))
    terms = [
        Term(archive, text, mapped.get(text, ""), counts.get(text, 0)) for text in open_ | {*mapped}
    ]
    return sorted(terms, key=lambda term: (bool(term.meaning), -term.recordings, term.text))
