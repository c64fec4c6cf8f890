"""Questions, disagreements, and a collection's people, checks and audits."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus import accounting
from corpus.gates import Role, has_role, visible_to
from corpus.models import Collection
from corpus.pipeline.checks.confidence import CHECKS
from corpus.search.recordings import visible_recordings
from corpus.segments.verdicts import dismissed_checks
from corpus.statistics.census import Census
from corpus.statistics.portraits import sources_of, visible_collections
from corpus.statistics.scope import Scope
from frontend import pages
from frontend.pages import whole_number
from frontend.views.portraits import sources_as_csv
from frontend.views.statistics import panels
from review import corrections, oversight, permissions, queues, team
from review.links import link_to


def questions(request: HttpRequest) -> HttpResponse:
    asked = oversight.questions(visible_to(request.user)).select_related("author", "collection")
    return render(request, "team/questions.html", {"page": pages.page_of(request, asked)})


def disagreements(request: HttpRequest) -> HttpResponse:
    firsts = oversight.first_opinions(visible_to(request.user)).select_related(
        "author", "collection"
    )
    seconds = oversight.disagreements(visible_to(request.user))
    page = pages.page_of(request, seconds.select_related("author", "first__author", "collection"))
    return render(
        request, "team/disagreements.html", {"page": page, "firsts": firsts[: pages.PAGE_ROWS]}
    )


def collections(request: HttpRequest) -> HttpResponse:
    shown = visible_collections(request.user).select_related("archive")
    shown = shown.only("name", "double_review", "archive__path")
    page = pages.page_of(request, shown.annotate(people=Count("grants", distinct=True)))
    accounts = accounting.accounts_by_collection([one.pk for one in page.rows])
    rows = [(one, accounts[one.pk]) for one in page.rows]
    return render(request, "team/collections.html", {"page": page, "rows": rows})


def collection(request: HttpRequest, pk: int) -> HttpResponse:
    role = Role.STEWARD if request.method == "POST" else Role.VIEWER
    found = permissions.collection(request.user, pk, role)
    if request.method == "POST":
        with pages.telling_why_not(request):
            messages.success(request, _change(request, found))
        return redirect("collection", pk)

    recordings = visible_recordings(request.user).filter(session__collection=found)
    if request.GET.get("format") == "csv":
        return sources_as_csv(recordings)

    dismissed = dismissed_checks([pk])[pk]
    agreed, kappa = oversight.agreement(found)
    context = {
        "collection": found,
        "can_steward": has_role(request.user, found, Role.STEWARD),
        "can_admin": has_role(request.user, found, Role.ADMIN),
        "sources": sources_of(recordings),
        **panels(Census(request.user, Scope(collection=pk)), ["languages"]),
        "roles": team.roles_given_by(permissions.author(request.user), found),
        "grants": found.grants.select_related("user").order_by("-role", "pk"),
        "invitations": team.pending(found),
        "checks": [(check, name in dismissed) for name, check in CHECKS.items()],
        "agreed": agreed,
        "kappa": kappa,
        "audits": [oversight.findings(audit) for audit in found.audits.order_by("-pk")[:10]],
    }
    return render(request, "team/collection.html", context)


def _change(request: HttpRequest, found: Collection) -> str:
    form, user = request.POST, permissions.author(request.user)
    match form.get("do"):
        case "invite":
            token = team.invite(found, whole_number(form.get("role")), user)
            return pages.asking_to_send(link_to(request, "join", token), "once, for a week")
        case "revoke":
            team.revoke(get_object_or_404(found.grants, pk=whole_number(form.get("id"))), user)
        case "withdraw":
            team.revoke(get_object_or_404(found.invitations, pk=whole_number(form.get("id"))), user)
        case "public" | "private":
            team.set_public_statistics(found, form["do"] == "public", user)
        case "single" | "double":
            oversight.set_double_review(found, form["do"] == "double")
        case "dismiss" | "restore":
            corrections.set_check(user, found, form.get("check", ""), form["do"] == "dismiss")
        case "audit":
            queue = queues.TIERS if form.get("of") == "tiers" else queues.SEGMENTS
            oversight.start_audit(found, queue, whole_number(form.get("size")))
    return "Saved."
