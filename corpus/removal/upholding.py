"""Upholding a removal. The material is out of sight at once, and a job then erases it."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from corpus.builds import start
from corpus.gates import visible_to
from corpus.jobs import queue
from corpus.models import Build, Hold, Recording, Removal, Rendition, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import LOST
from corpus.pipeline.release.removal_list import opaque_id
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import LABELLED
from corpus.removal import copies, erasing_rows, ledger
from corpus.removal.extent import Extent, files_of
from corpus.removal.holds import mark_held
from corpus.removal.ledger import MARGIN_MS, WHOLE, Rule, Tombstone
from corpus.removal.pairings import Pairings
from corpus.removal.receipts import Receipt
from corpus.removal.scopes import recordings_of

MAX_REASON_LENGTH = 4000

_MOST_PREVIEWED, _MOST_HEARD_MS = 200, 4 * 3_600_000
_ERASING = ["erase", "finish-errand"]


@dataclass(frozen=True)
class Preview:
    receipt: Receipt
    recordings: list[tuple[Recording, list[Span]]]  # with no spans, all of it goes


def preview(holds: Iterable[Hold], shown_to: User | None = None) -> Preview:
    """They need not be saved. It has the copies that can be found in a few seconds."""
    extent = _extent(holds)
    last = Recording.objects.aggregate(last=Max("pk", default=0))["last"]
    if len(extent.recordings) <= _MOST_PREVIEWED:
        suspected = copies.suspects([copies.Original(gone, "", last) for gone in extent.gone()])
        suspected = [one for one in suspected if one.row.key not in extent.spans]
        lengths = [
            *(one.row.duration_ms for one in suspected),
            *(one.duration_ms for one in extent.recordings),
        ]
        if sum(lengths) <= _MOST_HEARD_MS:
            found = [(key, spans) for _, key, spans in copies.copies_among(suspected)]
            extent = Extent.of([*extent.spans.items(), *found])

    stretches = [
        (one, [] if extent.is_whole(one) else list(extent.spans[one.key]))
        for one in _shown(extent, shown_to)
    ]
    return Preview(_with_paths_of(extent.receipt(), _shown(extent, shown_to)), stretches)


@transaction.atomic
def uphold(holds: Iterable[Hold], reason: str, author: User | None, by_job: bool = True) -> Removal:
    """Call it last in a transaction: once the ledger has it, nothing takes it back.

    Unless `by_job`, the caller goes on to `finishing.finish` it.
    """
    holds = list(holds)
    if not 0 < len(reason.strip()) <= MAX_REASON_LENGTH:
        raise Refusal(f"A removal needs a reason, of up to {MAX_REASON_LENGTH:,} characters.")
    for hold in holds:
        if not hold.pk:
            hold.save()

    extent = _extent(holds)
    if not extent.recordings:
        raise Refusal("No recording fits that.")

    rules = tuple(_rule(hold) for hold in holds if not hold.recording_id)
    tombstone = tombstone_for(
        extent, reason.strip(), holds=tuple(hold.pk for hold in holds), rules=rules
    )
    removal = bury(tombstone, author)
    if by_job:
        first = extent.recordings[0]
        start(Build(archive=first.archive, errand=first, stages=_ERASING))

    ledger.add(tombstone)
    return removal


def receipt_of(removal: Removal, shown_to: User | None = None) -> Receipt:
    """With the copies and later recordings that have been removed under it since."""
    stored = Removal.objects.filter(follows=removal.key).values_list("receipt", flat=True)
    receipt = sum(
        msgspec.convert(list(stored), list[Receipt]), msgspec.convert(removal.receipt, Receipt)
    )
    if not shown_to or shown_to.is_superuser:
        return receipt

    own = (one for one in ledger.tombstones() if removal.key in (one.key, one.follows))
    return _with_paths_of(receipt, _shown(Extent.named_in(own), shown_to))


def tombstone_for(
    extent: Extent,
    reason: str,
    follows: str = "",
    holds: tuple[int, ...] = (),
    rules: tuple[Rule, ...] = (),
) -> Tombstone:
    return Tombstone(
        key=secrets.token_hex(8),
        follows=follows,
        made_at=timezone.now(),
        reason=reason,
        holds=holds,
        gone=tuple(extent.gone()),
        rules=rules,
        clips=tuple(sorted(map(opaque_id, extent.clip_ids()))),
        receipt=extent.receipt(),
    )


@transaction.atomic
def bury(tombstone: Tombstone, author: User | None = None, within: Build | None = None) -> Removal:
    """Bring the database into line with a tombstone, whether it is new or the database is old."""
    removal = Removal.objects.create(
        key=tombstone.key,
        follows=tombstone.follows,
        reason=tombstone.reason,
        author=author,
        made_at=tombstone.made_at,
        receipt=msgspec.to_builtins(tombstone.receipt),
        **Recording.objects.aggregate(last_recording=Max("pk", default=0)),
    )
    extent = Extent.named_in([tombstone])
    for shard in extent.shards:
        removal.releases.add(*shard.releases.values_list("pk", flat=True))
    for first in Removal.objects.filter(key=tombstone.follows):
        first.releases.add(*removal.releases.values_list("pk", flat=True))

    upheld = Hold.objects.filter(pk__in=tombstone.holds, made_at__lte=tombstone.made_at)
    upheld.update(state=Hold.State.UPHELD, removal=removal)
    mark_held()

    erasing_rows.erase(extent, [*ledger.tombstones(), tombstone])
    _start_builds_over(but=within)
    return removal


def _shown(extent: Extent, user: User | None) -> list[Recording]:
    """A copy may lie in a collection that is not the user's."""
    if not user:
        return extent.recordings
    theirs = set(visible_to(user).values_list("pk", flat=True))
    return [one for one in extent.recordings if one.session.collection_id in theirs]


def _with_paths_of(receipt: Receipt, recordings: list[Recording]) -> Receipt:
    paths = set(map(str, files_of(recordings, Pairings())))
    return msgspec.structs.replace(
        receipt, archive_files=tuple(sorted(paths.intersection(receipt.archive_files)))
    )


def _extent(holds: Iterable[Hold]) -> Extent:
    """With the very same file under another name, and with what it was before it was renamed."""
    pairs = []
    for hold in holds:
        span = Span(hold.start_ms or 0, hold.end_ms) if hold.end_ms else WHOLE
        chosen = recordings_of(hold)
        digests = Rendition.objects.filter(recording__in=chosen).values("digest")
        twins = Rendition.objects.filter(digest__in=digests).values_list(
            "recording__key", flat=True
        )
        pairs += [(key, [span]) for key in {*chosen.values_list("key", flat=True), *twins}]
        pairs += [(key, [span]) for key in _earlier_selves(chosen)]
    return Extent.of(pairs)


def _earlier_selves(chosen: QuerySet[Recording]) -> Iterator[str]:
    """Lost recordings that have the same lines. `copies` finds others by their stored clips."""

    def lines(recording: Recording) -> set[tuple[int, int, str]]:
        return set(
            recording.segments.filter(subset=LABELLED).values_list("start_ms", "end_ms", "digest")
        )

    lost = Recording.objects.filter(exclusion__in=LOST, archive__in=chosen.values("archive"))
    for earlier in lost.only("key", "duration_ms"):
        within = (earlier.duration_ms - MARGIN_MS, earlier.duration_ms + MARGIN_MS)
        for recording in chosen.filter(duration_ms__range=within):
            own = lines(earlier)
            if 2 * len(own & lines(recording)) > len(own):
                yield earlier.key


def _rule(hold: Hold) -> Rule:
    return Rule(
        collection=hold.collection.name,
        language=hold.language.code if hold.language else "",
        speaker=hold.speaker,
        session=hold.session.key if hold.session else "",
    )


def _start_builds_over(but: Build | None) -> None:
    """A job may have read the material already."""
    running = Build.objects.filter(state=Build.State.RUNNING).exclude(pk=but.pk if but else 0)
    for build in running:
        if build.stages != _ERASING:
            queue.start_over(build)
