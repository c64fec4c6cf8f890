"""What a person can answer in each queue. `desk.submit` says whether the answer stands."""

from collections.abc import Callable, Collection, Sequence

from django.shortcuts import get_object_or_404

from corpus.catalogue.rulings import OF_ITS_OWN
from corpus.gates import Role
from corpus.models import AnnotationFile, Recording, Segment, Tier, User
from corpus.pipeline import languages
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import Reason
from corpus.pipeline.subsets import UNLABELLED
from corpus.pipeline.wording import counted, moment
from review import cases, decisions, desk, editing, tier_choice
from review.desk import Answer, Stale
from review.queues import SEGMENTS


def on_tier(
    tier: Tier, chosen: Collection[str], translation: str | None, previewed: Collection[int]
) -> Answer:
    """`chosen` names its file's transcriptions, and `previewed` has other tiers to decide alike."""
    names = set(tier.annotation_file.tiers.values_list("name", flat=True))
    if not names.issuperset([*chosen, translation] if translation else chosen):
        raise Refusal("The file has no tier of that name.")

    chosen = sorted(set(chosen))
    choice = tier_choice.Choice(chosen, translation if chosen else None)

    # Just those that the person was shown, and that are still waiting.
    also = [one for one in tier_choice.same_layout(tier)[0] if one.pk in previewed]

    summary = f"Accepted {', '.join(chosen)}" if chosen else f"Rejected {tier.name}"
    return Answer(
        verdict=decisions.verdict_of(tier.name in chosen),
        summary=summary + (f", and {counted(len(also), 'more tier')} like it" if also else ""),
        content=(choice, bool(also)),
        apply=lambda action: tier_choice.choose_tiers(action, tier, choice, also),
    )


def on_segment(
    segment: Segment,
    accept: bool,
    typed: Sequence[editing.Typed] = (),
    merged: str = "",
    may_name: bool = False,
    is_drafted: Callable[[Segment], bool] = lambda segment: False,
) -> Answer:
    """`typed` takes its place, and that of the following segment if `merged` is that one's seen.

    `is_drafted` tells whether the person was offered a machine's text for a segment.
    """
    if segment.fault:
        raise Refusal(f"{Reason(segment.fault).label}. {Reason(segment.fault).advice}")
    if not accept:
        return _as_it_is(segment, accept)

    parts, segments = editing.tidied(typed), [segment]
    if merged:
        following = editing.following(segment)
        if not following or desk.seen(SEGMENTS, following) != merged:
            raise Stale("The segment after it has changed, so your answer was not saved.")
        if not parts:
            raise Refusal("A merge needs the parts that take the two segments' place.")
        segments.append(following)
    elif not parts or parts == editing.tidied([editing.as_typed(segment)]):
        return _as_it_is(segment, accept)

    editing.check(segments, parts)
    if not may_name:
        translations = [one.words.translation for one in segments[1:] if one.names_person]
        editing.check_names(segment.recording, [*(one.text for one in parts), *translations])

    lines = (f"{moment(span.start)}–{moment(span.end)} {text}".strip() for span, text, _ in parts)
    is_new = segment.subset == UNLABELLED and any(one.text for one in parts)
    from_draft = any(map(is_drafted, segments))
    return Answer(
        verdict="accept",
        summary=f"{'Transcribed as' if is_new else 'Corrected to'} {' | '.join(lines)}",
        content=(parts, bool(merged)),
        apply=lambda action: editing.edit_segment(action, segments, parts, from_draft),
    )


def on_pairing(annotated: AnnotationFile, key: str, user: User) -> Answer:
    """With no recording's key, it belongs to none."""
    recordings = cases.pairable(annotated, user, Role.REVIEWER)
    chosen = get_object_or_404(recordings, key=key) if key else None
    return Answer(
        verdict=key,
        summary=f"Paired with {chosen.file.path if chosen else 'no recording'}",
        content=None,
        apply=lambda action: decisions.choose_pairing(action, annotated, chosen),
    )


def on_versions(recording: Recording, key: str) -> Answer:
    chosen = get_object_or_404(recording.annotation_files, key=key)
    return Answer(
        verdict=chosen.key,
        summary=f"Chose {chosen.file.path}",
        content=None,
        apply=lambda action: decisions.choose_version(action, recording, chosen),
    )


def on_quality(recording: Recording, accept: bool) -> Answer:
    return Answer(
        verdict=decisions.verdict_of(accept),
        summary="Accepted as clear enough" if accept else "Rejected for its noise or echo",
        content=None,
        apply=lambda action: decisions.decide_quality(action, recording, accept),
    )


def on_language(recording: Recording, code: str) -> Answer:
    if not recording.language_candidates:
        raise Refusal("Its language is settled. A steward can correct it under Metadata.")

    language = languages.by_code(code.strip())
    if not language and code != OF_ITS_OWN:
        raise Refusal("Choose a language, or give its ISO 639-3 code or glottocode.")

    collection, name = recording.session.collection, recording.language_name
    verdict = language.code if language else code
    return Answer(
        verdict=verdict,
        summary=f"{name} is {language.name if language else 'a language in its own right'}",
        content=None,
        apply=lambda action: decisions.settle_language(action, collection, name, verdict),
    )


def _as_it_is(segment: Segment, accept: bool) -> Answer:
    return Answer(
        verdict=decisions.verdict_of(accept),
        summary="Accepted" if accept else "Rejected",
        content=None,
        apply=lambda action: editing.decide_segment(action, segment, accept),
    )
