"""Counting a collection again from its segments, to prove its tallies."""

from collections import Counter, defaultdict

from django.db.models import Count, Sum

from corpus.gates import with_bar
from corpus.models import Collection, Recording, Segment, Tally
from corpus.pipeline import histograms
from corpus.pipeline.reasons import Reason
from corpus.tallies.keeping import PLACE, Key, key_of


def miscounts(collection: Collection) -> list[str]:
    """A sentence for each way in which its tallies differ from its segments and recordings."""
    recordings = Recording.objects.filter(session__collection=collection)
    counted: dict[Key, Counter[object]] = defaultdict(Counter)
    for pk, *place in with_bar(recordings).values_list("pk", *PLACE):
        for (subset, reason), counts in _of_recording(pk).items():
            counted[key_of(tuple(place), subset, reason)].update(counts)

    tallied: dict[Key, Counter[object]] = defaultdict(Counter)
    tallies = Tally.objects.filter(release=None, collection=collection)
    for one in tallies:
        counts = _counts(one.segments, one.clip_ms, list(histograms.unpacked(one.histogram)))
        tallied[Key(*(getattr(one, name) for name in Key._fields))].update(counts)

    faults = [
        f"Its {key.subset} segments in {key.language} that count as {key.outcome} are miscounted."
        for key in sorted(counted.keys() | tallied.keys())
        if counted[key] != tallied[key]
    ]
    built = recordings.exclude(segmented="", totals=None).distinct()
    whole = built.aggregate(ms=Sum("duration_ms"), recordings=Count("pk"))
    if whole != tallies.aggregate(ms=Sum("ms"), recordings=Sum("recordings", default=0)):
        faults.append("Its hours do not add up to those of its recordings.")
    return faults


def _of_recording(pk: int) -> dict[tuple[str, str], dict[object, int]]:
    segments = Segment.objects.filter(recording=pk).exclude(fault=Reason.REPLACED)
    columns = ("subset", "reason", "start_ms", "end_ms", "snr", "c50", "words__text")

    lengths, measures = defaultdict(list), defaultdict(list)
    for subset, reason, start, end, snr, c50, text in segments.values_list(*columns):
        rate = histograms.speaking_rate(text or "", end - start)
        lengths[subset, reason].append(end - start)
        measures[subset, reason].append(((end - start) / 1000, snr, c50, rate))

    return {
        place: _counts(len(own), sum(own), histograms.histogram_of(measures[place]))
        for place, own in lengths.items()
    }


def _counts(segments: int, clip_ms: int, histogram: list[int]) -> dict[object, int]:
    return {"segments": segments, "clip_ms": clip_ms, **dict(enumerate(histogram))}
