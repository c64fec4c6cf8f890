"""Seeing every removal through, whatever stopped it: a kill, a restore, or a copy that turns up."""

import shutil
from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from corpus import home
from corpus.models import Archive, Build, Release, Removal
from corpus.pipeline.spans import Span, Timeline
from corpus.removal import copies, erasing_files, erasing_uploads, ledger, unfinished
from corpus.removal.extent import Extent
from corpus.removal.imprints import keep_imprints
from corpus.removal.later import keys_under
from corpus.removal.ledger import MARGIN_MS, WHOLE, Tombstone
from corpus.removal.scrubbing import scrub
from corpus.removal.upholding import bury, tombstone_for
from corpus.stages.gather import gather_at_once

_FOLLOWING = "A copy of removed material, or a later recording that the removal covers"


def finish(within: Build | None = None) -> None:
    """Every build but `within` starts over if anything more has to go."""
    with home.lock("erase"):
        shutil.rmtree(home.folder() / "cache" / "imprinting", ignore_errors=True)
        for tombstone in ledger.tombstones():
            with transaction.atomic():
                if not Removal.objects.filter(key=tombstone.key).exists():
                    bury(tombstone, within=within)

        erased: set[str] = set()
        while True:
            keep_imprints({gone.heard for one in ledger.tombstones() for gone in one.gone})
            if not (_erase_files(erased) or _follow_up(within)):
                break
        erasing_uploads.erase_marked()

        if erased:
            for archive in Archive.objects.all():
                gather_at_once(archive)
            transaction.on_commit(scrub)
            unfinished.mark(unfinished.BACKUPS)
        transaction.on_commit(unfinished.clear_traces)
        Removal.objects.filter(key__in=erased).update(finished_at=timezone.now())


def _erase_files(erased: set[str]) -> bool:
    """Whether there were any more to do, whose keys it then adds."""
    waiting = Removal.objects.filter(finished_at=None).exclude(key__in=erased)
    keys = set(waiting.values_list("key", flat=True))
    if not keys:
        return False

    extent = Extent.named_in(one for one in ledger.tombstones() if one.key in keys)
    erasing_files.erase(extent, Release.objects.filter(removals__key__in=keys).distinct())
    erased |= keys
    return True


def _follow_up(within: Build | None) -> bool:
    """Whether there was anything more to remove."""
    found = _uncovered(ledger.tombstones())
    for key, extent in found.items():
        with transaction.atomic():
            tombstone = tombstone_for(extent, _FOLLOWING, follows=key)
            bury(tombstone, within=within)
            ledger.add(tombstone)
    return bool(found)


def _uncovered(tombstones: Sequence[Tombstone]) -> dict[str, Extent]:
    """What has yet to go, by the key of the removal that covers it."""
    watermarks = dict(Removal.objects.values_list("key", "last_recording"))
    originals = [
        copies.Original(gone, one.follows or one.key, watermarks.get(one.key, 0))
        for one in tombstones
        for gone in one.gone
    ]
    covered = [
        (one.removal, key, spans)
        for one, key, spans in copies.copies_among(copies.suspects(originals))
    ]
    covered += [
        (one.key, key, [WHOLE])
        for one in tombstones
        for rule in one.rules
        for key in keys_under(rule, one)
    ]

    named, found = Extent.named_in(tombstones), defaultdict(list)
    for removal, key, spans in covered:
        if any(_is_new(span, Timeline(named.spans.get(key, ()))) for span in spans):
            found[removal].append((key, spans))
    return {removal: Extent.of(pairs) for removal, pairs in found.items()}


def _is_new(span: Span, removed: Timeline) -> bool:
    """Margins do not make a stretch new, or two copies would widen each other for ever."""
    gaps = removed.gaps(span)
    return not removed.within(span) or any(gap.length > 3 * MARGIN_MS for gap in gaps)
