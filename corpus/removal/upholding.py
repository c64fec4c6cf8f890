"""Upholding a removal. The material is out of sight at once, and a job then erases it."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from corpus.builds import start
from corpus.jobs import queue
from corpus.models import Build, Hold, Job, Recording, Removal, Rendition, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.removal_list import opaque_id
from corpus.pipeline.spans import Span
from corpus.removal import erasing_rows, ledger
from corpus.removal.extent import Extent
from corpus.removal.holds import mark_held
from corpus.removal.ledger import WHOLE, Rule, Tombstone
from corpus.removal.receipts import Receipt
from corpus.removal.scopes import recordings_of

MAX_REASON_LENGTH = 4000

_ERASING = ["erase", "finish-errand"]


@dataclass(frozen=True)
class Preview:
    receipt: Receipt
    recordings: list[tuple[Recording, list[Span]]]  # with no spans, all of it goes


def preview(holds: Iterable[Hold]) -> Preview:
    """They need not be saved."""
    extent = _extent(holds)
    stretches = [
        (one, [] if extent.is_whole(one) else list(extent.spans[one.key]))
        for one in extent.recordings
    ]
    return Preview(extent.receipt(), stretches)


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


def receipt_of(removal: Removal) -> Receipt:
    """With the copies and later recordings that have been removed under it since."""
    stored = Removal.objects.filter(follows=removal.key).values_list("receipt", flat=True)
    return sum(
        msgspec.convert(list(stored), list[Receipt]), msgspec.convert(removal.receipt, Receipt)
    )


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


def _extent(holds: Iterable[Hold]) -> Extent:
    """With the recordings that have the very same file under another name."""
    pairs = []
    for hold in holds:
        span = Span(hold.start_ms or 0, hold.end_ms) if hold.end_ms else WHOLE
        chosen = recordings_of(hold)
        digests = Rendition.objects.filter(recording__in=chosen).values("digest")
        twins = Rendition.objects.filter(digest__in=digests).values_list(
            "recording__key", flat=True
        )
        pairs += [(key, [span]) for key in {*chosen.values_list("key", flat=True), *twins}]
    return Extent.of(pairs)


def _rule(hold: Hold) -> Rule:
    return Rule(
        collection=hold.collection.name,
        language=hold.language.code if hold.language else "",
        speaker=hold.speaker,
        session=hold.session.key if hold.session else "",
    )


def _start_builds_over(but: Build | None) -> None:
    """A job may have read the material already. It loses its lease, and its result with it."""
    running = Build.objects.filter(state=Build.State.RUNNING).exclude(pk=but.pk if but else 0)
    for build in running:
        if build.stages != _ERASING:
            build.jobs.filter(state__in=Job.OPEN).update(state=Job.State.ABANDONED, worker=None)
            queue.enter(build, 0)
