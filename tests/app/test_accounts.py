"""Signing in, passwords, the audit log and the limit on requests."""

import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from api.tokens import make_token
from corpus.gates import Role
from corpus.models import Archive, Collection, Event, User
from corpus.rights.changing import set_rights
from frontend import request_rate
from review import team
from review.requests import mail
from review.throttle import Attempt

PASSWORD = "ngá lédi bána"
NEW = {"new_password1": "wa áyéε ó mbóa", "new_password2": "wa áyéε ó mbóa"}


@pytest.fixture
def ana(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    return User.objects.create_user("ana", "ana@example.org", PASSWORD)


@pytest.fixture
def shared(settings):
    settings.PUBLIC_URL, settings.EMAIL_HOST = "https://corpus.example.org", "mail.example.org"


def sign_in(password, name="ana", address="192.0.2.1", browser=None):
    form = {"username": name, "password": password}
    return (browser or Client()).post("/sign-in/", form, REMOTE_ADDR=address).status_code


def ask_for_link(email):
    page = Client().post("/forgotten-password/", {"email": email}, follow=True)
    mail.sender.submit(int).result()
    return re.sub(r'value="\w{64}"', "", page.text)


@pytest.mark.parametrize("name", ["ana", "nobody"])
def test_the_sixth_guess_is_refused_whether_or_not_the_account_exists(ana, name):
    assert [sign_in("wrong", name) for _ in range(6)] == [200] * 5 + [429]
    assert sign_in(PASSWORD, name) == 429
    assert sign_in(PASSWORD, address="192.0.2.2") == 302


def test_one_address_cannot_try_every_account(ana):
    assert {sign_in("wrong", f"user{number}") for number in range(30)} == {200}
    assert sign_in(PASSWORD) == 429


def test_guessers_at_many_addresses_keep_out_only_new_browsers_and_only_for_an_hour(ana):
    own = Client()
    sign_in(PASSWORD, browser=own)
    own.post("/sign-out/")
    for number in range(20):
        sign_in("wrong", address=f"198.51.100.{number}")

    assert sign_in(PASSWORD) == 429
    assert sign_in(PASSWORD, browser=own) == 302
    Attempt.objects.update(expires_at=F("expires_at") - timedelta(hours=1))
    assert sign_in(PASSWORD) == 302


def test_a_change_of_password_needs_the_old_one_and_signs_other_browsers_out(ana, client):
    other = Client()
    for browser in (client, other):
        sign_in(PASSWORD, browser=browser)

    assert client.post("/password/", NEW | {"old_password": "wrong"}).status_code == 200
    assert client.post("/password/", NEW | {"old_password": PASSWORD}).status_code == 302
    assert [browser.get("/").status_code for browser in (client, other)] == [200, 302]


def test_a_link_by_email_works_once_and_tells_nobody_who_has_an_account(ana, shared, mailoutbox):
    make_token(ana, "left by a thief", None, False)
    assert ask_for_link("ANA@example.org") == ask_for_link("nobody@example.org")

    [letter] = mailoutbox
    path = re.search(r"https://corpus\.example\.org(\S+)", letter.body)[1]
    browser = Client()
    assert browser.post(browser.get(path).url, NEW).url == "/"
    assert sign_in(NEW["new_password1"]) == 302
    assert not ana.api_tokens.exists()
    assert "has been used" in Client().get(path).text


def test_one_mailbox_gets_three_links_an_hour(ana, shared, mailoutbox):
    assert len({ask_for_link("ana@example.org") for _ in range(5)}) == 1
    assert len(mailoutbox) == 3


def test_an_admin_makes_a_link_only_to_the_public_address(ana, owner, client, settings):
    client.force_login(owner)
    assert "Set TIERCEL_PUBLIC_URL" in client.post("/accounts/", {"user": ana.pk}).text

    settings.PUBLIC_URL = "https://corpus.example.org"
    page = client.post("/accounts/", {"user": ana.pk}, HTTP_HOST="localhost")
    path = re.search(r"https://corpus\.example\.org(/new-password/[^<]+)", page.text)[1]
    assert "New password for" in Client().get(path, follow=True).text


def test_the_log_says_who_did_what_through_which_door_and_holds_no_secret(ana, owner, client):
    collection = Collection.objects.create(archive=Archive.objects.create(path="/a"), name="congo")
    secret = make_token(owner, "script", None, False)
    Event.objects.all().delete()

    sign_in("wrong")
    sign_in("ana", name=PASSWORD)
    sign_in(PASSWORD, browser=client)
    invitation = team.invite(collection, Role.STEWARD, owner)
    client.post(f"/join/{invitation}/")
    set_rights(collection, ana, notices="zqxwvu")
    Client().delete(
        f"/api/v1/tokens/{owner.api_tokens.get().pk}/", HTTP_AUTHORIZATION=f"Bearer {secret}"
    )

    assert list(Event.objects.order_by("pk").values_list("action", "actor", "via")) == [
        ("sign-in failed", "", "page"),
        ("sign-in failed", "", "page"),
        ("signed in", "ana", "page"),
        ("invited", "", "command"),
        ("invitation ended", "ana", "page"),
        ("role given", "ana", "page"),
        ("invitation accepted", "ana", "page"),
        ("signed in", "ana", "page"),
        ("rights changed", "", "command"),
        ("token revoked", "owner", "api"),
    ]
    stored = repr(list(Event.objects.values()))
    assert not any(text in stored for text in (PASSWORD, secret, invitation, "zqxwvu"))

    client.force_login(owner)
    page = client.get(f"/audit-log/?topic=roles&actor=ana&collection={collection.pk}").text
    assert "Role given" in page
    assert "Invited" not in page
    assert client.get("/audit-log/?since=yesterday").status_code == 400


def test_requests_past_the_rate_wait_for_the_next_minute(
    client, monkeypatch, django_assert_num_queries
):
    now = 6010
    monkeypatch.setattr(request_rate, "monotonic", lambda: now)
    monkeypatch.setattr(request_rate, "PER_MINUTE", 3)

    def get(address):
        return client.get("/sign-in/", REMOTE_ADDR=address)

    with django_assert_num_queries(0):
        answers = [get(f"2001:db8::{number}") for number in range(4)]
    assert [one.status_code for one in answers] == [200, 200, 200, 429]
    assert answers[-1]["Retry-After"] == "50"
    assert get("192.0.2.1").status_code == 200

    now += 50
    assert get("2001:db8::1").status_code == 200
