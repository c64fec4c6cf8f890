"""The list of requests, one request, and entering one that was made aloud."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.models import Collection, User
from frontend.pages import page_of, telling_why_not, whole_number
from frontend.views.removal.asking import named_in
from frontend.views.removal.forms import RequestForm
from frontend.views.removal.public import PRIVATE
from review import permissions
from review.links import link_to
from review.requests import deciding, handling, inbox, listening, mail
from review.requests.models import RemovalRequest

HOLD_DETAILS = ("collection", "language", "session", "recording__file")


def listed(request: HttpRequest) -> HttpResponse:
    user = permissions.steward(request.user)
    if request.method == "POST":
        with telling_why_not(request):
            mail.set_address(user, request.POST.get("email", "").strip())
            messages.success(request, "Saved.")
        return redirect("requests")

    shown = inbox.listed_for(user, "settled" in request.GET)
    page = page_of(request, shown.prefetch_related("referrals__collection", "holds"))

    own = set(inbox.stewarded(user).values_list("pk", flat=True))
    context = {
        "page": page,
        "rows": [(one, *_standing(one, own)) for one in page.rows],
        "is_settled": "settled" in request.GET,
        "has_mail": bool(settings.EMAIL_HOST),
        "public_page": link_to(request, "ask"),
    }
    return render(request, "requests/inbox.html", context)


def one(request: HttpRequest, pk: int) -> HttpResponse:
    found, user = permissions.removal_request(request.user, pk)

    if request.method == "POST":
        if request.POST.get("do") == "link":
            return _show_link(request, found, handling.replace_link(found))
        with telling_why_not(request):
            messages.success(request, _change(request, found, user))
            is_still_theirs = inbox.requests_for(user).filter(pk=pk).exists()
            return redirect("request", pk) if is_still_theirs else redirect("requests")

    own = inbox.stewarded(user)
    holds = inbox.visible_holds(found, user).select_related(*HOLD_DETAILS)
    referrals = inbox.own_referrals(found, user).select_related("collection")
    context = {
        "found": found,
        "named": named_in(found),
        "thread": found.messages.select_related("author").order_by("pk"),
        "receipts": set(inbox.removals_for(user).values_list("pk", flat=True)),
        "holds": holds,
        "has_scope": any(hold.state in inbox.UNDECIDED for hold in holds),
        "bare": referrals.exclude(collection__in=inbox.own_holds(found, user).values("collection")),
        "elsewhere": inbox.count_elsewhere(found, user),
        "may_decide": inbox.may_decide(found, user),
        "collections": own.order_by("name").only("name") if user.is_superuser else [],
        "links": listening.links_for(user).filter(request=found).select_related("recording__file"),
        "language": dict(settings.LANGUAGES).get(found.language),
    }
    return render(request, "requests/request.html", context)


def aloud(request: HttpRequest) -> HttpResponse:
    user = permissions.steward(request.user)
    initial = {"recording": request.GET.get("recording", "")}
    form = RequestForm(request.POST if request.method == "POST" else None, initial=initial)
    language = request.POST.get("pages", settings.LANGUAGE_CODE)
    if language not in dict(settings.LANGUAGES):
        raise BadRequest("The pages are not in that language.")

    if form.is_valid():
        return _show_link(request, *handling.enter(form.asked(language), user))
    context = {"form": form, "languages": settings.LANGUAGES, "chosen": language}
    return render(request, "requests/aloud.html", context)


def _standing(found: RemovalRequest, own: set[int]) -> tuple[list[str], bool, bool]:
    """The user's collections that have it, whether it holds any, and whether a hold waits."""
    names = [it.collection.name for it in found.referrals.all() if it.collection_id in own]
    states = {hold.state for hold in found.holds.all() if hold.collection_id in own}
    return names, "active" in states, "proposed" in states


def _change(request: HttpRequest, found: RemovalRequest, user: User) -> str:
    form = request.POST
    number = whole_number(form.get("id"), default=0)
    match form.get("do"):
        case "reply":
            handling.answer(found, user, form.get("text", ""))
            return "Your reply is on their page."
        case "decline":
            deciding.decline(found, user, form.get("reason", ""))
            return "Declined. Nothing of yours is on hold for it any more."
        case "read":
            handling.mark_read(found)
        case "confirm":
            handling.confirm(found, number, user)
        case "narrow":
            handling.narrow(found, number, user)
        case "route":
            handling.route(found, get_object_or_404(Collection, pk=number), user)
        case "hand-back":
            handling.hand_back(found, get_object_or_404(inbox.stewarded(user), pk=number), user)
        case "revoke":
            listening.revoke(number, user)
        case _:
            raise BadRequest("That is nothing that can be done with a request.")
    return "Saved."


def _show_link(request: HttpRequest, found: RemovalRequest, token: str) -> HttpResponse:
    """With no redirect, since a message would put the token in the database."""
    context = {"found": found, "link": link_to(request, "follow", token)}
    response = render(request, "requests/link.html", context)
    response["Cache-Control"] = PRIVATE["Cache-Control"]
    return response
