"""Pair the files, score the tiers and describe the recordings, unless nothing has changed."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from django.db.models import Max

from corpus import algorithms
from corpus.catalogue import sheets
from corpus.catalogue.rulings import Kind, Rulings
from corpus.catalogue.store import assemble, store
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Archive, Build, Decision, Job, SourceFile
from corpus.pipeline.digests import digest, file_digest
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import FileKind
from corpus.pipeline.metadata.above import restrictions_above, sheets_above
from corpus.pipeline.metadata.describe import Defaults, Describer, Terms
from corpus.pipeline.metadata.read import read_metadata
from corpus.pipeline.metadata.statement import Statement
from corpus.removal import ledger
from corpus.removal.holds import mark_held
from corpus.removal.marking import mark_removed
from corpus.rights.carrying import carry_rights
from corpus.stages.segment import plan_segments
from corpus.tallies.keeping import retally
from corpus.uploads import apart


def catalogue(job: Job) -> Commit:
    build, archive = job.build, job.build.archive
    files = archive.files.filter(is_present=True).order_by("path")
    last_decision = Decision.objects.aggregate(last=Max("pk", default=0))["last"]
    rulings = Rulings(archive.pk)
    outside = [*sheets.completed(archive), *sheets_above(Path(archive.path))]
    inputs = digest(
        (algorithms.CATALOGUE, algorithms.SEGMENTS, algorithms.SOUND),
        (build.method, archive.defaults, rulings.ids, *apart.inputs_of(archive)),
        list(files.values_list("path", "digest", "reader", "fault")),
        [(sheet.name, file_digest(sheet)) for sheet in outside],
    )

    derived = None
    if inputs != archive.catalogued:
        loaded = list(files)
        derived = assemble(
            archive, loaded, _describer(archive, loaded, rulings), rulings, build.settings
        )

    def commit() -> None:
        tombstones = ledger.tombstones()
        if derived:
            store(derived)
            mark_removed(tombstones)
            mark_held()
            carry_rights(archive)
        retally(archive.recordings.all())
        Archive.objects.filter(pk=archive.pk).update(catalogued=inputs)
        Build.objects.filter(pk=build.pk).update(last_decision=last_decision)

        # Copies of what was removed have to be found before their text is stored.
        if tombstones:
            queue.enqueue(build, "erase", [[]])
        else:
            plan_segments(build)

    return commit


def _describer(archive: Archive, files: Sequence[SourceFile], rulings: Rulings) -> Describer:
    metadata = [file for file in files if file.kind == FileKind.METADATA]
    statements = [
        statement
        for file in metadata
        if not file.fault
        for statement in msgspec.convert(file.facts, list[Statement])
    ]
    for sheet in sheets.completed(archive):
        try:
            statements += read_metadata(sheet, sheet.name)
        except BadFile as error:
            raise Refusal(f"{sheet}: {error}") from error

    paths = [file.path for file in files if file.kind in (FileKind.MEDIA, FileKind.ANNOTATION)]
    return apart.Describers(
        archive,
        [*statements, *restrictions_above(Path(archive.path), paths)],
        paths,
        unreadable=[file.path for file in metadata if file.fault],
        defaults=Defaults(**archive.defaults),
        terms=Terms(
            access=rulings.by_name(Kind.ACCESS, archive.pk),
            genres=rulings.by_name(Kind.GENRE, archive.pk),
        ),
    )
