"""Ask the rights gate once more, then write the manifest and bring the release folder up to it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from django.db.models import F, Max, Q
from filelock import FileLock

from corpus import home, sheets
from corpus.gates import releasable, with_bar
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.manifests import manifest_of
from corpus.models import Build, Decision, Job, Release, Shard
from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release import folder
from corpus.pipeline.release.manifest import TableEntry
from corpus.side_tables import quality_tables
from corpus.tallies.of_releases import count_shards, tally_release

MAX_ROUNDS = 8

_ROUNDS_FOR_REJECTIONS = 2  # a team that never stops reviewing must still get its release
# These come of a forgotten flag or a lost file, and say nothing against an earlier release.
_NO_VERDICT = (
    "",
    Reason.NO_RIGHTS,
    Reason.NO_ACCESS,
    Reason.NO_LICENCE,
    Reason.LANGUAGE_AMBIGUOUS,
    Reason.GONE,
    Reason.DAMAGED,
)


def publish(job: Job) -> Commit:
    build, archive = job.build, job.build.archive
    shards = list(build.shards.order_by("subset", "language", "split", "sha256"))
    if _is_out_of_date(build, shards):
        return _start_over(build)

    sheets.prefill(archive)
    if build.is_early and not shards:
        return lambda: None

    _clear_partial_shards()
    is_measured = "plan-measures" in build.stages[: build.stage]
    stored = {shard.sha256: shard.file for shard in shards}
    tables = []
    for language, path in quality_tables(archive, shards if is_measured else []).items():
        sha256 = checksum(path)
        stored[sha256] = path
        tables.append(TableEntry(folder.table_path(language, sha256), sha256))
    manifest = manifest_of(build, shards, tables)
    count_shards(archive, shards)

    out = Path(archive.out)
    with FileLock(home.subfolder("locks") / digest(archive.out)):
        if not queue.holds_lease(job):
            return lambda: None
        if not shards:
            message = _withdraw_if_closed(build, out)
            return lambda: queue.end(build, Build.State.EMPTY, message)
        folder.write_release(out, manifest, stored)

    def commit() -> None:
        plain = msgspec.json.decode(msgspec.json.encode(manifest))
        release = archive.releases.order_by("version").last()
        if not release or release.manifest != plain:
            version = archive.releases.aggregate(last=Max("version", default=0))["last"] + 1
            release = Release.objects.create(archive=archive, version=version, manifest=plain)
            release.shards.set(shards)
            tally_release(release)

        Build.objects.filter(pk=build.pk).update(release=release)
        if not build.is_early:
            queue.end(build, Build.State.RELEASED)

    return commit


def _is_out_of_date(build: Build, shards: Sequence[Shard]) -> bool:
    """Whether a file turned out bad, or rights or verdicts changed, since the catalogue."""
    archive = build.archive
    present = archive.recordings.exclude(exclusion__in=[Reason.GONE, Reason.DAMAGED])
    urgent = Q(kind__in=[Decision.Kind.FIELD, Decision.Kind.ACCESS])
    if build.round < _ROUNDS_FOR_REJECTIONS:
        urgent |= Q(verdict="reject")

    allowed = set(releasable(present).values_list("key", flat=True))
    return (
        present.exclude(file__fault="").exists()
        or present.filter(annotation_files__file__fault__gt="").exists()
        or present.exclude(segmented=F("inputs")).exists()
        or Decision.objects.filter(urgent, pk__gt=build.last_decision).exists()
        or not all(allowed.issuperset(shard.recording_keys) for shard in shards)
    )


def _start_over(build: Build) -> Commit:
    if build.round + 1 == MAX_ROUNDS:
        raise Refusal("The archive or its rights kept changing during the build. Build again.")

    def commit() -> None:
        Build.objects.filter(pk=build.pk).update(round=build.round + 1)
        queue.enter(build, 0)

    return commit


def _withdraw_if_closed(build: Build, out: Path) -> str:
    """A build that makes nothing leaves the last release, unless that holds what is withheld."""
    published = folder.read_manifest(out)
    if not published:
        return ""

    recordings = with_bar(build.archive.recordings.all())
    rejected = Decision.standing(verdict="reject").values("recording_key")
    against = (
        ~Q(bar__in=_NO_VERDICT)
        | Q(bar="", key__in=rejected)
        | Q(totals__reason=Reason.NAMES_PERSON)
    )
    closed_keys = set(recordings.filter(against).values_list("key", flat=True))
    held = Shard.objects.filter(sha256__in=[shard.sha256 for shard in published.shards])
    if all(closed_keys.isdisjoint(shard.recording_keys) for shard in held):
        return f"{out} still holds the earlier release."

    folder.clear(out)
    return f"The earlier release held material that is now withheld, so it was cleared from {out}."


def _clear_partial_shards() -> None:
    """Workers that were killed leave these behind."""
    partial = list(home.subfolder("shards").glob("job-*.partial"))
    running = set(Job.objects.filter(state=Job.State.RUNNING).values_list("pk", flat=True))
    for path in partial:
        if int(path.name.split("-")[1]) not in running:
            path.unlink(missing_ok=True)
