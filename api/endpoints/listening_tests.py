"""Listening tests, as their organisers see them. Listeners use the page that a link opens."""

from typing import Annotated

from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Id, Text, shaped
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus.pipeline.opinions.design import RATINGS, SENTENCES
from experiments.listening import organising, results
from experiments.listening.models import ListeningTest
from experiments.listening.results import GivenRating, Invited, ListeningReport, ListeningSummary
from experiments.listening.selectors import tests_for
from review import permissions
from review.links import link_to

routes = Routes("Listening tests")


class ListeningPlan(Body):
    name: Text
    system_ids: list[Id]
    languages: Annotated[list[Text], Meta(description="Codes. By default, all that will do.")] = []
    sentences: Annotated[int, Meta(description="For each language.")] = SENTENCES
    ratings_per_clip: int = RATINGS


class MoreListeners(Body):
    count: int = 1
    language: Annotated[Text, Meta(description="By default, all of the test's.")] = ""


class Listener(Struct):
    """`link` is null once it no longer works."""

    id: int
    number: int
    language: str
    ratings: int
    link: str | None


@routes("GET /listening-tests/", PageForm)
def list_listening_tests(request: Request) -> Page[ListeningSummary]:
    """The tests of whose systems the caller is a steward."""
    return by_id(request, tests_for(request.user), results.summaries_of)


@routes("POST /listening-tests/", status=201)
def start_listening_test(request: Request, body: ListeningPlan) -> ListeningReport:
    """Draw a test's sentences, and make its first links. For the stewards of all its systems."""
    test = organising.start_test(
        permissions.steward(request.user),
        body.name,
        body.system_ids,
        body.languages,
        body.sentences,
        body.ratings_per_clip,
    )
    return results.report_of(test)


@routes("GET /listening-tests/<id:pk>/")
def get_listening_test(request: Request, pk: int) -> ListeningReport:
    """Its progress, and mean opinion scores with 95% intervals."""
    return results.report_of(_test(request, pk))


@routes("POST /listening-tests/<id:pk>/close/")
def close_listening_test(request: Request, pk: int) -> None:
    """Play no more clips, and take no more ratings."""
    organising.set_closed(_test(request, pk), True)


@routes("POST /listening-tests/<id:pk>/reopen/")
def reopen_listening_test(request: Request, pk: int) -> None:
    """Let its links work again."""
    organising.set_closed(_test(request, pk), False)


@routes("GET /listening-tests/<id:pk>/ratings/", PageForm)
def list_ratings(request: Request, pk: int) -> Page[GivenRating]:
    """Every rating. A listener's are in the order that they gave them."""
    return by_id(request, results.ratings_in(_test(request, pk)), results.given)


@routes("GET /listening-tests/<id:pk>/listeners/", PageForm)
def list_listeners(request: Request, pk: int) -> Page[Listener]:
    """Its links, one for each listener."""
    listeners = _test(request, pk).listeners.all()
    return by_id(request, listeners, lambda rows: _shown(request, results.invited(rows)))


@routes("POST /listening-tests/<id:pk>/listeners/", status=201)
def invite_listeners(request: Request, pk: int, body: MoreListeners) -> list[Listener]:
    """Make more links."""
    test, user = _test(request, pk), permissions.author(request.user)
    made = organising.invite(test, user, body.count, body.language)
    rows = test.listeners.filter(number__range=(made[0].number, made[-1].number))
    return _shown(request, results.invited(rows))


@routes("DELETE /listening-tests/<id:pk>/listeners/<id:listener>/")
def revoke_listener(request: Request, pk: int, listener: int) -> None:
    """Stop a link from working. Its ratings stay."""
    organising.revoke(get_object_or_404(_test(request, pk).listeners.all(), pk=listener))


def _test(request: Request, pk: int) -> ListeningTest:
    return get_object_or_404(tests_for(request.user), pk=pk)


def _shown(request: Request, invited: list[Invited]) -> list[Listener]:
    return [
        shaped(one, Listener, link=link_to(request, "rate", one.token) if one.token else None)
        for one in invited
    ]
