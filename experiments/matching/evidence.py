"""What listening adds to pairing and tier review. It orders and informs, and decides nothing."""

from copy import copy

from django.db.models import QuerySet

from corpus.models import AnnotationFile, Tier
from corpus.statistics.scope import Asker
from experiments.matching.models import TierFit
from review import cases
from review.evidence import Sample, best_tiers

_FOUND = "Nothing points to it: it was found by listening"
_RANKS = {"fits": 0, "unsure": 1, "unknown": 2, "misfit": 3}


def ranked_candidates(
    annotated: AnnotationFile, user: Asker, samples: list[Sample], words: str
) -> list[tuple[cases.Candidate, TierFit | None]]:
    """The best fit first, with any other recording that the text fits. Misfits keep their order."""
    fits = {one.recording.key: one for one in _current(best_tiers(annotated)[:1])}

    offered = {one["recording"] for one in annotated.candidates}
    widened = copy(annotated)
    widened.candidates = annotated.candidates + [
        {"recording": key, "origin_ms": one.origin_ms, "reasons": [_FOUND]}
        for key, one in fits.items()
        if key not in offered and one.verdict == "fits"
    ]

    candidates = cases.candidates_for(widened, user, samples, words)
    pairs = [(one, fits.get(one.recording.key)) for one in candidates]
    return sorted(pairs, key=lambda pair: _rank(pair[1]))


def fits_of_tiers(annotated: AnnotationFile) -> dict[int, TierFit]:
    """To its own recording, by the tier's id."""
    return {
        one.tier_id: one
        for one in _current(annotated.tiers.all())
        if (one.recording_id, one.origin_ms) == (annotated.recording_id, annotated.origin_ms)
    }


def _current(tiers: QuerySet[Tier]) -> list[TierFit]:
    """A build without the aligner may have changed the text or the sound since."""
    fits = TierFit.objects.filter(tier__in=list(tiers), recording__exclusion="")
    related = fits.select_related("tier__annotation_file", "recording__file").order_by("pk")
    return [one for one in related.defer("recording__file__facts") if one.is_current]


def _rank(fit: TierFit | None) -> tuple[int, float]:
    verdict = fit.verdict if fit else "unknown"
    return _RANKS[verdict], -(fit.fit or 0) if fit and verdict != "misfit" else 0
