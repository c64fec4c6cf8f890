"""What stewards and admins do with removal requests."""

import re
import threading
from smtplib import SMTPRecipientsRefused

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.db import transaction

from corpus.models import Download, Grant, Hold, Recording, Release, Removal
from corpus.pipeline.release.removal_list import opaque_id
from corpus.removal import finishing, holds, upholding
from review.requests import mail
from review.requests.models import Message, RemovalRequest
from tests.builders.archive import released
from tests.builders.requests import (
    add_scope,
    ask,
    fill,
    member,
    signed_in,
    stranger,
    uphold,
    values,
    words,
)


@pytest.fixture(autouse=True)
def built(database, archive, build):
    fill(archive)
    build()


@pytest.fixture
def admin(owner):
    return signed_in(owner)


@pytest.fixture
def mailing(settings, django_capture_on_commit_callbacks):
    settings.EMAIL_HOST, settings.PUBLIC_URL = "localhost", "https://corpus.example.org/"
    return lambda: django_capture_on_commit_callbacks(execute=True)


def clip_of(out, session):
    return next(row["id"] for row in released(out) if row["session"] == session)


def held():
    return sorted(Recording.objects.filter(is_held=True).values_list("session__name", flat=True))


def badge(client):
    return re.search(r'data-badge="requests">(\d*)', client.get("/collections/").text)[1]


def sent(mailoutbox):
    mail.sender.submit(lambda: None).result()
    return [to for letter in mailoutbox for to in letter.to]


def test_a_request_with_no_scope_is_the_admins_until_they_send_it_on(admin, client):
    river, hill, reviewer = member("river"), member("hill"), member("river", Grant.Role.REVIEWER)
    collection = Recording.objects.get(session__name="frog").session.collection_id
    _, page = ask(description="My aunt's songs")
    assert [badge(one) for one in (admin, river, hill)] == ["1", "", ""]
    assert "Has waited 0 minutes" in words(admin.get("/requests/"))

    admin.post(page, {"do": "route", "id": collection})
    assert [badge(one) for one in (admin, river, hill)] == ["1", "1", ""]
    for path in (page, f"{page}scope/", f"{page}uphold/"):
        statuses = [one.post(path).status_code for one in (hill, reviewer, client)]
        assert statuses == [404, 403, 302]

    river.post(page, {"do": "hand-back", "id": collection})
    assert (badge(admin), river.get(page).status_code) == ("1", 404)


def test_a_steward_finds_what_was_named_in_their_own_collections_and_changes_the_scope():
    river = member("river")
    entered = river.post("/requests/aloud/", {"speaker": "quiéta ANA", "pages": "pt"})
    page = f"/requests/{RemovalRequest.objects.get().pk}/"
    link = re.search(r"/removal/r/\w+/", entered.text)[0]
    assert "Recebemos seu pedido" in words(stranger().get(link))
    assert badge(river) == "1"

    assert "Speaker Ana Quieta in river" in words(river.get(f"{page}scope/"))
    assert values(river.get(f"{page}scope/", {"q": "hunt"}), "scope") == []
    assert "not clearly a time" in words(add_scope(river, page, "rite", start="3"))

    for name in ("Ana Quieta", "Ana Quieta", "rite"):
        add_scope(river, page, name)
    assert (held(), Hold.objects.count()) == (["frog", "quieta-song", "rite"], 2)

    river.post(page, {"do": "narrow", "id": Hold.objects.earliest("pk").pk})
    assert held() == ["rite"]

    river.post(page, {"do": "link"})
    assert stranger().get(link).status_code == 404


def test_declining_needs_a_reason_and_restores_everything(build, out):
    before, river = released(out), member("river")
    link, page = ask(recording=clip_of(out, "frog"))
    build()

    assert "Give the reason" in words(river.post(page, {"do": "decline", "reason": " "}))
    assert held() == ["frog"]
    river.post(page, {"do": "decline", "reason": "The speaker wants it kept."})
    build()

    assert released(out) == before
    assert "The speaker wants it kept." in words(stranger().get(link))
    assert "has been decided" in words(river.post(page, {"do": "decline", "reason": "Again"}))
    assert badge(river) == ""

    stranger().post(link, {"text": "I am the speaker."})
    assert badge(river) == "1"
    river.post(page, {"do": "reply", "text": "Then please ask again."})
    assert badge(river) == ""


def test_upholding_gives_receipts_and_erases_the_words_that_asked(out, work):
    river, clip = member("river"), clip_of(out, "frog")
    _, earlier = ask(recording=clip, description="She says ngá lédi")
    river.post(earlier, {"do": "decline", "reason": "ngá lédi is harmless"})
    link, page = ask(recording=clip, description="ngá lédi", speaker="ngá", contact="555 0100")
    stranger().post(link, {"text": "Yes, ngá lédi"})

    assert "all its messages are erased too" in words(river.get(f"{page}uphold/"))
    assert "river/frog.eaf" in words(uphold(river, page))
    assert "still erasing" in words(stranger().get(link))
    work()

    receipt = words(stranger().get(link, {"lang": "fr"}))
    assert "Nous avons fini de l’effacer" in receipt
    assert "Extraits enlevés des ensembles que nous partageons 1 " in receipt
    assert "frog" not in receipt
    assert "ngá" not in str([*RemovalRequest.objects.values(), *Message.objects.values()])
    assert "555 0100" in words(river.get(page))
    assert opaque_id(clip) in stranger().get("/removal/list.txt").text


def test_nothing_is_erased_that_the_preview_did_not_show(out):
    river = member("river")
    _, page = ask(recording=clip_of(out, "frog"))
    [previewed] = values(river.get(f"{page}uphold/"), "previewed")
    add_scope(river, page, "rite")

    assert "scope has changed" in words(river.post(f"{page}uphold/", {"previewed": previewed}))
    assert not Removal.objects.exists()
    assert RemovalRequest.objects.get().named != {}


def test_each_steward_decides_for_their_own_collection(out):
    river, hill = member("river"), member("hill")
    _, page = ask(description=f"{clip_of(out, 'frog')} {clip_of(out, 'hunt')}")
    assert "hunt" not in words(river.get(page))

    receipt = uphold(river, page).request["PATH_INFO"]
    assert (RemovalRequest.objects.get().state, badge(river), badge(hill)) == ("open", "", "1")
    assert hill.get(receipt).status_code == 404
    assert "left for you" in words(river.post(page, {"do": "decline", "reason": "Not mine"}))

    hill.post(page, {"do": "decline", "reason": "It is public."})
    assert sorted(Hold.objects.values_list("state", flat=True)) == ["lifted", "upheld"]
    assert RemovalRequest.objects.get().state == "upheld"


def test_a_removal_with_no_request_is_listed_for_admins(admin):
    session = Recording.objects.get(session__name="hunt").session
    hold = holds.place(Hold(collection=session.collection, session=session), is_confirmed=True)
    removal = upholding.uphold([hold], "By letter", None)

    assert "By letter Command line" in words(admin.get("/requests/removals/"))
    assert "hill/hunt.wav" in words(admin.get(f"/requests/removals/{removal.pk}/"))


def test_those_concerned_get_an_e_mail_with_a_link_and_no_words(admin, out, mailing, mailoutbox):
    member("river"), member("hill"), member("river", Grant.Role.REVIEWER)
    assert "not an e-mail" in words(admin.post("/requests/", {"email": "a\nb@c.org"}, follow=True))
    admin.post("/requests/", {"email": "admin@example.org"})

    with mailing():
        _, page = ask(description="A secret", recording=clip_of(out, "frog"))

    assert sent(mailoutbox) == ["admin@example.org", "river-steward@example.org"]
    assert f"https://corpus.example.org{page}" in mailoutbox[0].body
    assert "secret" not in str(mailoutbox[0].message())


def test_a_mail_server_that_hangs_and_fails_costs_nothing(out, mailing, monkeypatch, caplog):
    member("river")
    answered = threading.Event()

    def fail(self, letters):
        assert answered.wait(30)
        raise TimeoutError

    monkeypatch.setattr(EmailBackend, "send_messages", fail)
    with mailing():
        ask(description="A secret", recording=clip_of(out, "frog"))
    answered.set()

    assert (sent([]), held()) == ([], ["frog"])
    assert re.fullmatch(
        r"Removal request \d+: no e-mail was sent \(TimeoutError\).", *caplog.messages
    )


def test_downloaders_are_listed_and_each_told_once(out, work, mailing, mailoutbox, monkeypatch):
    for email in ("bounces@example.org", "one@example.org", "One@Example.org", "two@example.org"):
        Download.objects.create(release=Release.objects.get(), name="A reader", email=email)
    river, deliver = member("river"), EmailBackend.send_messages
    receipt = uphold(river, ask(recording=clip_of(out, "frog"))[1]).request["PATH_INFO"]
    assert "Wait until" in words(river.post(receipt, follow=True))
    work()
    Download.objects.create(release=Release.objects.latest("pk"), email="later@example.org")

    def send(self, letters):
        if letters[0].to == ["bounces@example.org"]:
            raise SMTPRecipientsRefused({})
        return deliver(self, letters)

    monkeypatch.setattr(EmailBackend, "send_messages", send)
    for _ in range(2):
        page = river.post(receipt, follow=True)

    assert sent(mailoutbox) == ["one@example.org", "two@example.org"]
    assert "https://corpus.example.org/removal/list.txt" in mailoutbox[0].body
    assert re.findall(r"(\S+)@example.org 1 No", words(page)) == ["bounces"]


def test_another_request_keeps_its_words_while_it_is_open(out):
    river, clip = member("river"), clip_of(out, "frog")
    link, page = ask(recording=clip, description="ngá lédi, and my other songs")
    uphold(river, ask(recording=clip)[1])
    assert "my other songs" in words(river.get(page))

    river.post(page, {"do": "decline", "reason": "That has gone, and we have no others."})

    assert "ngá" not in words(stranger().get(link))
    assert "we have no others" in words(stranger().get(link))


def test_a_removal_replayed_on_an_older_database_settles_its_request(out):
    link, page = ask(recording=clip_of(out, "frog"), description="ngá lédi")
    with transaction.atomic():
        uphold(member("river"), page)
        transaction.set_rollback(True)
    assert "ngá lédi" in words(stranger().get(link))

    finishing.finish()

    assert "Your receipt" in words(stranger().get(link))
    assert list(RemovalRequest.objects.values_list("state", "description")) == [("upheld", "")]
