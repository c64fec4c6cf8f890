"""What a name might mean, for a steward who is setting a request's scope."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from django.db.models import QuerySet

from corpus.accounting import present
from corpus.models import Collection, Recording, Session
from corpus.pipeline.spans import Span
from corpus.removal.scopes import speakers_listed
from review.requests import references
from review.requests.listings import names_by_language, search_key, search_words
from review.requests.references import Scope

MOST_OF_A_KIND = 20

Fits = Callable[[str], bool]


class Candidate(NamedTuple):
    kind: str
    scope: Scope
    span: Span | None = None  # a clip's


def candidates(collections: QuerySet[Collection], text: str, only: str = "") -> list[Candidate]:
    """Those whose names have every word, in any case and with or without accents."""
    recordings = present(Recording.objects.filter(session__collection__in=collections))
    if clips := references.clips_in(text):
        return list(_clips(recordings, clips))

    if not (words := search_words(text)):
        return []

    def fits(name: str) -> bool:
        key = search_key(name)
        return all(word in key for word in words)

    kinds = {
        "speaker": _speakers(collections, recordings, fits),
        "recording": _recordings(recordings, fits),
        "session": _sessions(collections, fits),
        "language": _languages(collections, recordings, fits),
        "collection": (
            Scope(name, pk)
            for pk, name, public in collections.values_list("pk", "name", "public_name")
            if fits(name) or fits(public)
        ),
    }
    return [
        Candidate(kind, scope)
        for kind, scopes in kinds.items()
        if only in ("", kind)
        for scope in islice(scopes, MOST_OF_A_KIND)
    ]


def _clips(recordings: QuerySet[Recording], clips: list[tuple[str, Span]]) -> Iterator[Candidate]:
    named = recordings.filter(key__in={key for key, _ in clips}).order_by("pk")
    by_key = {one.key: one for one in named.select_related("session", "file")}
    for key, span in clips:
        if one := by_key.get(key):
            yield Candidate("recording", references.of_recording(one, one.file.path), span)


def _recordings(recordings: QuerySet[Recording], fits: Fits) -> Iterator[Scope]:
    columns = ("file__path", "public_source", "session__collection", "session", "pk")
    for path, public, *ids in recordings.order_by("pk").values_list(*columns):
        if fits(path) or (public != path and fits(public)):
            yield Scope(path, *ids)


def _sessions(collections: QuerySet[Collection], fits: Fits) -> Iterator[Scope]:
    sessions = Session.objects.filter(collection__in=collections).order_by("pk")
    for name, public, collection, pk in sessions.values_list(
        "name", "public_name", "collection", "pk"
    ):
        if fits(name) or (public != name and fits(public)):
            yield Scope(name, collection, pk)


def _languages(
    collections: QuerySet[Collection], recordings: QuerySet[Recording], fits: Fits
) -> Iterator[Scope]:
    local = names_by_language(collections)
    columns = ("session__collection", "language", "language__code", "language__name")
    spoken = recordings.exclude(language=None).values_list(*columns, "language_name").distinct()
    found = {
        Scope(name, collection, language=language)
        for collection, language, code, name, written in spoken
        if any(map(fits, [code, name, written, *local.get((collection, code), ())]))
    }
    yield from sorted(found)


def _speakers(
    collections: QuerySet[Collection], recordings: QuerySet[Recording], fits: Fits
) -> Iterator[Scope]:
    """Listing a collection's speakers is slow, so first see which mention the name at all."""
    cells = recordings.values_list("session__collection", "fields__speakers").distinct()
    likely = {pk for pk, cell in cells if fits(str(cell or ""))}
    likely |= {
        pk for pk, names in collections.values_list("pk", "private_names") if any(map(fits, names))
    }
    for collection in collections.filter(pk__in=sorted(likely)[: 5 * MOST_OF_A_KIND]):
        for name in filter(fits, speakers_listed(collection)):
            yield Scope(name, collection.pk, speaker=name)
