"""The metadata sheets that Tiercel prefills in its home, for the user to complete."""

from pathlib import Path

from django.db.models import Q

from corpus import home
from corpus.models import Archive, Recording
from corpus.pipeline.digests import file_digest
from corpus.pipeline.errors import writing
from corpus.pipeline.metadata.read import is_metadata
from corpus.pipeline.metadata.template import sheet_template


def folder(archive: Archive) -> Path:
    return home.folder() / "sheets" / str(archive.pk)


def completed(archive: Archive) -> list[Path]:
    """The sheets there that the user has changed or added. Every build reads them."""
    return [path for path in _sheets(archive) if file_digest(path) != archive.sheet_digest]


def untouched(archive: Archive) -> Path | None:
    ours = (path for path in _sheets(archive) if file_digest(path) == archive.sheet_digest)
    return next(ours, None)


def prefill(archive: Archive) -> None:
    """List the recordings that lack metadata and are in no sheet yet. No user's edit is lost."""
    theirs = {path.name for path in completed(archive)}
    lacking = Q(language_count=0) | Q(language_from_flag=True) | Q(metadata_files=[])
    lacking |= Q(licence="") | Q(access=Recording.Access.UNKNOWN)
    recordings = archive.recordings.filter(lacking, exclusion="").order_by("file__path")
    columns = ("file__path", "session__collection__name", "session__name", "metadata_files")
    rows = [
        {"file": path, "collection": collection, "session": session}
        for path, collection, session, origins in recordings.values_list(*columns)
        if theirs.isdisjoint(origins)
    ]

    ours = untouched(archive)
    content = sheet_template(rows)
    if ours and rows and ours.read_bytes() == content:
        return

    path = ours or _free_name(archive)
    with writing(path):
        path.unlink(missing_ok=True)
        if rows:
            draft = home.subfolder("sheets", str(archive.pk)) / ".draft"
            draft.write_bytes(content)
            archive.sheet_digest = file_digest(draft)
            archive.save(update_fields=["sheet_digest"])
            draft.replace(path)


def _sheets(archive: Archive) -> list[Path]:
    paths = sorted(folder(archive).glob("[!.~]*"))
    return [path for path in paths if path.is_file() and is_metadata(path.name)]


def _free_name(archive: Archive) -> Path:
    path, number = folder(archive) / "sessions.csv", 1
    while path.exists():
        number += 1
        path = path.with_name(f"sessions-{number}.csv")
    return path
