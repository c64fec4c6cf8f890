"""Ask the rights gate once more, then write the manifest and bring the release folder up to it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from django.db.models import F, Max, Q
from filelock import FileLock

from corpus import home
from corpus.catalogue import sheets
from corpus.gates import releasable
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Build, Decision, Job, Release, Shard
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.formats import export
from corpus.pipeline.release.manifest import Manifest
from corpus.releasing.manifests import manifest_of
from corpus.releasing.orders import check_folder, latest_version, order_of, recipe_of
from corpus.releasing.side_tables import tables_of
from corpus.releasing.withholding import withdraw_if_closed
from corpus.rights.terms import terms_digest
from corpus.tallies.of_releases import count_shards, tally_release

MAX_ROUNDS = 8

_ROUNDS_FOR_REJECTIONS = 2  # a team that never stops reviewing must still get its release


def publish(job: Job) -> Commit:
    build, archive = job.build, job.build.archive
    order, recipe = order_of(build), recipe_of(build)
    shards = list(build.shards.order_by("subset", "language", "split", "sha256"))
    if _is_out_of_date(build) or not _is_allowed(build, shards):
        return _start_over(build)

    sheets.prefill(archive)
    if build.is_early and not shards:
        return lambda: None

    _clear_partial_shards()
    tables = tables_of(build, shards)
    stored = {table.sha256: path for table, path in tables.items()}
    stored |= {shard.sha256: shard.file for shard in shards}
    manifest = manifest_of(build, shards, list(tables))
    count_shards(archive, shards)

    with FileLock(home.subfolder("locks") / digest(order.out)):
        if not queue.holds_lease(job):
            return lambda: None
        if not shards:
            message = withdraw_if_closed(archive, Path(order.out)) if order.out else ""
            return lambda: queue.end(build, Build.State.EMPTY, message)
        if order.out:
            check_folder(Path(order.out), recipe)
            export(recipe.format, Path(order.out), manifest, stored)

    def commit() -> None:
        # Writing a folder can take long, and a hold or a change of rights does not wait for it.
        if not _is_allowed(build, shards):
            _start_over(build)()
            return

        release = _stored_release(build, manifest, shards)
        _note_folder(release, order.out)
        Build.objects.filter(pk=build.pk).update(release=release)
        if not build.is_early:
            queue.end(build, Build.State.RELEASED)

    return commit


def _note_folder(release: Release, out: str) -> None:
    if out and not Path(out).is_relative_to(home.folder()):
        release.folders = sorted({*release.folders, out})
        release.save(update_fields=["folders"])


def _stored_release(build: Build, manifest: Manifest, shards: Sequence[Shard]) -> Release:
    """The last version of its recipe, unless that differs."""
    archive, recipe = build.archive, recipe_of(build)
    plain = msgspec.json.decode(msgspec.json.encode(manifest))
    latest = latest_version(archive, recipe)
    if latest and latest.manifest == plain:
        return latest

    release = Release.objects.create(
        archive=archive,
        version=archive.releases.aggregate(last=Max("version", default=0))["last"] + 1,
        name=recipe.name,
        recipe=msgspec.to_builtins(recipe),
        is_private=recipe.private,
        author=order_of(build).author,
        manifest=plain,
    )
    release.shards.set(shards)
    tally_release(release)
    return release


def _is_allowed(build: Build, shards: Sequence[Shard]) -> bool:
    """Whether the gate still lets all of it out, on the terms that its clips carry."""
    recordings = releasable(build.archive.recordings.all(), recipe_of(build).purpose)
    allowed = set(recordings.values_list("key", flat=True))
    has_same_terms = order_of(build).terms == terms_digest(build.archive.pk)
    return has_same_terms and all(allowed.issuperset(shard.recording_keys) for shard in shards)


def _is_out_of_date(build: Build) -> bool:
    """Whether a file turned out bad, or metadata or verdicts changed, since the catalogue."""
    archive = build.archive
    present = archive.recordings.exclude(exclusion__in=[Reason.GONE, Reason.DAMAGED])
    urgent = Q(kind__in=[Decision.Kind.FIELD, Decision.Kind.ACCESS])
    if build.round < _ROUNDS_FOR_REJECTIONS:
        urgent |= Q(verdict="reject")

    return (
        present.exclude(file__fault="").exists()
        or present.filter(annotation_files__file__fault__gt="").exists()
        or present.exclude(segmented=F("inputs")).exists()
        or Decision.objects.filter(urgent, pk__gt=build.last_decision).exists()
    )


def _start_over(build: Build) -> Commit:
    if build.round + 1 == MAX_ROUNDS:
        raise Refusal("The archive or its rights kept changing during the build. Build again.")

    def commit() -> None:
        Build.objects.filter(pk=build.pk).update(round=build.round + 1)
        queue.enter(build, 0)

    return commit


def _clear_partial_shards() -> None:
    """Workers that were killed leave these behind."""
    partial = list(home.subfolder("shards").glob("job-*.partial"))
    running = set(Job.objects.filter(state=Job.State.RUNNING).values_list("pk", flat=True))
    for path in partial:
        if int(path.name.split("-")[1]) not in running:
            path.unlink(missing_ok=True)
