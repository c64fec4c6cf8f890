"""Tokens, limits, errors and paging."""

import re
import subprocess
import sys
from datetime import timedelta
from unittest.mock import Mock

import psycopg
import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.utils import timezone
from rest_framework.throttling import SimpleRateThrottle

from api.models import Token
from corpus.models import Recording, User
from corpus.search import finding
from tests.builders.api import Caller, problem
from tests.builders.archive import LINES


def bearing(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_and_works_until_it_is_revoked(client, owner):
    client.force_login(owner)
    made = client.post("/tokens/", {"name": "<b>laptop</b>", "days": "30", "is_read_only": "true"})
    [secret] = re.findall(r"tiercel_[\w-]+", made.text)
    token = Token.objects.get()

    assert "no-store" in made["Cache-Control"]
    assert secret not in str(list(Token.objects.values())) + client.get("/tokens/").text
    assert (token.used_at, (token.expires_at - timezone.now()).days) == (None, 29)
    assert "&lt;b&gt;laptop" in made.text

    [listed] = bearing(secret).get("/api/v1/tokens/").json()["results"]
    assert (listed["is_read_only"], listed["used_at"] is None) == (True, False)

    client.post(f"/tokens/{token.pk}/revoke/")
    assert problem(bearing(secret).get("/api/v1/me/")) == (401, "not_authenticated")


def test_a_token_lapses_with_its_date_or_its_user_and_is_nobody_elses_to_revoke(client, owner):
    dated, gone = Caller(owner, days=1), Caller(User.objects.create(username="gone"))
    client.force_login(gone.user)
    assert client.post(f"/tokens/{owner.api_tokens.get().pk}/revoke/").status_code == 404

    owner.api_tokens.update(expires_at=timezone.now() - timedelta(seconds=1))
    User.objects.filter(username="gone").update(is_active=False)

    assert [one.call("GET", "/me/").status_code for one in (dated, gone)] == [401, 401]


@pytest.mark.parametrize(
    "form",
    [{"name": " "}, {"name": "test"}, {"name": "a", "days": "0"}, {"name": "a", "days": "x"}],
)
def test_a_senseless_token_is_refused_on_its_page(client, owner, form):
    client.force_login(Caller(owner).user)

    assert (client.post("/tokens/", form).status_code, Token.objects.count()) == (400, 1)


def test_a_signed_in_browser_can_read_but_writes_only_with_its_csrf_token(owner):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner)
    [csrf] = re.findall(r'data-csrf="(\w+)"', browser.get("/api/v1/docs/").text)
    sent = ("/api/v1/models/", {"name": "Ours", "codes": ["eus"]}, "application/json")

    assert browser.get("/api/v1/me/").json()["name"] == "owner"
    assert problem(browser.post(*sent)) == (403, "forbidden")
    assert browser.post(*sent, headers={"X-CSRFToken": csrf}).status_code == 201


def test_every_kind_of_error_has_the_one_shape(owner, settings):
    client = Caller(owner).client

    def post(body, media_type="application/json", path="/api/v1/models/"):
        return problem(client.post(path, body, media_type))

    for path in ("/api/v1/nothing/", "/api/v1/nothing", "/api/v2/", f"/api/v1/sessions/{10**30}/"):
        assert problem(client.get(path)) == post("", path=path) == (404, "not_found")
    for query in ("langauge=eus", "language=a&language=b", "limit=0", "cursor=x", "language=%00"):
        assert problem(client.get(f"/api/v1/sessions/?{query}")) == (400, "invalid")
    for body in ("", "{", b'"\xff"', "[" * 100_000, '{"name": "a"}', '{"name": "\\u0000"}', "NaN"):
        assert post(body) == (400, "invalid")

    assert problem(client.get("/api/v1/segments/?mode=regex&q=(")) == (400, "invalid")
    assert problem(client.delete("/api/v1/segments/")) == (405, "method_not_allowed")
    assert post("", path="/api/v1/queues/tiers/next/") == (400, "invalid")
    assert post("name=a", "text/plain") == (415, "not_json")
    assert post(" " * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)) == (413, "too_large")
    assert post({"name": "Whisper", "codes": ["eus"]}) == (409, "refused")
    assert client.get("/api/v1/sessions?limit=1").url == "/api/v1/sessions/?limit=1"


def test_a_database_that_is_away_is_told_from_a_fault_of_ours(owner):
    caller, away = Caller(owner), psycopg.errors.AdminShutdown()

    for error, expected in ((away, (503, "unavailable")), (KeyError("ngá"), (500, "server_error"))):
        with connection.execute_wrapper(Mock(side_effect=error)):
            response = caller.call("GET", "/me/")
        assert (problem(response), "ngá" in response.text) == (expected, False)


def test_a_missing_file_and_a_stopped_search_say_so(archive, build, owner, monkeypatch):
    archive.session("frog")
    build()
    caller, audio = Caller(owner), f"/recordings/{Recording.objects.get().pk}/audio/"

    archive.sound("frog.wav", seconds=9)
    assert problem(caller.call("GET", audio, start=0, end=500)) == (409, "bad_file")
    (archive / "frog.wav").unlink()
    assert problem(caller.call("GET", audio, start=0, end=500)) == (409, "bad_file")

    monkeypatch.setattr(finding, "SECONDS", 1e-9)
    assert problem(caller.call("GET", "/segments/", q="a.", mode="regex")) == (409, "stopped")


def test_requests_past_the_limit_are_told_how_long_to_wait(owner, monkeypatch):
    monkeypatch.setattr(SimpleRateThrottle, "THROTTLE_RATES", {"user": "3/min", "anon": "2/min"})
    client = Caller(owner).client
    cache.clear()

    forged = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in range(3))
    assert [Client().get("/api/v1/", headers=one).status_code for one in forged] == [200, 200, 429]
    assert [client.get("/api/v1/me/").status_code for _ in range(3)] == [200] * 3

    refused = client.get("/api/v1/me/")
    assert problem(refused) == (429, "throttled")
    assert 0 < int(refused["Retry-After"]) <= 60


def test_pages_of_any_size_give_the_same_rows_in_as_many_queries(
    archive, build, owner, django_assert_max_num_queries
):
    for name in ("one/a", "one/b", "two/c", "three/d"):
        archive.session(name, {"tx@S1": [(a, b, f"{text} {name[-1]}") for a, b, text in LINES]})
    build()
    caller = Caller(owner)

    lists = ["segments", "recordings", "sessions", "speakers", "collections", "tiers", "metadata"]
    for path in (f"/{name}/" for name in [*lists, "languages/mdw/words"]):
        caller.get(path)
        with django_assert_max_num_queries(12) as for_one:
            caller.get(path, limit=1)
        with django_assert_max_num_queries(len(for_one)):
            whole = caller.get(path)

        assert (whole["next"], len(whole["results"]) > 2) == (None, True)
        assert caller.rows(path, limit=2) == caller.rows(path, limit=1) == whole["results"]


def test_the_command_makes_a_token_and_neither_it_nor_a_worker_imports_the_framework():
    script = """
import sys
from tiercel.cli import main
main(["token", "script", "--days", "7", "--read-only"], standalone_mode=False)

import tiercel.worker
from api.models import Token
print(Token.objects.values_list("user__username", "is_read_only").get())
print([name for name in sys.modules if name.startswith(("rest_framework", "drf_spectacular."))])
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    assert re.fullmatch(r"tiercel_[\w-]{43}\n\('owner', True\)\n\[\]\n", ran.stdout)
