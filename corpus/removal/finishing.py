"""Seeing every removal through, whatever stopped it: a kill, a restore, or a copy that turns up."""

import shutil

from django.db import transaction
from django.utils import timezone
from filelock import FileLock

from corpus import home
from corpus.models import Archive, Build, Release, Removal
from corpus.removal import copies, erasing_files, ledger
from corpus.removal.extent import Extent
from corpus.removal.scrubbing import scrub
from corpus.removal.upholding import bury, tombstone_for
from corpus.stages.gather import gather_at_once

_FOLLOWING = "A copy of removed material, or a later recording that the removal covers"


def finish(within: Build | None = None) -> None:
    """Every build but `within` starts over if anything more has to go."""
    from corpus import backups

    with FileLock(home.subfolder("locks") / "erase"):
        shutil.rmtree(home.folder() / "cache" / "imprinting", ignore_errors=True)
        for tombstone in ledger.tombstones():
            with transaction.atomic():
                if not Removal.objects.filter(key=tombstone.key).exists():
                    bury(tombstone, within=within)

        erased: set[str] = set()
        while _erase_files(erased) or _follow_up(within):
            pass
        if not erased:
            return

        for archive in Archive.objects.all():
            gather_at_once(archive)
        transaction.on_commit(scrub)
        transaction.on_commit(backups.renew_those_in_home)
        Removal.objects.filter(key__in=erased).update(finished_at=timezone.now())


def _erase_files(erased: set[str]) -> bool:
    """Whether there were any more to do, whose keys it then adds."""
    unfinished = Removal.objects.filter(finished_at=None).exclude(key__in=erased)
    keys = set(unfinished.values_list("key", flat=True))
    if not keys:
        return False

    extent = Extent.named_in(one for one in ledger.tombstones() if one.key in keys)
    copies.take_imprints(extent)
    erasing_files.erase(extent, Release.objects.filter(removals__key__in=keys).distinct())
    erased |= keys
    return True


def _follow_up(within: Build | None) -> bool:
    """Whether there was anything more to remove."""
    found = copies.uncovered(ledger.tombstones())
    for key, extent in found.items():
        with transaction.atomic():
            tombstone = tombstone_for(extent, _FOLLOWING, follows=key)
            bury(tombstone, within=within)
            ledger.add(tombstone)
    return bool(found)
