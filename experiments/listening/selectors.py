"""Who may run a listening test, whom a link lets in, and which clips may be played."""

import re

from django.contrib.auth.models import AnonymousUser
from django.core import signing
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.crypto import constant_time_compare

from corpus.gates import Role, sees_everything
from corpus.models import User
from corpus.pipeline.licences import Purpose
from experiments.listening.models import Listener, ListeningTest, Stimulus
from experiments.synthesis.models import System
from experiments.synthesis.selectors import systems_for, why_withheld

TO_OUTSIDERS = Purpose.RELEASE  # a listener has no role, and can save what they hear


def systems_offered_to(user: User | AnonymousUser) -> QuerySet[System]:
    finished = systems_for(user, Role.STEWARD).exclude(run__finished_at=None)
    return finished.filter(run__withdrawn_at=None).order_by("pk")


def tests_for(user: User | AnonymousUser) -> QuerySet[ListeningTest]:
    """For the stewards of all its systems. Once those are all deleted, it is for admins."""
    if sees_everything(user):
        return ListeningTest.objects.all()

    own = ListeningTest.systems.through.objects.filter(listeningtest=OuterRef("pk"))
    others = own.exclude(system__in=systems_for(user, Role.STEWARD))
    return ListeningTest.objects.filter(Exists(own), ~Exists(others))


def token_of(listener: Listener) -> str:
    """Signed with the home's secret key, so the database holds none of it.

    It fits only its own test, though another home's backup may give its number to someone else.
    """
    salt = f"listener {listener.test.created_at.timestamp()}"
    return signing.Signer(salt=salt, sep=".").sign(str(listener.pk))


def listener_with(token: str) -> Listener | None:
    number = token.partition(".")[0]
    if not re.fullmatch("[0-9]{1,18}", number):
        return None

    found = Listener.objects.filter(pk=number).select_related("test", "invited_by").first()
    is_theirs = found and constant_time_compare(token, token_of(found))
    return found if found and is_theirs and is_welcome(found) else None


def is_welcome(listener: Listener) -> bool:
    """A link lapses with its sender's role."""
    if listener.is_revoked or not listener.invited_by:
        return False
    return tests_for(listener.invited_by).filter(pk=listener.test_id).exists()


def withheld(test: ListeningTest) -> dict[int, str]:
    """By system, why it may not be played just now."""
    systems = test.systems.select_related("run")
    return {one.pk: why for one in systems if (why := why_withheld(one, TO_OUTSIDERS))}


def playable(test: ListeningTest, among: QuerySet[Stimulus]) -> list[Stimulus]:
    stimuli = among.exclude(system_number__in=withheld(test))
    rows = stimuli.select_related("utterance").prefetch_related("utterance__system__run")
    return [one for one in rows.order_by("pk") if one.utterance and one.utterance.file.is_file()]
