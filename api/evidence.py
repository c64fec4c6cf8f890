"""What is shown of an item in each queue. In an audit, `machine` is null."""

from typing import Any, Literal

from msgspec import Struct

from api import shapes
from api.bodies import fetched, shaped
from corpus import home, models
from corpus.statistics.scope import Asker
from experiments.drafts.models import Draft
from experiments.drafts.selectors import drafts_of
from experiments.matching.evidence import fits_of_tiers, ranked_candidates
from review import cases, evidence
from review.queues import SEGMENTS


class Sample(Struct):
    """A line of an annotation file, in the recording's time, with the other tiers' text there."""

    start_ms: int
    end_ms: int
    text: str
    other_tiers: dict[str, str]


class Clip(Struct):
    start_ms: int
    end_ms: int
    channel: int | None


class MachineDraft(Struct):
    """A model's guess, which no person has checked. `doubt` names a safeguard that it failed."""

    machine_text: str
    confidence: float
    doubt: str
    run_id: int


class Utterance(Clip):
    """`speaker` is a key. `text` is always a person's, though it may have begun `from_draft`."""

    item: str
    text: str
    translation: str
    speaker: str
    from_draft: bool
    draft: MachineDraft | None


class Voice(Struct):
    key: str
    name: str


class Points(Struct):
    points: int
    text: str


class Alike(Struct):
    """Another doubtful tier of the same layout. A few come with a line of their text."""

    id: int
    name: str
    path: str
    line: str


class Fit(Struct):
    """How well a few lines fit the sound, in standard deviations above other texts."""

    fit: float | None
    lines: int
    verdict: Literal["fits", "unsure", "misfit", "unknown"]


class TierVerdict(Struct):
    """`fits` has the file's tiers that a build with an aligner has tried, by name."""

    score: int
    outcome: str
    is_decided: bool
    reasons: list[Points]
    siblings: list[shapes.Tier]
    alike: list[Alike]
    unlocks_ms: int
    fits: dict[str, Fit]


class TierEvidence(Struct):
    name: str
    path: str
    recording_id: int | None
    channel: int | None
    annotations: int
    samples: list[Sample]
    machine: TierVerdict | None


class SegmentVerdict(Struct):
    state: str
    confidence: int
    checks: list[shapes.Check]
    evidence: dict[str, dict[str, Any]]


class SegmentEvidence(Struct):
    """To merge it with `following`, send `following_seen` as the answer's `merge`."""

    recording_id: int
    segment: Utterance
    near: list[Utterance]
    following: Utterance | None
    following_seen: str
    speakers: list[Voice]
    palette: list[str]
    machine: SegmentVerdict | None


class Candidate(Struct):
    key: str
    recording_id: int
    path: str
    duration_ms: int
    reasons: list[str]
    overrun_ms: int
    fit: Fit | None
    samples: list[Sample]


class PairingEvidence(Struct):
    path: str
    state: str
    end_ms: int
    candidates: list[Candidate]


class Version(Struct):
    key: str
    path: str
    is_chosen: bool


class Difference(Struct):
    """`texts` has one for each of the versions."""

    start_ms: int
    end_ms: int
    texts: list[str]


class VersionEvidence(Struct):
    recording_id: int
    versions: list[Version]
    differences: list[Difference]
    is_cut_short: bool


class QualityEvidence(Struct):
    recording_id: int
    snr: float | None
    c50: float | None
    min_snr_db: float
    min_c50_db: float
    clips: list[Clip]


class LanguageEvidence(Struct):
    """An answer settles all `recordings` in the collection that have this `name`."""

    recording_id: int
    name: str
    candidates: list[shapes.LanguageFacts]
    recordings: int
    ms: int
    clips: list[Clip]


def of_tier(tier: models.Tier, is_blind: bool) -> TierEvidence:
    annotated, case = tier.annotation_file, cases.of_tier(tier, evidence.excerpt_of(tier))
    machine = shaped(
        tier,
        TierVerdict,
        siblings=shapes.tiers_in(case.siblings),
        alike=[
            Alike(one.pk, one.name, one.annotation_file.file.path, line)
            for one, line in case.previews
        ],
        unlocks_ms=case.unlocks_ms,
        fits={one.tier.name: shaped(one, Fit) for one in fits_of_tiers(annotated).values()},
    )
    return shaped(
        tier,
        TierEvidence,
        path=annotated.file.path,
        recording_id=annotated.recording_id,
        samples=_samples(case.samples),
        machine=None if is_blind else machine,
    )


def of_segment(segment: models.Segment, is_blind: bool) -> SegmentEvidence:
    case = cases.of_segment(segment)
    checks = [shaped(one, shapes.Check) for one in case.checks]
    verdict = SegmentVerdict(segment.reason, case.confidence, checks, case.findings)
    drafts = drafts_of(filter(None, [segment, case.following, *case.near]))
    return SegmentEvidence(
        recording_id=segment.recording_id,
        segment=utterance(segment, drafts),
        near=[utterance(one, drafts) for one in case.near],
        following=utterance(case.following, drafts) if case.following else None,
        following_seen=case.following_seen,
        speakers=fetched(case.speakers, Voice),
        palette=case.palette,
        machine=None if is_blind else verdict,
    )


def of_pairing(annotated: models.AnnotationFile, user: Asker, words: str) -> PairingEvidence:
    offered = ranked_candidates(annotated, user, evidence.pairing_samples(annotated), words)
    candidates = [
        Candidate(
            key=one.recording.key,
            recording_id=one.recording.pk,
            path=one.recording.file.path,
            duration_ms=one.recording.duration_ms,
            reasons=one.reasons,
            overrun_ms=one.overrun_ms,
            fit=shaped(fit, Fit) if fit else None,
            samples=_samples(one.samples),
        )
        for one, fit in offered
    ]
    return shaped(annotated, PairingEvidence, path=annotated.file.path, candidates=candidates)


def of_versions(recording: models.Recording) -> VersionEvidence:
    versions, differences = cases.of_versions(recording)
    return VersionEvidence(
        recording_id=recording.pk,
        versions=[
            Version(one.key, one.file.path, one.key == recording.preferred_version)
            for one in versions
        ],
        differences=[
            Difference(*one.span, ["".join(piece for piece, _ in text) for text in one.texts])
            for one in differences
        ],
        is_cut_short=len(differences) == evidence.MOST_CONFLICTS,
    )


def of_quality(recording: models.Recording) -> QualityEvidence:
    limits = home.settings().quality
    clips = [shaped(one, Clip) for one in evidence.clip_samples(recording)]
    return QualityEvidence(
        recording.pk, *recording.figures, limits.min_snr_db, limits.min_c50_db, clips
    )


def of_language(recording: models.Recording) -> LanguageEvidence:
    case = cases.of_language(recording)
    return LanguageEvidence(
        recording_id=recording.pk,
        name=recording.language_name,
        candidates=[shaped(one, shapes.LanguageFacts) for one in case.candidates],
        recordings=case.count,
        ms=case.ms,
        clips=[shaped(one, Clip) for one in case.samples],
    )


def _samples(heard: cases.Heard) -> list[Sample]:
    return [Sample(*span, one.text, dict(one.other_tiers)) for one, span in heard]


def utterance(segment: models.Segment, drafts: dict[int, Draft]) -> Utterance:
    draft = drafts.get(segment.pk)
    words = getattr(segment, "words", None)  # an unlabelled one has none
    return shaped(
        segment,
        Utterance,
        item=SEGMENTS.item(segment),
        text=words.text if words else "",
        translation=words.translation if words else "",
        speaker=segment.speaker.key,
        draft=draft and shaped(draft, MachineDraft, machine_text=draft.text),
    )
