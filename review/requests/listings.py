"""Publishing a collection's catalogue, and keeping what it searches up to date."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice
from typing import Any

import regex
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.fields.json import KT

from corpus.accounting import present
from corpus.models import Archive, Collection, Recording
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.metadata.cells import cleaned
from corpus.pipeline.metadata.occasion import years_in
from corpus.pipeline.privacy import Names
from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.text import nfc
from corpus.rows import by_ids, insert
from review.requests.models import Listing, PublicCatalogue

MAX_NAMES_LENGTH = 500

_MAX_WORDS = 10
_MAX_NEAR_KEYS = 400
_LETTERS_PER_SLIP = 5
_MOST_SLIPS = 2
_NOT_ON_KEYBOARDS = r"[\p{Latin}--\p{ASCII}]"  # such as ɔ, ŋ and ɓ
_COLUMNS = (
    "recording",
    "languages",
    "language_key",
    "place",
    "place_key",
    "first_year",
    "last_year",
)
_HOUSE_NUMBER = re.compile(r"\d")

Row = tuple[Any, ...]


def search_key(text: str) -> str:
    """Run together, so that "kiche" is found in "K'iche'"."""
    return skeleton(nfc(text)).replace(" ", "")


def search_words(text: str) -> list[str]:
    return skeleton(nfc(text)).split()[:_MAX_WORDS]


def keys_near(column: str, words: list[str]) -> list[str]:
    """The stored keys that nearly hold every word. A name often has no settled spelling."""
    patterns = [_nearly(word) for word in words]
    keys = Listing.objects.order_by(column).values_list(column, flat=True).distinct()
    near = (key for key in keys if all(pattern.search(key) for pattern in patterns))
    return list(islice(near, _MAX_NEAR_KEYS))


def _nearly(word: str) -> regex.Pattern[str]:
    letters = "".join(f"[{regex.escape(letter)}{_NOT_ON_KEYBOARDS}]" for letter in word)
    slips = min(len(word) // _LETTERS_PER_SLIP, _MOST_SLIPS)
    return regex.compile(f"(?:{letters}){{e<={slips}}}", regex.VERSION1, cache_pattern=False)


def publish(collection: Collection, extent: str, local_names: Mapping[str, str]) -> None:
    """`local_names` has, for keys of `languages_of`, names with `;` or `,` between them."""
    if extent not in PublicCatalogue.Extent.values:
        raise Refusal("Choose what the catalogue lists.")
    if any(len(text) > MAX_NAMES_LENGTH for text in local_names.values()):
        raise Refusal(f"A language's names can have at most {MAX_NAMES_LENGTH} characters.")

    names = {
        key: [name.strip() for name in re.split("[;,\n]", cleaned(text)) if name.strip()]
        for key, text in local_names.items()
    }
    PublicCatalogue.objects.update_or_create(
        {"extent": extent, "local_names": names, "indexed": ""}, collection=collection
    )
    refresh()


def as_published(collection: Collection, keys: Iterable[str]) -> tuple[str, dict[str, str]]:
    """Its extent, and those languages' local names, in the form that `publish` takes."""
    stored = PublicCatalogue.objects.filter(pk=collection.pk).first() or PublicCatalogue()
    return stored.extent, {key: "; ".join(stored.local_names.get(key, ())) for key in keys}


def languages_of(collection: Collection) -> dict[str, str]:
    """Names by code. A language that has only been named among several has its name for a key."""
    recordings = present(Recording.objects.filter(session__collection=collection))
    spoken = list(recordings.values_list("language__code", "language_name").distinct())
    coded = {written: code for code, written in spoken if code}
    names = sorted({name for _, written in spoken for name in written.split("; ") if name})
    return {coded.get(name, name): name for name in names}


def names_by_language(collections: QuerySet[Collection]) -> dict[tuple[int, str], list[str]]:
    catalogues = PublicCatalogue.objects.filter(collection__in=collections)
    return {
        (pk, key): names
        for pk, by_key in catalogues.values_list("pk", "local_names")
        for key, names in by_key.items()
    }


def refresh() -> None:
    """Index what a build or a steward has changed. Builds know nothing of it, and pay nothing."""
    published = PublicCatalogue.objects.exclude(extent="")
    stale = published.exclude(indexed=F("collection__archive__catalogued"))

    for archive in Archive.objects.filter(pk__in=stale.values("collection__archive")):
        own = stale.filter(collection__archive=archive)
        catalogues = list(own.select_related("collection"))
        described = _described(own)
        full_names, everyone = Names([], archive.private_names), digest(archive.private_names)

        for one in catalogues:
            rows = described[one.pk]
            inputs = digest(rows, one.local_names, one.collection.private_names, everyone)
            if inputs != one.inputs:
                _store(one, inputs, _listings(one, rows, full_names))
        for some in by_ids(published, [one.pk for one in catalogues]):
            some.update(indexed=archive.catalogued)


def _described(catalogues: QuerySet[PublicCatalogue]) -> dict[int, list[Row]]:
    """By collection, in one query: a build makes all of its archive's catalogues stale."""
    recordings = Recording.objects.filter(session__collection__in=catalogues.values("pk"))
    columns = ("pk", "language__code", "language__name", "language_name")
    rows = recordings.values_list(
        "session__collection", *columns, KT("fields__place"), KT("fields__year")
    )

    described = defaultdict(list)
    for row in rows.order_by("pk"):
        described[row[0]].append(row[1:])
    return described


def _listings(catalogue: PublicCatalogue, rows: list[Row], full_names: Names) -> list[Row]:
    coded = {written: code for _, code, _, written, _, _ in rows if code}
    own_names = Names(catalogue.collection.private_names)

    @cache
    def language(code: str | None, name: str | None, written: str) -> tuple[str, str]:
        given = written.split("; ")
        local = [it for one in given for it in catalogue.local_names.get(coded.get(one, one), ())]
        shown = list(dict.fromkeys(filter(None, [*local, *given])))
        return ", ".join(shown), " ".join(map(search_key, [*shown, code or "", name or ""]))

    @cache
    def place(text: str) -> tuple[str, str]:
        parts = [
            part.strip()
            for part in text.split(",")
            if not (_HOUSE_NUMBER.search(part) or own_names.in_path(part))
            if not full_names.in_path(part)
        ]
        return ", ".join(parts), " ".join(map(search_key, parts))

    return [
        (pk, *language(*spoken), *place(where or ""), *(years_in(when or "") or (None, None)))
        for pk, *spoken, where, when in rows
    ]


@transaction.atomic
def _store(catalogue: PublicCatalogue, inputs: str, listings: list[Row]) -> None:
    for old in by_ids(Listing.objects.all(), [row[0] for row in listings]):
        old.delete()
    insert(Listing, _COLUMNS, listings)
    PublicCatalogue.objects.filter(pk=catalogue.pk).update(inputs=inputs)
