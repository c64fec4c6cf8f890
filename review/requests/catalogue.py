"""The public catalogue: what anyone may learn of the collections that stewards have published."""

from dataclasses import dataclass
from itertools import groupby

from django.db.models import Exists, OuterRef, Q, QuerySet

from corpus import paging
from corpus.gates import releasable, with_bar
from corpus.models import Recording, Session
from corpus.pipeline.licences import Purpose
from corpus.pipeline.metadata.cells import statement_from
from corpus.pipeline.metadata.occasion import years_in
from review.requests import listings, references
from review.requests.models import PublicCatalogue
from review.requests.references import Scope

PAGE_ENTRIES = 20
MOST_RECORDINGS = 30  # of one session, offered one by one

Extent = PublicCatalogue.Extent


@dataclass(frozen=True)
class Entry:
    """A session, as far as its listed recordings show it."""

    session: Session
    recordings: list[Recording]

    @property
    def languages(self) -> str:
        return _joined([one.listing.languages for one in self.recordings])

    @property
    def place(self) -> str:
        return _joined([one.listing.place for one in self.recordings])

    @property
    def years(self) -> str:
        periods = [(one.listing.first_year, one.listing.last_year) for one in self.recordings]
        years = sorted({year for period in periods for year in period if year})
        return "–".join(map(str, dict.fromkeys(years[:1] + years[-1:])))

    @property
    def credited(self) -> list[str]:
        people = [statement_from(_of_people(one), "").participants for one in self.recordings]
        return sorted({one.name for own in people for one in own if one.credited})

    @property
    def ms(self) -> int:
        return sum(one.duration_ms for one in self.recordings)

    def scopes(self) -> list[tuple[str, Scope]]:
        """What a request can be about, with its kind. Only a recording can have a stretch."""
        session, collection = self.session, self.session.collection
        spoken = {one.language_id: one.listing.languages for one in self.recordings}
        whole = ("session", Scope(session.public_name, collection.pk, session.pk))
        return [
            *([whole] if len(self.recordings) > 1 else []),
            *(
                ("recording", references.of_recording(one, one.public_source))
                for one in self.recordings[:MOST_RECORDINGS]
            ),
            *(("speaker", Scope(name, collection.pk, speaker=name)) for name in self.credited),
            *(
                ("language", Scope(name, collection.pk, language=language))
                for language, name in spoken.items()
                if language
            ),
            ("collection", Scope(collection.public_name, collection.pk)),
        ]


def is_published() -> bool:
    return PublicCatalogue.objects.exclude(extent="").exists()


def search(language: str, place: str, year: str, after: int = 0) -> paging.Page[Entry]:
    """A page of sessions. An unclear year finds none. Near spellings count if no other fits."""
    listings.refresh()
    listed = _listed()
    if year.strip():
        first, last = years_in(year) or (0, 0)
        listed = listed.filter(listing__first_year__lte=last, listing__last_year__gte=first)

    typed = {
        "language_key": listings.search_words(language),
        "place_key": listings.search_words(place),
    }
    exact = [Q(**{f"listing__{key}__contains": word}) for key in typed for word in typed[key]]
    ids = paging.keys_of(listed.filter(*exact).distinct(), "session_id", after, PAGE_ENTRIES)

    if exact and not ids.rows:
        near = {
            f"listing__{key}__in": listings.keys_near(key, words)
            for key, words in typed.items()
            if words
        }
        ids = paging.keys_of(listed.filter(**near).distinct(), "session_id", after, PAGE_ENTRIES)
    return paging.Page(_entries(ids.rows), ids.after)


def entry(session_id: int) -> Entry | None:
    listings.refresh()
    return next(iter(_entries([session_id])), None)


def _listed() -> QuerySet[Recording]:
    extent = "session__collection__public_catalogue__extent"
    this = Recording.objects.filter(pk=OuterRef("pk"))
    unwithheld = with_bar(this, Purpose.PRIVATE, is_cut=True).filter(bar="")

    shown = Q(Exists(releasable(this)), **{extent: Extent.RELEASABLE})
    shown |= Q(Exists(unwithheld), **{extent: Extent.ALL})
    return Recording.objects.filter(shown, exclusion="", listing__isnull=False)


def _entries(session_ids: list[int]) -> list[Entry]:
    recordings = _listed().filter(session__in=session_ids).order_by("session", "public_source")
    rows = recordings.select_related("session__collection", "listing")
    return [Entry(session, list(own)) for session, own in groupby(rows, lambda one: one.session)]


def _of_people(recording: Recording) -> dict[str, str]:
    return {column: recording.fields.get(column, "") for column in ("speakers", "credited")}


def _joined(texts: list[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, texts)))
