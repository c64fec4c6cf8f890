"""What a recipe takes from an archive as it stands. A preview and a build both ask here."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpus.gates import releasable, subset_bar, with_bar
from corpus.models import Archive, Total
from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose, can_cover
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.recipe import Recipe
from corpus.pipeline.settings import SplitSettings
from corpus.pipeline.splits import MULTI, TRAIN
from corpus.releasing import splitting
from corpus.releasing.orders import resolved
from corpus.releasing.sieve import Sieve
from corpus.releasing.speakers import Speech, keep_apart, speech_in
from corpus.rights.terms import terms_by_collection
from corpus.segments.transcribed import kept_for_training

COLUMNS = (
    *("pk", "key", "bar", "duration_ms", "file__digest", "domain", "quality", "licence"),
    *("language__code", "language_count", "session__split_key"),
    *("session__collection", "session__collection__name"),
)
_MOST_NAMED = 10


class Part(NamedTuple):
    """The ready clips of one subset of a recording, or one speaker's among them."""

    recording: Any  # its COLUMNS
    subset: str
    ms: int
    clips: int
    speaker_id: int = 0

    @property
    def language(self) -> str:
        return self.recording.language__code or ("mul" if self.recording.language_count else "und")


@dataclass
class Choice:
    parts: list[Part]
    sieve: Sieve
    splits: dict[str, str] = field(default_factory=dict)  # by split key
    left_out: Counter[Reason] = field(default_factory=Counter)  # milliseconds of ready clips

    def split_of(self, part: Part) -> str:
        return (
            self.splits[part.recording.session__split_key]
            if part.recording.language__code
            else MULTI
        )

    def leave_out(self, reason_for: Callable[[Part], str]) -> None:
        kept = []
        for part in self.parts:
            if reason := reason_for(part):
                self.left_out[Reason(reason)] += part.ms
            else:
                kept.append(part)
        self.parts = kept


def choose(
    archive: Archive,
    recipe: Recipe,
    settings: SplitSettings,
    is_preview: bool = False,
    new_splits: bool = False,
) -> Choice:
    """It stores nothing of the splits. A preview does not listen for copies."""
    recipe = resolved(archive, recipe)
    choice = Choice(_ready_parts(archive, recipe.purpose), Sieve(recipe))

    standing = splitting.standing_splits(archive, with_copies=not new_splits)
    splits = dict.fromkeys(kept_for_training(archive), TRAIN) | standing
    recordings: dict[int, Any] = {}
    for parts in _to_split(archive, recipe, choice.parts):
        splits = splitting.with_new_sessions(splits, parts, settings)
        recordings |= {part.recording.pk: part.recording for part in parts}
    choice.splits = splitting.with_copies_together(
        standing, splits, list(recordings.values()), listen=not is_preview
    )

    def subset_reason(part: Part) -> str:
        split = choice.splits.get(part.recording.session__split_key, "")
        return subset_bar(part.subset, recipe.only, split, part.recording.quality)

    choice.leave_out(lambda part: _unasked(part, recipe) or part.recording.bar)
    choice.leave_out(subset_reason)
    if recipe.picks_clips:
        _pick_clips(archive, choice)
    if recipe.min_hours:
        _drop_small_languages(choice, round(recipe.min_hours * 3_600_000))
    if recipe.licence:
        _check_licence(archive, recipe.licence, choice.parts)
    return choice


def _ready_parts(archive: Archive, purpose: Purpose) -> list[Part]:
    recordings = with_bar(archive.recordings.filter(file__fault="", exclusion=""), purpose)
    by_id = {row.pk: row for row in recordings.values_list(*COLUMNS, named=True)}

    totals = Total.objects.filter(recording__archive=archive, reason=Reason.READY)
    ready = totals.order_by("recording", "subset").values_list(
        "recording", "subset", "clip_ms", "segments"
    )
    return [Part(by_id[pk], subset, ms, clips) for pk, subset, ms, clips in ready if pk in by_id]


def _to_split(archive: Archive, recipe: Recipe, parts: Sequence[Part]) -> list[list[Part]]:
    """All recipes have the main release's splits. What only a private one holds comes after."""
    if not recipe.name:
        return [[one for one in parts if not one.recording.bar and recipe.only in ("", one.subset)]]

    public = set(releasable(archive.recordings.all()).values_list("pk", flat=True))
    private = {
        one.recording.pk for one in parts if not (one.recording.bar or _unasked(one, recipe))
    }
    return [[one for one in parts if one.recording.pk in ids] for ids in (public, public | private)]


def _unasked(part: Part, recipe: Recipe) -> str:
    wanted = (
        (recipe.collections, part.recording.session__collection__name, Reason.OTHER_COLLECTION),
        (recipe.languages, part.language, Reason.OTHER_LANGUAGE),
        (recipe.domains, part.recording.domain, Reason.OTHER_DOMAIN),
    )
    return next((reason for asked, own, reason in wanted if asked and own not in asked), "")


def _pick_clips(archive: Archive, choice: Choice) -> None:
    whole = {(part.recording.pk, part.subset): part.recording for part in choice.parts}
    before = sum(part.ms for part in choice.parts)

    found = speech_in(archive, choice.sieve, sorted({pk for pk, _ in whole}))
    choice.parts = [
        Part(whole[pk, subset], subset, ms, clips, speaker_id)
        for pk, subset, speaker_id, ms, clips in found
        if (pk, subset) in whole
    ]
    choice.left_out[Reason.OTHER_CLIPS] += before - sum(part.ms for part in choice.parts)

    if choice.sieve.recipe.speaker_disjoint:
        speech = [
            Speech(part.language, choice.split_of(part), part.speaker_id, part.ms)
            for part in choice.parts
        ]
        sieve = choice.sieve = Sieve(choice.sieve.recipe, keep_apart(archive, speech))
        choice.leave_out(
            lambda part: (
                "" if sieve.keeps(part.speaker_id, choice.split_of(part)) else Reason.SHARED_SPEAKER
            )
        )


def _drop_small_languages(choice: Choice, least_ms: int) -> None:
    lengths = Counter[str]()
    for part in choice.parts:
        lengths[part.language] += part.ms
    choice.leave_out(lambda part: Reason.FEW_HOURS if lengths[part.language] < least_ms else "")


def _check_licence(archive: Archive, licence: str, parts: Sequence[Part]) -> None:
    terms = terms_by_collection(archive.pk)
    held = {
        (one.session__collection__name, terms[one.session__collection].licence_of(one.licence))
        for one, *_ in parts
    }
    conflicts = [f"{name} ({own})" for name, own in sorted(held) if not can_cover(licence, own)]
    if conflicts:
        more = f" and {len(conflicts) - _MOST_NAMED} more" if len(conflicts) > _MOST_NAMED else ""
        raise Refusal(
            f"The licence {licence} conflicts with the terms of "
            f"{', '.join(conflicts[:_MOST_NAMED])}{more}. Choose another licence, or none, or "
            "leave those collections out."
        )
