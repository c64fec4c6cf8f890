"""Taking removed material out of uploaded files. Stopped half-way, it can be run again."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from django.db import transaction
from django.db.models import F, Q, QuerySet

from corpus import home
from corpus.models import Decision, Rendition, SourceFile, Upload
from corpus.models.uploads import place_of_upload
from corpus.pipeline.annotations.blanking import blanked
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.digests import file_digest
from corpus.pipeline.errors import BadFile, writing
from corpus.pipeline.files import FileKind
from corpus.pipeline.outline import outline
from corpus.pipeline.spans import Span, Timeline
from corpus.pipeline.upload_paths import PREFIX, deposit_of
from corpus.removal import unfinished
from corpus.removal.ledger import WHOLE
from corpus.removal.pairings import Pairings
from corpus.uploads import placing, receiving
from corpus.uploads.cleaned import Cleaned, add_note, note_on
from corpus.uploads.deposits import versions_folder, versions_of


def erase() -> None:
    """At a removal, which must also reach what no build has seen."""
    if not (home.folder() / "uploads").exists():
        return

    marked = _marked()
    tainted = [file for file in marked if not _is_clean(file.digest, file.removed_spans)]
    _discard_transfers(tainted)
    with home.lock(placing.LOCK):
        _delete_twins(tainted, but=[file for file in marked if deposit_of(file.path)])
    erase_marked()


def erase_marked() -> None:
    """At every build too, for what has been uploaded again since."""
    if not (home.folder() / "uploads").exists():
        return

    with home.lock(placing.LOCK), writing(home.folder() / "uploads"):
        chosen = [one.file_id for one in Pairings().changed.values() if one.recording]
        for file in list(_marked().filter(path__startswith=PREFIX)):
            if WHOLE in file.removed_spans:
                _delete_namesakes(file, chosen)
                _delete(file)
            else:
                _clean(file)


def _marked() -> QuerySet[SourceFile]:
    return SourceFile.objects.exclude(removed=[]).select_related("archive").defer("facts")


def _is_clean(digest: str, spans: Sequence[Span]) -> bool:
    blank = Timeline(note_on(digest).spans)
    return not any(gap.length for span in spans for gap in blank.gaps(span))


def _discard_transfers(files: Sequence[SourceFile]) -> None:
    """Part of a file is known only by its name, or by the length that it will have."""
    stems = {placing.stem_of(file.path) for file in files}
    sizes = {file.size for file in files}
    for upload in Upload.objects.select_related("deposit"):
        if (
            upload.size in sizes
            or placing.stem_of(f"{upload.deposit.prefix}/{upload.path}") in stems
        ):
            receiving.discard(upload)
    receiving.expire()


def _delete_twins(files: Sequence[SourceFile], but: Sequence[SourceFile]) -> None:
    """The very same bytes, among earlier versions or in files that no build has seen yet."""
    sizes, digests = {file.size for file in files}, {file.digest for file in files}
    known = {place_of_upload(file.path) for file in but}
    for path in [*(home.folder() / "uploads").rglob("*")]:
        is_settled = path.suffix != ".partial" and path not in known and path.is_file()
        if is_settled and path.stat().st_size in sizes and file_digest(path) in digests:
            _unlink(path)


def _delete_namesakes(file: SourceFile, chosen: Sequence[int]) -> None:
    """Such as an MP3 of it that no build has seen or could read. Other recordings' files stay.

    `chosen` are the ids of files that people have paired since the last build.
    """
    folder = file.path.rpartition("/")[0]
    places = [*place_of_upload(folder).glob("*"), *versions_folder(folder).glob("*")]
    others = file.archive.files.filter(is_present=True, removed=[]).filter(
        Q(rendition__isnull=False) | Q(annotation_file__recording__isnull=False) | Q(pk__in=chosen)
    )
    for path in {f"{folder}/{one.name}" for one in places}:
        is_namesake = placing.stem_of(path) == placing.stem_of(file.path)
        if is_namesake and not others.filter(path=path).exists():
            _delete_path(path)


def _delete(file: SourceFile) -> None:
    _delete_path(file.path)
    SourceFile.objects.filter(pk=file.pk).update(is_present=False)


def _delete_path(path: str) -> None:
    for place in (*versions_of(path), place_of_upload(path)):
        if place.is_file():
            _unlink(place)


def _unlink(place: Path) -> None:
    unfinished.mark(unfinished.BACKUPS)
    place.unlink()


def _clean(file: SourceFile) -> None:
    """Earlier versions and a recording's lesser renditions go whole, as their times may differ."""
    path, spans = place_of_upload(file.path), file.removed_spans
    for version in versions_of(file.path):
        if not _is_clean(file_digest(version), spans):
            _unlink(version)

    is_lesser = Rendition.objects.filter(file=file).exclude(recording__file=F("file")).exists()
    if is_lesser or not path.is_file():
        return _delete(file)

    try:
        digest = file.digest if file.digest and _is_as_scanned(file) else file_digest(path)
        if not _is_clean(digest, spans):
            digest = _rewrite(file, path, digest)
        if digest != file.digest and file.digest in note_on(digest).sources:
            _take_as_scanned(file, path, digest)
    except BadFile:
        _delete(file)  # nobody can tell where the stretch lies in it


def _is_as_scanned(file: SourceFile) -> bool:
    status = place_of_upload(file.path).stat()
    return (status.st_size, status.st_mtime_ns) == (file.size, file.mtime_ns)


def _rewrite(file: SourceFile, path: Path, digest: str) -> str:
    """Under its old name, by which links, sheets and its key know it. Returns its new digest."""
    spans, draft = file.removed_spans, home.subfolder("uploads", "cleaned") / "draft.partial"
    if file.kind == FileKind.MEDIA:
        _write_silenced(path, spans, draft)
    else:
        draft.write_bytes(blanked(path, spans))
    with draft.open("rb+") as written:
        os.fsync(written.fileno())

    new = file_digest(draft)
    sources = {digest, *note_on(digest).sources, *note_on(new).sources}
    add_note(new, Cleaned(tuple(spans), tuple(sorted(sources))))
    unfinished.mark(unfinished.BACKUPS)
    draft.replace(path)
    return new


def _write_silenced(path: Path, spans: Sequence[Span], target: Path) -> None:
    from corpus.pipeline.audio.probe import probe  # these load numpy and the codecs
    from corpus.pipeline.audio.rewriting import write_lossless
    from corpus.pipeline.audio.source import open_audio

    with (
        TemporaryDirectory(dir=home.subfolder("cache", "imprinting")) as folder,
        open_audio(path, probe(path), Path(folder, "audio"), spans) as source,
    ):
        write_lossless(source, target, path.suffix)


def _take_as_scanned(file: SourceFile, path: Path, digest: str) -> None:
    """The rest can then be played before the next build, and keeps the verdict on its quality."""
    from corpus.pipeline.audio.probe import probe

    facts = probe(path) if file.kind == FileKind.MEDIA else outline(read_annotations(path))
    status = path.stat()
    with transaction.atomic():
        SourceFile.objects.filter(pk=file.pk).update(
            size=status.st_size,
            mtime_ns=status.st_mtime_ns,
            digest=digest,
            facts=msgspec.to_builtins(facts),
        )
        on_quality = file.archive.decisions.filter(kind=Decision.Kind.QUALITY, digest=file.digest)
        on_quality.update(digest=digest)
