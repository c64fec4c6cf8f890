"""Every address and method, of pages and of the API, as each kind of caller."""

from copy import deepcopy
from functools import partial

import pytest
from django.db import connection
from django.test import Client
from django.urls import get_resolver

from corpus.gates import Role
from corpus.models import Collection
from tests.builders.api import Caller, Places, fill, problem, rolled_back
from tests.builders.endpoints import (
    ANYONE,
    LEAST_FOR,
    NOBODY_ELSE,
    ON_THEIR_OWN,
    OWNER,
    REFUSED,
    SIGNED_IN,
    VIEWER,
    calls_on,
)
from tests.builders.visits import visits_to

OUTSIDER = SIGNED_IN  # who is the admin of another collection
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
SECRETS = (b"secret", b">hidden<", b"hidden/")
BOOKKEEPING = ("api_token", "django_session", "review_attempt", "review_claim")


@pytest.fixture
def places(archive, build, owner):
    fill(archive)
    build()
    return Places(owner)


@pytest.fixture
def calls(places):
    return calls_on(places)


def watched(send):
    """The response, and whether it changed anything. The change is undone."""
    writes, savepoints = [], {}

    def note(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        if sql.startswith("SAVEPOINT"):
            savepoints[sql.split()[-1]] = len(writes)
        if sql.startswith("ROLLBACK TO"):
            del writes[savepoints[sql.split()[-1]] :]

        is_write = sql.startswith("INSERT") or (
            sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount
        )
        if is_write and not any(table in sql[:40] for table in BOOKKEEPING):
            writes.append(sql)
        return result

    with rolled_back(), connection.execute_wrapper(note):
        response = send()
        response.body = response.getvalue()
    return response, bool(writes)


def attempt(caller, call, **other_values):
    method, path, values, body, query = call
    address = path.format(**values | other_values)
    return watched(partial(caller.call, method, address, body, **query))


def routes(patterns):
    for pattern in patterns:
        yield from routes(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern]


def faults_of_endpoint(name, call, rank, caller):
    response, has_changed = attempt(caller, call)
    status = response.status_code

    if rank == ANYONE:  # nothing has been made public
        is_right = status == (200 if name == "get_welcome" else 401) and not has_changed
    elif rank >= LEAST_FOR[name]:
        is_right = status == 409 if name in REFUSED else 200 <= status < 300
        is_right &= not (has_changed and call[0] == "GET")
    elif rank == OUTSIDER:
        is_right = name in ON_THEIR_OWN or (status in (403, 404, 409) and not has_changed)
    else:
        is_right = (name in ON_THEIR_OWN or status in (403, 404)) and not has_changed

    if not is_right or (rank <= OUTSIDER and tells_a_secret(response)):
        yield f"{name} as {rank}: {status} {response.body[:200]}"


def faults_of_page(name, visit, rank, browser):
    """A page answers other methods as it does GET, so one stands for them where GET is allowed."""
    may_read = rank >= visit.methods.get("GET", NOBODY_ELSE)
    methods = {*visit.methods, *(["DELETE"] if rank == OWNER else [])} if may_read else METHODS

    for method in sorted(methods):
        cookies = deepcopy(browser.cookies)
        response, has_changed = watched(partial(visit.send, browser, method))
        browser.cookies = cookies
        status, is_sent_away = response.status_code, "/sign-in/?" in response.get("Location", "")

        if rank >= visit.methods.get(method, NOBODY_ELSE):
            is_right = (status < 400 or status == visit.status) and not is_sent_away
            is_right &= has_changed == (method in visit.changes)
        elif may_read and method not in visit.methods:
            is_right = status < 500 and not has_changed
        elif rank == OUTSIDER and visit.is_on_their_own:
            is_right = status < 500
        else:
            is_right = (is_sent_away or status in (401, 403, 404, 405)) and not has_changed

        if not is_right or (rank <= OUTSIDER and tells_a_secret(response) and not visit.has_token):
            yield f"{method} {name} as {rank}: {status}, changed: {has_changed}"


def tells_a_secret(response):
    return any(one in response.body.lower() for one in SECRETS)


def test_every_address_and_method_takes_its_role_and_no_less(places, calls, owner, settings):
    visits = visits_to(places, owner, settings)
    found = list(routes(get_resolver().url_patterns))
    endpoints = [one for one in found if getattr(getattr(one.callback, "cls", 0), "routes", 0)]
    operations = {
        route.function.__name__ for one in endpoints for route in one.callback.cls.routes.values()
    }
    assert operations == calls.keys() == LEAST_FOR.keys()
    assert {one.name for one in found if one not in endpoints} == visits.keys()

    callers = {role.value: Caller.with_role(role.name, role) for role in Role}
    callers |= {ANYONE: Caller(), OWNER: Caller(owner)}
    callers[OUTSIDER] = Caller.with_role("outsider", Role.ADMIN, "shown")
    if connection.vendor != "sqlite":  # the roles are the same there, so only the queries are tried
        callers = {rank: callers[rank] for rank in (OUTSIDER, OWNER)}

    faults = []
    for rank, caller in callers.items():
        browser = Client()
        if caller.user:
            browser.force_login(caller.user)
        for name, visit in visits.items():
            faults += faults_of_page(name, visit, rank, browser)
        for name, call in calls.items():
            faults += faults_of_endpoint(name, call, rank, caller)

    for path in {call[1] for call in calls.values()}:
        own = [call for call in calls.values() if call[1] == path]
        for method in METHODS - {call[0] for call in own} - {"HEAD"}:
            response, has_changed = attempt(callers[OWNER], (method, *own[0][1:3], None, {}))
            if (response.status_code, has_changed) != (405, False):
                faults.append(f"{method} {path}: {response.status_code}")
    assert not faults, "\n".join(faults)


def test_someone_from_another_collection_cannot_tell_what_is_there_from_what_is_not(calls):
    outsider = Caller.with_role("outsider", Role.ADMIN, "shown")

    for name, call in calls.items():
        response, has_changed = attempt(outsider, call)
        assert b"secret" not in response.body.lower(), name
        assert b"hidden" not in response.body, name
        if LEAST_FOR[name] < VIEWER:
            continue

        assert not has_changed or name in ("enter_request", "set_email"), name
        assert name in ON_THEIR_OWN or response.status_code in (403, 404, 409), name
        if call[2] and not call[1].startswith("/archives/"):  # which they have a role in
            missing = {key: "999" for key in call[2] if key not in ("queue", "check")}
            assert response.content == attempt(outsider, call, **missing)[0].content, name


def test_an_outsiders_counts_and_searches_are_of_their_own_collection_alone(calls, owner):
    outsider, admin = Caller.with_role("outsider", Role.REVIEWER, "shown"), Caller(owner)
    shown, hidden = (Collection.objects.get(name=name).pk for name in ("shown", "hidden"))

    for table in admin.get("/statistics/")["tables"]:
        own = admin.get(f"/statistics/{table}/", collection=shown)["rows"]
        assert outsider.get(f"/statistics/{table}/")["rows"] == own
    assert set(outsider.get("/queues/")["waiting"].values()) == {0}
    assert outsider.get(f"/archives/{calls['get_archive'][2]['id']}/")["recordings"] == 1

    for path in (
        "/segments/",
        "/recordings/",
        "/sessions/",
        "/speakers/",
        "/tiers/",
        "/languages/",
    ):
        assert admin.rows(path, collection=hidden) != outsider.rows(path, collection=hidden) == []
    for mode in ("word", "substring", "regex"):
        assert admin.rows("/segments/", q="secret", mode=mode) != []
        assert outsider.rows("/segments/", q="secret", mode=mode) == []


def test_nobody_gets_only_statistics_that_were_made_public(calls, owner):
    nobody, shown = Caller(), Collection.objects.get(name="shown")
    assert problem(nobody.call("GET", "/statistics/")) == (401, "not_authenticated")

    Caller(owner).send("PUT", f"/collections/{shown.pk}/public-statistics/", {"is_on": True})

    for name, call in calls.items():
        response, has_changed = attempt(nobody, call)
        expected = 200 if LEAST_FOR[name] == ANYONE else 401
        assert (response.status_code, has_changed) == (expected, False), name
    assert [row["code"] for row in nobody.rows("/languages/")] == ["eus"]
    assert nobody.get("/statistics/")["totals"]["segments"] == 1
    assert nobody.get("/statistics/funnel/")["rows"] == []


def test_a_read_only_token_changes_nothing_even_an_admins(calls, owner):
    reader = Caller(owner, is_read_only=True)

    for name, call in calls.items():
        if call[0] != "GET":
            assert problem(attempt(reader, call)[0]) == (403, "forbidden"), name
    assert reader.get("/me/")["is_admin"]
