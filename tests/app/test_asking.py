"""The public pages, as someone with no account meets them."""

import io
import re
from dataclasses import replace
from datetime import timedelta

import pytest
import soundfile
from django.utils import timezone

from corpus.models import Collection, Grant, Hold, Recording, Rights, Session
from corpus.removal import upholding
from corpus.tallies.keeping import retally
from review.requests import asking, catalogue, listening, listings
from review.requests.models import ListeningLink, Message, RemovalRequest
from tests.builders.archive import released
from tests.builders.requests import ask, fill, member, signed_in, stranger, values, words


@pytest.fixture
def built(archive, build):
    fill(archive)
    build()


@pytest.fixture
def published(built):
    for collection in Collection.objects.all():
        listings.publish(collection, "releasable", {})


def held():
    return sorted(Recording.objects.filter(is_held=True).values_list("session__name", flat=True))


def clip_of(name):
    return f"{Recording.objects.get(session__name=name).key}_000000500_000002100_abcdef"


def listed(**query):
    page = stranger().get("/removal/catalogue/", query)
    return sorted(Session.objects.get(pk=pk).name for pk in re.findall(r"\?entry=(\d+)", page.text))


def offered(name):
    page = stranger().get("/removal/", {"entry": Session.objects.get(name=name).pk})
    return values(page, "about")


@pytest.mark.parametrize(
    ("accepted", "query", "heading"),
    [
        ("de, pt-BR;q=0.8", "", "Peça a remoção"),
        ("es-419", "?lang=id", "Minta agar"),
        ("fr", "?lang=../x", "Demander le retrait"),
        ("ja", "", "Ask for a recording"),
    ],
)
def test_the_page_speaks_the_browsers_language_or_the_links(accepted, query, heading):
    page = stranger(**{"Accept-Language": accepted}).get(f"/removal/{query}")

    assert heading in words(page)
    assert ("model" in words(page).replace("è", "e")) == (accepted != "ja")
    assert not page.cookies
    assert "Sign in" in words(stranger(**{"Accept-Language": accepted}).get("/sign-in/"))


def test_a_description_alone_gets_a_private_page_that_keeps_its_language_and_takes_replies():
    link = stranger().post("/removal/?lang=es", {"description": "<b>La canción</b>"}).url
    for _ in range(2):
        page = stranger().post(link, {"text": "De mi abuela"}, follow=True)

    assert "Recibimos su solicitud" in words(page)
    assert "<b>La canción</b>" in words(page)
    assert [message.text for message in Message.objects.all()] == ["De mi abuela"]
    assert page["Referrer-Policy"] == "no-referrer"
    assert link.split("/")[-2] not in str(list(RemovalRequest.objects.values()))
    assert stranger().get(link[:-2] + "/").status_code == 404


def test_a_form_sent_twice_is_one_request_and_two_peoples_are_two():
    forms = [values(stranger().get("/removal/"), "nonce") * 2 for _ in range(2)]

    links = [ask(speaker="Ana", nonce=nonce)[0] for nonce in [*forms[0], *forms[1], "", ""]]

    assert [links.index(link) for link in links] == [0, 0, 2, 2, 4, 5]


@pytest.mark.parametrize(
    ("fields", "note"),
    [
        ({"contact": "555"}, "say what should be removed"),
        ({"speaker": "Ana", "start": "2.30"}, "Write a time as"),
        ({"speaker": "Ana", "start": "3 min", "end": "2:00"}, "must come after"),
        ({"speaker": "A\0na"}, "Null characters"),
        ({"description": "a" * 20_001}, "at most 20000"),
        ({"about": "forged:scope"}, "say what should be removed"),
    ],
)
def test_a_slip_is_named_and_nothing_typed_is_lost(fields, note):
    page = stranger().post("/removal/", fields | {"contact": "Ask the teacher"})

    assert note in words(page)
    assert "Ask the teacher" in page.text
    assert not RemovalRequest.objects.exists()


def test_another_site_cannot_send_the_form():
    page = stranger(**{"Sec-Fetch-Site": "cross-site"}).post("/removal/", {"speaker": "Ana"})

    assert (page.status_code, RemovalRequest.objects.count()) == (403, 0)


def test_requests_are_limited_by_address_and_overall(monkeypatch):
    monkeypatch.setattr(asking, "FROM_ALL", replace(asking.FROM_ALL, count=41))

    def send(address):
        return stranger(address).post("/removal/", {"description": "My words"})

    assert [send("192.0.2.1").status_code for _ in range(41)] == [302] * 40 + [429]
    assert send("192.0.2.2").status_code == 302
    assert "Try again in 60 min" in words(refused := send("192.0.2.3"))
    assert "My words" in refused.text


def test_no_page_tells_whether_a_name_or_an_id_fits(built):
    def seen(**fields):
        link, _ = ask(**fields)
        text = stranger().get(link).text.replace(link, "")
        return re.sub("|".join(fields.values()), "", text)

    assert seen(speaker="Ben Oyo", session="frog") == seen(speaker="Nobody", session="toad")
    assert held() == []
    assert seen(recording=clip_of("rite")) == seen(recording="0" * 16 + clip_of("rite")[16:])
    assert held() == ["rite"]


def test_a_clips_id_keeps_its_recording_out_of_the_next_release(built, build, out):
    [clip] = [row for row in released(out) if row["session"] == "frog"][1:2]

    ask(description=f"Please take out clips/{clip['id'].upper()}.flac, thanks")
    build()

    assert list(Hold.objects.values_list("start_ms", "end_ms")) == [(2600, 4400)]
    assert "frog" not in {row["session"] for row in released(out)}


def test_anonymous_holds_are_bounded_and_the_rest_wait_for_a_steward(built, monkeypatch):
    monkeypatch.setattr(asking, "MAX_STANDING_CLAIMS", 41)
    for _ in range(2):
        ask(description=" ".join(f"{n:016}_000000001_000000002_abcdef" for n in range(25)))

    link, page = ask(recording=clip_of("frog"))
    ask("192.0.2.2", recording=clip_of("hunt"))
    ask("192.0.2.3", recording=clip_of("rite"))
    assert held() == ["hunt"]
    assert "has to confirm it first" in words(stranger().get(link))

    member("river").post(page, {"do": "confirm", "id": Hold.objects.earliest("pk").pk})
    assert held() == ["frog", "hunt"]


def test_the_catalogue_is_off_until_a_steward_publishes_and_closed_takes_a_further_step(built):
    river, steward = Collection.objects.get(name="river").pk, member("river")
    page = f"/requests/catalogues/{river}/"
    assert (listed(), offered("frog")) == ([], [])

    assert member("hill").post(page, {"extent": "all"}).status_code == 404
    steward.post(page, {"extent": "releasable", "names-mdw": "Embɔ́sí; Ombo"})
    assert (listed(language="EMBƆSI"), offered("rite")) == (["frog", "quieta-song"], [])

    steward.post(page, {"extent": "all"})
    assert listed() == ["frog", "quieta-song", "rite"]

    steward.post(page, {"extent": ""})
    assert listed() == []

    steward.post(page, {"extent": "all"})
    Rights.objects.create(collection_id=river, withheld="Others")
    retally(Recording.objects.all())
    assert listed() == []


def test_the_catalogue_is_searched_by_language_place_and_year_and_names_nobody_private(published):
    assert listed(language="kiche") == listed(language="K’ICHE’") == ["hunt"]
    assert listed(place="gabriel sao") == listed(language="mdw", year=" 2010") == ["frog"]
    assert listed(place="icana", year="1999") == ["quieta-song"]
    assert listed(place="quieta") == listed(year="soon") == listed(place="sacred") == []

    pages = [stranger().get("/removal/", {"entry": one.pk}) for one in Session.objects.all()]
    text = " ".join(map(words, [stranger().get("/removal/catalogue/"), *pages]))
    assert "Cora Lind" in text
    assert re.findall("(?i)quieta|moss|oyo|rua nova|rite\\.wav", text) == []


def test_the_catalogue_finds_a_name_as_a_phone_or_another_language_spells_it(published):
    frog = Session.objects.get(name="frog")
    listings.publish(frog.collection, "releasable", {"mdw": "Embɔsi; Ŋɛ"})

    for typed in ("embosi", "Mbochi", "ne"):
        assert "frog" in listed(language=typed), typed
    assert listed(language="kitche") == ["hunt"]
    assert listed(place="gabrel", language="mbochi") == ["frog"]
    assert listed(place="gabrel", year="1950") == listed(language="swahili") == []


def test_the_catalogue_follows_a_correction(published, build):
    frog = Recording.objects.get(session__name="frog")

    member("river").post(f"/metadata/{frog.pk}/", {"place": "Taracuá", "year": "1975"})
    build()

    assert (listed(place="taracua", year="1970s"), listed(place="gabriel")) == (["frog"], [])


def test_an_entry_is_held_at_once_and_anything_wider_waits_for_a_steward(published):
    recording, speaker, language, collection = offered("hunt")
    pages = [ask(about=scope)[1] for scope in (speaker, language, collection)]
    assert held() == []
    assert "A hold to confirm" in words(member("hill").get("/requests/"))

    for _ in pages:  # the later ones had the form open while the entry left the catalogue
        ask(about=recording, start="0:02", end="1 min")

    stretch = Hold.objects.latest("pk")
    assert (stretch.state, stretch.start_ms, stretch.end_ms) == ("active", 2000, 8000)
    assert (held(), listed(language="kiche")) == (["hunt"], [])


def test_the_catalogue_comes_in_pages_with_no_query_for_each_entry(
    published, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(catalogue, "PAGE_ENTRIES", 2)
    with django_assert_num_queries(3):
        first = stranger().get("/removal/catalogue/")

    [after] = re.findall(r"after=(\d+)", first.text)
    assert sorted(listed() + listed(after=after)) == ["frog", "hunt", "quieta-song"]


@pytest.fixture
def link(built, monkeypatch):
    monkeypatch.setattr(listening, "PART_MS", 2000)
    steward = member("river")
    scope = values(steward.get("/requests/listening/", {"q": "rite"}), "scope")[0]
    form = {"scope": scope, "start": "1 s", "end": "0:04", "days": 7}

    assert "steward of" in words(member("hill").post("/requests/listening/", form))
    page = steward.post("/requests/listening/", form, follow=True)
    return re.search(r"/removal/listen/[\w-]+/", page.text)[0]


def test_a_listening_link_plays_just_its_stretch_in_small_parts(link):
    page = stranger().get(link)
    parts = [stranger().get(source).getvalue() for source in re.findall('src="(.*?)"', page.text)]
    piece = stranger(Range="bytes=10-19").get(f"{link}0.mp3")

    seconds = [len(soundfile.read(io.BytesIO(part))[0]) / 16_000 for part in parts]
    assert seconds == pytest.approx([2, 1], abs=0.15)
    assert len(parts[0]) < 7000
    assert (piece.status_code, piece.getvalue()) == (206, parts[0][10:20])
    assert stranger().get(f"{link}2.mp3").status_code == 404
    assert "rite.wav" not in page.text


def test_a_listening_link_ends_with_its_time_its_senders_role_or_revoking(link):
    made = ListeningLink.objects.get()

    def statuses(path=link):
        return {stranger().get(path + rest).status_code for rest in ("", "0.mp3")}

    assert statuses(link[:-2] + "x/") == {404}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(timezone, "now", lambda: made.expires_at + timedelta(seconds=1))
        assert statuses() == {404}

    Grant.objects.update(role=Grant.Role.REVIEWER)
    assert statuses() == {404}
    Grant.objects.update(role=Grant.Role.STEWARD)
    assert statuses() == {200}

    signed_in(made.made_by).post("/requests/listening/", {"do": "revoke", "id": made.pk})
    assert statuses() == {404}


def test_a_listening_link_is_silent_where_something_was_removed(link):
    recording = ListeningLink.objects.get().recording
    stretch = Hold(collection=recording.session.collection, recording=recording, end_ms=3050)
    upholding.uphold([stretch], "By letter", None)

    parts = [stranger().get(f"{link}{number}.mp3").getvalue() for number in (0, 1)]

    assert [abs(soundfile.read(io.BytesIO(one))[0]).max() > 0.001 for one in parts] == [False, True]
