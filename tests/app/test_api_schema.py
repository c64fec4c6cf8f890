"""Schemathesis, with all its checks. API_EXAMPLES=50 makes a long run of it."""

import os
from collections import Counter

import pytest
import schemathesis
from django.core import signals
from django.core.cache import cache
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import positive_data_acceptance

from api.schema import document
from tests.builders.api import Caller, Places, fill, rolled_back
from tests.builders.endpoints import calls_on

EXAMPLES = int(os.environ.get("API_EXAMPLES", 2))  # valid, and as many invalid, for each endpoint

# No schema can say what these may hold: a search's cursor, an expression, an end after a start,
# a list of runs.
BEYOND_THE_SCHEMA = ("cursor:", "q:", "end:", "rules:", "others:")


def test_the_schema_is_valid_and_is_made_with_no_warning():
    GENERATOR_STATS.reset()
    document.cache_clear()

    validate_schema(document())

    assert not GENERATOR_STATS
    names = [one["operationId"] for path in document()["paths"].values() for one in path.values()]
    assert len(names) == len(set(names))


@pytest.fixture
def places(archive, build, owner):
    fill(archive)
    build()
    places = Places(owner)
    calls_on(places)  # which adds the rows that later subjects need
    return places


@pytest.fixture
def served(places, owner):
    """As with Django's own test client, a request must not close the test's connection."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)

    headers = {"Authorization": f"Bearer {Caller(owner).secret}"}
    config = schemathesis.Config.from_dict({"headers": headers})
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler(), config=config)

    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_every_answer_keeps_to_the_schema(served, places, subtests):
    statuses = Counter()

    for found in served.get_all_operations():
        operation = found.ok()
        can_be_invalid = len(operation.query) or len(operation.body)
        for mode in list(GenerationMode) if can_be_invalid else [GenerationMode.POSITIVE]:
            with subtests.test(f"{operation.label}, {mode.value}"):
                statuses += explore(operation, mode, places)

    print(statuses.total(), "requests:", dict(sorted(statuses.items())))
    assert statuses.keys() >= {200, 201, 204, 400, 404, 409}


def explore(operation, mode, places):
    statuses = Counter()

    @given(operation.as_strategy(generation_mode=mode).filter(is_sent_whole))
    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    def ask(case):
        statuses[check(case)] += 1

        # A random id or `seen` would seldom get past the first refusal.
        if real := places.values(case.path):
            case.path_parameters = real
            if isinstance(case.body, dict) and isinstance(case.body.get("seen"), str):
                case.body["seen"] = places.seen.get(case.path.split("/")[4], "")
            statuses[check(case)] += 1

    ask()
    return statuses


def is_sent_whole(case):
    """The WSGI client drops a null from a list and sends an object as text: both may be valid."""
    values = (case.query or {}).values()
    return not any(
        isinstance(one, dict) or (isinstance(one, list) and None in one) for one in values
    )


def check(case):
    cache.clear()
    with rolled_back():
        response = case.call()
        message = response.json()["error"]["message"] if response.status_code == 400 else ""
        is_excused = message.startswith(BEYOND_THE_SCHEMA) or "would choose everything" in message
        excused = [positive_data_acceptance] if is_excused else []
        case.validate_response(response, excluded_checks=excused)
    return response.status_code
