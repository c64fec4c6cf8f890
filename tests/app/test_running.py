"""The jobs page, and what an operator sets and reads."""

import logging
import threading
import time
from types import SimpleNamespace

import pytest
from waitress.proxy_headers import proxy_headers_middleware

from corpus.admins import make_admin
from corpus.jobs import queue
from corpus.models import Build, Collection, Recording, User
from corpus.pipeline.errors import Refusal
from corpus.stages import read
from review import team
from tests.builders.archive import column
from tiercel import databases, environment, logs
from tiercel.cli.runners.serve import proxy_options
from tiercel.threads import ThreadsAsNeeded


@pytest.fixture
def as_admin(client, owner):
    client.force_login(owner)
    return client


def test_an_admin_pauses_resumes_and_stops_a_build(as_admin, archive, start, work):
    archive.session("frog")
    build = start()

    assert b"Resume" in as_admin.post(f"/builds/{build.pk}/pause/", follow=True).content
    work()
    assert not Recording.objects.exists()

    resumed = as_admin.post(f"/builds/{build.pk}/resume/", {"from": "jobs"})
    work(until="cut")
    assert (resumed.url, b"Cutting clips" in as_admin.get("/jobs/").content) == ("/jobs/", True)

    assert b"Try again" in as_admin.post(f"/builds/{build.pk}/stop/", follow=True).content
    as_admin.post(f"/builds/{build.pk}/retry/")
    work()
    assert Build.objects.latest("pk").state == "released"


def test_the_page_gives_a_failures_cause_and_a_way_to_try_again(
    as_admin, archive, start, work, out, monkeypatch
):
    archive.session("frog")
    archive.session("dog")
    facts = read._facts
    with monkeypatch.context() as patch:
        patch.setattr(
            read, "_facts", lambda file, path: facts(file, path.name != "dog.wav" and path)
        )
        build = start()
        work()

    page = as_admin.get("/jobs/").content.decode()
    assert f"Reading files failed {queue.MAX_TRIES} times: it raised" in page
    assert "dog.wav" in page

    as_admin.post(f"/archives/{build.archive_id}/rebuild/")
    work()
    assert set(column(out, "source")) == {"dog.wav", "frog.wav"}
    assert b"Failures" not in as_admin.get("/jobs/").content


@pytest.mark.parametrize("action", ["pause", "resume", "retry", "stop"])
def test_only_an_admin_controls_a_build(client, archive, start, action):
    archive.session("frog")
    client.force_login(User.objects.create(username="ana"))

    assert client.post(f"/builds/{start().pk}/{action}/").status_code == 403


def test_health_needs_no_account_and_tells_nothing_else(client, worker):
    assert client.get("/health/").json() == {"database": True, "broker": True, "workers": True}


def test_a_laptop_answers_only_to_its_own_names(client):
    assert client.get("/sign-in/", HTTP_HOST="rebound.example.net").status_code == 400


def test_the_log_holds_neither_a_token_nor_an_exceptions_words(client, caplog, monkeypatch):
    def failing(token):
        raise ValueError(f"quoting {token}") from KeyError(token)

    monkeypatch.setattr(team, "invitation", failing)
    secret = "hush" * 2
    client.raise_request_exception = False
    client.get(f"/join/{secret}/?q={secret}")
    logging.getLogger("waitress").error("Exception while serving %s", f"/join/{secret}/")

    lines = "\n".join(map(logs.Formatter().format, caplog.records))
    assert secret in caplog.text
    assert secret not in lines
    assert all(part in lines for part in ("500 /join/<str:token>/", "ValueError", "in failing"))


@pytest.mark.parametrize(
    ("peer", "client"), [("10.0.0.2", "203.0.113.7"), ("10.0.0.9", "10.0.0.9")]
)
def test_only_the_proxy_is_believed_about_the_clients_address(monkeypatch, peer, client):
    monkeypatch.setenv("TIERCEL_PROXY", "10.0.0.2")
    app = proxy_headers_middleware(lambda request, _: request["REMOTE_ADDR"], **proxy_options())

    assert (
        app({"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": "1.2.3.4, 203.0.113.7"}, None) == client
    )


def test_an_admin_needs_a_good_password_and_keeps_their_account(owner):
    with pytest.raises(Refusal, match="too short"):
        make_admin("owner", "short")

    assert make_admin("owner", "seven herons at dusk") == owner
    assert User.objects.get().check_password("seven herons at dusk")


def test_text_sorts_by_code_point_and_json_keeps_its_order(archive, start):
    archive.session("frog")
    added, method = start().archive, {"zz": 1e-7, "a": {"y": 1.0, "b": "\0"}}
    for name in ("b", "É", "a-z", "Z", "ab"):
        Collection.objects.create(archive=added, name=name)
    Build.objects.update(method=method)

    names = Collection.objects.order_by("name").values_list("name", flat=True)
    assert list(names) == ["Z", "a-z", "ab", "b", "É"]
    assert repr(Build.objects.get().method) == repr(method)
    assert not Collection.objects.filter(name="a\0").exists()

    Build.objects.update(method={"a": {"b": "c"}})
    assert Build.objects.filter(method__has_key="a", method__a__b="c").exists()


def test_settings_are_read_as_people_write_them(monkeypatch):
    monkeypatch.setenv("TIERCEL_PUBLIC_URL", " HTTPS://Corpus.Example.org:443/ ")
    monkeypatch.setenv("EMAIL_URL", "smtp+tls://ana%40example.org:p%2Fw@mail.example.org")
    monkeypatch.setenv("TIERCEL_CACHE_GB", "0.5")
    email = environment.email()

    assert environment.public_url() == "https://corpus.example.org"
    assert environment.cache_bytes() == 2**29
    assert (email["EMAIL_HOST_USER"], email["EMAIL_HOST_PASSWORD"]) == ("ana@example.org", "p/w")
    assert (email["EMAIL_PORT"], email["EMAIL_USE_TLS"]) == (587, True)


@pytest.mark.parametrize(
    ("name", "value", "read_it"),
    [
        ("TIERCEL_PUBLIC_URL", "corpus.example.org", environment.public_url),
        ("TIERCEL_PUBLIC_URL", "https://example.org/tiercel", environment.public_url),
        ("TIERCEL_PUBLIC_URL", "https://example.org:port", environment.public_url),
        ("EMAIL_URL", "mail.example.org", environment.email),
        ("CELERY_BROKER_URL", "amqp://queue", environment.broker_url),
        ("TIERCEL_CACHE_GB", "lots", environment.cache_bytes),
        ("TIERCEL_PROXY", "10.0.0.0/8", proxy_options),
        ("DATABASE_URL", "", lambda: databases.postgresql("mysql://server/name")),
    ],
)
def test_a_mistaken_setting_is_refused_by_name(monkeypatch, name, value, read_it):
    monkeypatch.setenv(name, value)

    with pytest.raises(Refusal, match=name):
        read_it()


def test_the_server_starts_a_thread_only_when_all_are_busy():
    threads, arrived, go = ThreadsAsNeeded(most=3), threading.Semaphore(0), threading.Event()
    for _ in range(5):
        threads.add_task(SimpleNamespace(service=arrived.release))
        assert arrived.acquire(timeout=10)
        while threads.active_count:
            time.sleep(0.001)
    assert len(threads.threads) == 1

    for _ in range(5):
        threads.add_task(SimpleNamespace(service=lambda: (arrived.release(), go.wait())))
    assert all(arrived.acquire(timeout=10) for _ in range(3))
    assert len(threads.threads) == 3

    go.set()
    assert all(arrived.acquire(timeout=10) for _ in range(2))
    threads.shutdown()
