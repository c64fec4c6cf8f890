"""A linguist is led from one task to the next, and back to ELAN."""

import re

import pytest

from corpus.gates import Role
from corpus.models import AnnotationFile, Collection, Grant, Segment, Session, User
from corpus.removal import upholding
from corpus.removal.naming import Named
from review import desk, unwritten
from review.queues import SEGMENTS
from tests.builders.archive import LINES
from tests.builders.requests import ask, stranger, words


@pytest.fixture
def built(archive, build, client, owner):
    archive.session("congo/frog")
    archive.session("alor/dog", {"tx": [(500, 2000, "tafui marang ya")]}, seconds=6)
    build()
    client.force_login(owner)


def address(start_ms):
    segment = SEGMENTS.every().get(start_ms=start_ms, recording__file__path="congo/frog.wav")
    return segment, f"/review/{SEGMENTS.item(segment)}/"


def correct(client, start_ms, text):
    segment, page = address(start_ms)
    form = {
        "seen": desk.seen(SEGMENTS, segment),
        "verdict": "accept",
        "start": start_ms / 1000,
        "end": segment.end_ms / 1000,
        "text": text,
        "speaker": segment.speaker.key,
    }
    assert client.post(page, form).status_code == 302


def listed(user):
    rows = unwritten.lines_in(unwritten.recordings_with_lines(user))
    return [(one.transcript, one.lines) for one in rows]


def test_a_corrected_file_is_listed_until_the_archive_has_it(built, archive, build, client, owner):
    assert listed(owner) == []
    correct(client, 500, "ngá lédi bá")
    correct(client, 500, "ngá lédi bána bá")
    correct(client, 2600, "wa áyéε sá mbóa")
    assert listed(owner) == [("congo/frog.eaf", 2)]

    link = re.search(r'href="(/transcripts/[^"]+)"', client.get("/corrections/").text)[1]
    (archive / "congo/frog.eaf").write_bytes(b"".join(client.get(link).streaming_content))
    build()

    assert listed(owner) == []


def test_an_undone_correction_is_not_listed(built, client, owner):
    correct(client, 500, "ngá lédi bá")
    desk.undo(owner)

    assert listed(owner) == []


def test_corrections_are_listed_only_to_those_with_a_role_there(built, client):
    correct(client, 500, "ngá lédi bá")
    seen = {}
    for collection in Collection.objects.all():
        user = User.objects.create(username=collection.name)
        Grant.objects.create(user=user, collection=collection, role=Role.VIEWER)
        seen[collection.name] = listed(user)

    assert seen == {"congo": [("congo/frog.eaf", 1)], "alor": []}


def test_a_recording_offers_its_elan_file_and_an_edit_of_each_line(built, client):
    annotated = AnnotationFile.objects.get(file__path="congo/frog.eaf")
    page = client.get(f"/recordings/{annotated.recording_id}/").text

    assert f"/transcripts/{annotated.pk}/corrected.eaf" in page.partition("<aside")[2]
    assert page.count(">Edit<") == len(LINES)


@pytest.mark.parametrize(
    ("referrer", "back"),
    [
        ("http://testserver/search/?q=nga", "/search/?q=nga"),
        ("https://elsewhere.example/search/?q=nga", "/search/?q=nga"),
        ("http://testserver/questions/", "/recordings/"),
        ("http://[", "/recordings/"),
    ],
)
def test_a_line_opened_from_a_search_leads_back_to_it(built, client, referrer, back):
    page = client.get(address(500)[1], headers={"Referer": referrer})

    assert page.context["back"].startswith(back)


def test_files_without_a_recording_are_listed_with_nothing_to_begin(archive, build, client, owner):
    archive.session("frog")
    archive.transcript("notes.eaf", {"tx": [(500, 2000, "tafui marang ya")]}, media="none.wav")
    build()
    client.force_login(owner)

    page = client.get("/review/pairings/").text
    assert "notes.eaf" in page
    assert "Begin" not in page


@pytest.mark.parametrize(
    ("query", "is_open"),
    [("q=nga&mode=substring&language=", False), ("q=nga&subset=labelled", True)],
)
def test_a_search_unfolds_its_filters_when_any_is_in_use(built, client, query, is_open):
    page = client.get(f"/search/?{query}").text

    assert ("<details open>" in page) == is_open
    assert " in all</p>" in page


def test_a_session_lists_the_speakers_of_recordings_beyond_its_page(built, client, monkeypatch):
    session = Session.objects.first()
    Session.objects.last().recordings.update(session=session)
    monkeypatch.setattr("frontend.pages.PAGE_ROWS", 1)

    page = client.get(f"/sessions/{session.pk}/").context
    Session.objects.last().recordings.add(session.recordings.order_by("pk").last())

    assert len(page["rows"]) == 1
    assert sum(count for *_, count in page["speakers"]) == Segment.objects.count() == 4


def test_the_sign_in_page_leads_to_removal_in_each_language(client):
    page = client.get("/", follow=True).text

    assert 'href="/removal/?lang=fr" lang="fr">Demander le retrait' in page
    assert "<script" not in page


def test_advice_links_a_reviewer_only_to_pages_that_open(archive, build, client):
    archive.session("frog")
    archive.session("shut", {"tx": [(500, 2000, "tafui marang ya")]}, seconds=6)
    archive.sheet({"file": "shut.wav", "access": "subscriber"})
    build()
    grant = Grant(user=User.objects.create(username="member"), collection=Collection.objects.get())
    client.force_login(grant.user)

    for grant.role, is_linked in ((Role.REVIEWER, False), (Role.STEWARD, True)):
        grant.save()
        assert ("/metadata/?outcome=closed" in client.get("/").text) == is_linked


def test_a_removed_recordings_page_offers_nothing_that_is_gone(built, client, owner):
    correct(client, 500, "ngá lédi bá")
    page = f"/recordings/{address(500)[0].recording_id}/"

    upholding.uphold(Named(recording="congo/frog.wav").holds(), "They asked", owner)

    text = client.get(page).text
    assert "Removed on request" in text
    assert re.findall(r"data-audio|corrected\.eaf|turns\.eaf|/review/\w+/\d", text) == []
    assert listed(owner) == []


def test_a_requester_who_comes_back_sees_first_whether_there_is_news(built, client):
    link, page = ask(description="My mother's song")
    assert re.search("We have your request.*Keep this.*mother", words(stranger().get(link)))

    client.post(page, {"do": "reply", "text": "Which year?"})
    assert re.search("We have written.*Which year.*Keep this", words(stranger().get(link)))

    assert stranger().post(link, {"text": "2010"}).url == f"{link}#latest"
    after = stranger().get(link).text
    assert "We have your request" in after
    assert "2010" in after.partition('id="latest"')[2]
