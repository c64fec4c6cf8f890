"""Where SQLite and PostgreSQL have limits, or rules for letter case, of their own."""

import random
import sqlite3

import pytest
from django.db import connection

from corpus.models import AnnotationFile, Collection, Recording, Segment
from corpus.pipeline.spans import Span
from corpus.removal.extent import Extent
from review import cases


@pytest.fixture
def stock_sqlite():
    """As it is built by default, and so for Python on Windows and macOS."""
    if connection.vendor != "sqlite":
        yield
        return

    before = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)
    yield
    connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, before)


def test_a_query_may_list_any_number_of_values(archive, build, stock_sqlite):
    archive.session("ngá")
    build()
    recording, others = Recording.objects.get(), range(-33_000, 0)

    assert Segment.objects.filter(recording__in=[*others, recording]).count() == 3
    assert Recording.objects.get(file__path__in={*map(str, others), "ngá.wav"}) == recording
    assert Recording.objects.exclude(pk__in=[*others, None]).get() == recording


def test_a_removal_may_have_thousands_of_stretches_in_one_recording(archive, build):
    archive.session("frog")
    build()
    recording = Recording.objects.get()
    first, second, third = (one.span for one in recording.segments.order_by("start_ms"))
    later = [Span(start, start + 500) for start in range(10_000, 2_010_000, 1000)]
    touching = [Span(first.end, second.start), Span(second.end - 1, third.start)]

    extent = Extent.of([(recording.key, [*later, *touching])])

    assert [one.span for one in extent.segments_of(recording)] == [second]


def test_a_recording_to_pair_is_found_in_any_letter_case(archive, build, owner):
    archive.session("Élan_Лес")
    archive.session("frog")
    build()

    found = cases.candidates_for(AnnotationFile.objects.first(), owner, [], "élan_лес")

    assert [one.recording.file.path for one in found] == ["Élan_Лес.wav"]


def test_a_collections_name_is_cut_to_what_postgresql_can_index(archive, build):
    title = "".join(map(chr, random.Random(0).choices(range(0x4E00, 0x9000), k=2000)))
    archive.session("frog")
    (archive / "metadata.csv").write_text(f"file,collection\nfrog.wav,{title}\n", encoding="utf-8")

    assert build().state == "released"
    assert Collection.objects.get().name == title[:650]
