"""A collection's people, checks and audits."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from api import shapes
from api.bodies import Body, shaped
from api.paging import Page, PageForm, by_id, by_position
from api.routing import Routes
from corpus import models
from corpus.gates import Role
from corpus.pipeline.checks.confidence import CHECKS
from corpus.segments.verdicts import dismissed_checks
from review import corrections, oversight, permissions, team
from review.links import link_to
from review.queues import QUEUES

routes = Routes("Team")

RoleName = Literal["viewer", "reviewer", "steward", "admin"]

_ROLES = {role.name.lower(): role for role in Role}


class Grant(Struct):
    id: int
    user: str
    role: RoleName


class Invitation(Struct):
    id: int
    role: RoleName
    expires_at: datetime


class Inviting(Body):
    role: RoleName


class CheckHere(shapes.Check):
    is_dismissed: bool


class Dismissing(Body):
    is_dismissed: bool


class Drawing(Body):
    queue: Literal["tiers", "segments"]
    size: Annotated[
        int, Meta(ge=1, le=oversight.MAX_SAMPLE, description="Accepts, and as many rejects.")
    ]


class Audit(Struct):
    """`accepts` and `rejects` are the shares of the machine's verdicts that were right."""

    id: int
    queue: str
    made_at: datetime
    accepts: shapes.Share
    rejects: shapes.Share
    unanswered: int
    wrong: list[str]


@routes("GET /collections/<id:pk>/roles/", PageForm)
def list_roles(request: Request, pk: int) -> Page[Grant]:
    """Who has a role on a collection. For stewards."""

    def shown(rows: QuerySet[Any]) -> list[Grant]:
        held = rows.select_related("user")
        return [shaped(one, Grant, user=str(one.user), role=_name(one.role)) for one in held]

    return by_id(request, _stewarded(request, pk).grants.all(), shown)


@routes("DELETE /collections/<id:pk>/roles/<id:role_id>/")
def revoke_role(request: Request, pk: int, role_id: int) -> None:
    """Take a role away. For stewards; a steward's or an admin's role, for admins."""
    held = get_object_or_404(_stewarded(request, pk).grants, pk=role_id)
    team.revoke(held, permissions.author(request.user))


@routes("GET /collections/<id:pk>/invitations/", PageForm)
def list_invitations(request: Request, pk: int) -> Page[Invitation]:
    """Invitations that have not been used. For stewards."""
    return by_id(
        request,
        team.pending(_stewarded(request, pk)),
        lambda rows: [shaped(one, Invitation, role=_name(one.role)) for one in rows],
    )


@routes("POST /collections/<id:pk>/invitations/", status=201)
def invite(request: Request, pk: int, body: Inviting) -> shapes.Link:
    """Make a link that gives a role, once, within a week.

    A steward invites viewers and reviewers, and an admin anyone.
    """
    user = permissions.author(request.user)
    token = team.invite(_stewarded(request, pk), _ROLES[body.role], user)
    return shapes.Link(link_to(request, "join", token))


@routes("DELETE /collections/<id:pk>/invitations/<id:invitation_id>/")
def withdraw_invitation(request: Request, pk: int, invitation_id: int) -> None:
    """Withdraw an invitation. For those who could have made it."""
    held = get_object_or_404(_stewarded(request, pk).invitations, pk=invitation_id)
    team.revoke(held, permissions.author(request.user))


@routes("GET /collections/<id:pk>/checks/", PageForm)
def list_checks(request: Request, pk: int) -> Page[CheckHere]:
    """The checks on segments, and which of them a collection has dismissed."""
    dismissed = dismissed_checks([permissions.collection(request.user, pk).pk])[pk]
    return by_position(
        request,
        list(CHECKS.values()),
        lambda one: shaped(one, CheckHere, is_dismissed=one.name in dismissed),
    )


@routes("PUT /collections/<id:pk>/checks/<slug:check>/")
def set_check(
    request: Request,
    pk: int,
    check: Annotated[str, Meta(extra_json_schema={"enum": [*CHECKS]})],
    body: Dismissing,
) -> None:
    """Dismiss a check, or restore it. For stewards."""
    found, user = permissions.collection(request.user, pk), permissions.author(request.user)
    if check not in CHECKS:
        raise Http404
    corrections.set_check(user, found, check, body.is_dismissed)


@routes("GET /collections/<id:pk>/audits/", PageForm)
def list_audits(request: Request, pk: int) -> Page[Audit]:
    """What a collection's audits have found."""
    audits = permissions.collection(request.user, pk).audits.all()
    return by_id(request, audits, lambda rows: list(map(_audit, rows.prefetch_related("sample"))))


@routes("POST /collections/<id:pk>/audits/", status=201)
def start_audit(request: Request, pk: int, body: Drawing) -> Audit:
    """Draw a random sample of the machine's verdicts, for people to judge. For stewards."""
    return _audit(oversight.start_audit(_stewarded(request, pk), QUEUES[body.queue], body.size))


def _stewarded(request: Request, pk: int) -> models.Collection:
    return permissions.collection(request.user, pk, Role.STEWARD)


def _name(role: int) -> str:
    return Role(role).name.lower()


def _audit(audit: Any) -> Audit:
    found = oversight.findings(audit)
    return shaped(
        audit,
        Audit,
        accepts=shapes.share_of(found.accepts),
        rejects=shapes.share_of(found.rejects),
        unanswered=found.unanswered,
        wrong=found.wrong,
    )
