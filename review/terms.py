"""The words in an archive's metadata that an admin has mapped, or has yet to."""

from dataclasses import dataclass

from django.db.models import Count

from corpus.catalogue.rulings import Kind, Rulings
from corpus.models import Archive, Recording
from corpus.pipeline.metadata.domains import OTHERS, is_mapped


@dataclass(frozen=True)
class Term:
    archive: Archive
    text: str
    meaning: str
    recordings: int


def access_terms(archive: Archive) -> list[Term]:
    unmapped = archive.recordings.filter(exclusion="", access=Recording.Access.UNMAPPED)
    texts = set(unmapped.values_list("access_text", flat=True).distinct())
    return _terms(archive, "access_text", texts, Kind.ACCESS)


def genres(archive: Archive) -> list[Term]:
    others = archive.recordings.filter(exclusion="", domain=OTHERS)
    texts = {one for one in others.values_list("genre", flat=True).distinct() if not is_mapped(one)}
    return _terms(archive, "genre", texts, Kind.GENRE)


def _terms(archive: Archive, field: str, unmapped: set[str], kind: Kind) -> list[Term]:
    mapped = Rulings(archive.pk, [str(archive.pk)]).by_name(kind, archive.pk)
    counts = dict(archive.recordings.filter(exclusion="").values_list(field).annotate(Count("pk")))
    texts = unmapped | mapped.keys()
    terms = [Term(archive, text, mapped.get(text, ""), counts.get(text, 0)) for text in texts]
    return sorted(terms, key=lambda term: (bool(term.meaning), -term.recordings, term.text))
