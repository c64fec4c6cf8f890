"""The preview before upholding, and the receipts after it."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.models import Release
from corpus.pipeline.wording import counted
from corpus.removal import upholding
from corpus.removal.receipts import Receipt
from frontend.pages import PAGE_ROWS, page_of, telling_why_not
from frontend.views.requests.inbox import HOLD_DETAILS
from review import permissions
from review.requests import deciding, downloaders, inbox


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    found, user = permissions.removal_request(request.user, pk)

    if request.method == "POST":
        with telling_why_not(request):
            removal = deciding.uphold(found, user, request.POST.get("previewed", ""))
            return redirect("removal", removal.pk)

    if holds := list(inbox.own_holds(found, user).select_related(*HOLD_DETAILS)):
        with telling_why_not(request):
            previewed = deciding.scope_digest(holds)
            shown = upholding.preview(holds, user)
            context = {
                "found": found,
                "holds": holds,
                "previewed": previewed,
                "recordings": shown.recordings[:PAGE_ROWS],
                "further": len(shown.recordings[PAGE_ROWS:]),
            }
            return render(request, "requests/uphold.html", context | _of_receipt(shown.receipt))
    return redirect("request", pk)


def removals(request: HttpRequest) -> HttpResponse:
    own = inbox.listed_removals(permissions.steward(request.user)).select_related("author")
    return render(request, "requests/removals.html", {"page": page_of(request, own)})


def receipt(request: HttpRequest, pk: int) -> HttpResponse:
    removal, user = permissions.removal(request.user, pk), permissions.author(request.user)

    if request.method == "POST":
        with telling_why_not(request):
            messages.success(request, f"Sent {counted(downloaders.tell(removal), 'e-mail')}.")
        return redirect("removal", pk)

    context: dict[str, object] = {
        "removal": removal,
        "found": inbox.requests_for(user).filter(messages__removal=removal).first(),
        "holds": removal.holds.select_related(*HOLD_DETAILS).order_by("pk"),
        "downloaders": downloaders.of(removal),
        "untold": min(len(downloaders.untold(removal)), downloaders.AT_ONCE),
        "notice": downloaders.notice(),
        "has_mail": bool(settings.EMAIL_HOST),
    }
    context |= _of_receipt(upholding.receipt_of(removal, user))
    return render(request, "requests/removal.html", context)


def _of_receipt(receipt: Receipt) -> dict[str, object]:
    releases = Release.objects.filter(pk__in=receipt.releases).order_by("pk")
    return {"receipt": receipt, "versions": releases.values_list("version", flat=True)}
