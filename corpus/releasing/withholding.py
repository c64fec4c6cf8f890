"""Asking the gate about clips that are already cut: in a release folder, or a stored release."""

from pathlib import Path

from django.db.models import Max, Q

from corpus.gates import with_bar
from corpus.models import Archive, Decision, Release, Removal, Shard
from corpus.pipeline.licences import Purpose, forbids
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release import folder
from corpus.pipeline.release.recipe import recipe_from

# These come of a forgotten flag, and say nothing against an earlier release.
NO_VERDICT = (Reason.NO_RIGHTS, Reason.NO_ACCESS, Reason.NO_LICENCE)

_ANY = Q()


def bars_on(release: Release) -> list[Reason]:
    """Why it may not be handed out now."""
    if Removal.objects.filter(finished_at=None).exists():
        return [Reason.REMOVED]  # which releases it touches is not settled yet

    bars = bars_in(release.archive, recipe_from(release.recipe).purpose)
    if not bars:
        return []

    held = release.shards.values_list("recording_keys", flat=True)
    return sorted({Reason(bars[key]) for keys in held for key in keys if key in bars})


def bars_in(archive: Archive, purpose: Purpose, among: Q = _ANY) -> dict[str, str]:
    """By recording key, what now keeps its clips from that use. Asking `among` fewer is quicker."""
    barred = with_bar(archive.recordings.filter(among), purpose, is_cut=True).exclude(bar="")
    bars = dict(barred.values_list("key", "bar"))
    if Purpose.PRIVATE in purpose:
        return bars
    return dict.fromkeys(_closed_since_the_last_build(archive), Reason.CLOSED) | bars


def withdraw_if_closed(archive: Archive, out: Path) -> str:
    """A build that makes nothing leaves the last release, unless that holds what is withheld."""
    published = folder.read_manifest(out)
    if not published:
        return ""

    purpose = Purpose.PRIVATE if published.not_for_distribution else Purpose.RELEASE
    if published.recipe.get("for_synthesis"):
        purpose |= Purpose.SYNTHESIS

    recordings = with_bar(archive.recordings.all(), purpose, is_cut=True)
    rejected = Decision.standing(verdict="reject").values("recording_key")
    against = (
        ~Q(bar__in=["", *NO_VERDICT])
        | Q(bar__in=NO_VERDICT, session__collection__rights__isnull=False)
        | Q(bar="", key__in=rejected)
        | Q(totals__reason=Reason.NAMES_PERSON)
    )
    closed_keys = set(recordings.filter(against).values_list("key", flat=True))

    checksums = {shard.sha256 for shard in published.shards}
    stored = Shard.objects.values_list("sha256", "recording_keys")
    known = {sha256: keys for sha256, keys in stored.iterator() if sha256 in checksums}
    is_corrected = known.keys() < checksums and Removal.objects.exists()
    if not is_corrected and all(map(closed_keys.isdisjoint, known.values())):
        return f"{out} still holds the earlier release."

    folder.clear(out)
    return f"The earlier release held material that is now withheld, so it was cleared from {out}."


def _closed_since_the_last_build(archive: Archive) -> set[str]:
    """A corrected field or term reaches its recordings only with the next catalogue."""
    seen = archive.builds.aggregate(last=Max("last_decision", default=0))["last"]
    kinds = Decision.Kind
    later = Decision.binding(archive.pk).filter(pk__gt=seen, kind__in=[kinds.FIELD, kinds.ACCESS])
    latest = {(one.kind, one.subject, one.name): one.verdict for one in later}

    keys: set[str] = set()
    for (kind, subject, name), verdict in latest.items():
        is_closed = parse_access(verdict) == "closed"
        if kind == kinds.ACCESS and is_closed and subject == str(archive.pk):
            keys.update(archive.recordings.filter(access_text=name).values_list("key", flat=True))
        elif (name == "access" and is_closed) or (name == "licence" and forbids(verdict)):
            keys.add(subject)
    return keys
