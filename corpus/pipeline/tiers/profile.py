"""Reduce each tier to the few measures that scoring needs. A profile holds none of its text."""

from bisect import bisect_left
from dataclasses import dataclass

from corpus.pipeline.annotations.model import Annotation, Document, Tier
from corpus.pipeline.annotations.placeholders import is_placeholder
from corpus.pipeline.digests import digest
from corpus.pipeline.tiers.timing import Timing, measure_timing, spread
from corpus.pipeline.tiers.wording import Wording, measure_wording

_SAMPLE_ANNOTATIONS = 24
_SAMPLE_CHARACTERS = 2_000  # of one annotation


@dataclass(frozen=True, slots=True)
class TierProfile:
    name: str
    participant: str
    parent: str
    count: int  # non-empty annotations, as the file has them
    speech_ms: int  # time under annotations that are no placeholders
    end_ms: int  # where the last non-empty annotation ends
    digest: str  # of times and text: what a person judged
    linguistic_type: str
    subdivides: bool
    controlled: bool
    untimed: int  # annotations for which the file gives no time
    utterances: int  # stretches of text with times, placeholders aside
    pieces_per_utterance: float  # above 1 where untimed pieces were joined
    timing: Timing
    wording: Wording
    copy_of: str = ""  # a tier that has the same times and text, and perhaps more


def profile_tiers(document: Document) -> tuple[TierProfile, ...]:
    spoken = [
        [each for each in tier.annotations if not is_placeholder(each.text)]
        for tier in document.tiers
    ]
    timings = measure_timing([tuple(each.span for each in annotations) for annotations in spoken])
    originals = _originals([tier.name for tier in document.tiers], spoken)
    return tuple(map(_profile, document.tiers, spoken, timings, originals))


def _originals(names: list[str], spoken: list[list[Annotation]]) -> list[str]:
    """For each tier, the longest other one that holds its annotations too, if any does."""
    longest_first = sorted(zip(names, spoken, strict=True), key=lambda pair: -len(pair[1]))
    found = {}
    for place, (name, annotations) in enumerate(longest_first):
        probes = spread(annotations, 4)
        for other, held in longest_first[:place] if probes else ():
            if all(_holds(held, probe) for probe in probes):
                found[name] = other
                break
    return [found.get(name, "") for name in names]


def _holds(annotations: list[Annotation], wanted: Annotation) -> bool:
    index = bisect_left(annotations, wanted)
    return index < len(annotations) and annotations[index] == wanted


def _profile(tier: Tier, spoken: list[Annotation], timing: Timing, copy_of: str) -> TierProfile:
    sample = [_shortened(each) for each in spread(spoken, _SAMPLE_ANNOTATIONS)]
    count = max(tier.pieces, len(tier.annotations))
    placeholders = len(tier.annotations) - len(spoken)
    return TierProfile(
        name=tier.name,
        participant=tier.participant,
        parent=tier.parent,
        count=count,
        speech_ms=timing.covered_ms,
        end_ms=max([end for (_, end), _ in tier.annotations], default=0),
        digest=digest(tier.annotations),
        linguistic_type=tier.linguistic_type,
        subdivides=tier.subdivides,
        controlled=tier.controlled,
        untimed=tier.untimed,
        utterances=len(spoken),
        pieces_per_utterance=round((count - tier.untimed - placeholders) / max(len(spoken), 1), 2),
        timing=timing,
        wording=measure_wording(sample),
        copy_of=copy_of,
    )


def _shortened(annotation: Annotation) -> Annotation:
    """A very long annotation's opening, with the share of the time that it would take."""
    span, text = annotation
    if len(text) <= _SAMPLE_CHARACTERS:
        return annotation

    length = max(1, span.length * _SAMPLE_CHARACTERS // len(text))
    return Annotation(span._replace(end=span.start + length), text[:_SAMPLE_CHARACTERS])
