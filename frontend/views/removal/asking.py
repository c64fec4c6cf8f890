"""Making a request, and following it by its private link."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.gzip import gzip_page

from corpus.pipeline.text import nfc
from corpus.removal import ledger, upholding
from frontend.pages import whole_number
from frontend.views.removal import public
from frontend.views.removal.forms import NAMES, ReplyForm, RequestForm
from review.links import link_to
from review.requests import asking, catalogue, listening, references
from review.requests.models import RemovalRequest
from review.throttle import Throttled

_KINDS = {
    "session": _("All of this session"),
    "recording": _("This recording"),
    "speaker": _("All sessions with this person, in this collection"),
    "language": _("Everything in this language, in this collection"),
    "collection": _("The whole collection"),
}


@public.public
def ask(request: HttpRequest) -> HttpResponse:
    form, status = RequestForm(request.POST if request.method == "POST" else None), 200
    nonce = request.POST.get("nonce", "")
    if form.is_valid():
        try:
            asked = form.asked(translation.get_language())
            return redirect("follow", asking.ask(asked, public.address(request), nonce))
        except Throttled as refusal:
            form.add_error(None, public.try_later(refusal))
            status = 429

    entry = catalogue.entry(whole_number(request.GET["entry"])) if "entry" in request.GET else None
    context = {
        "form": form,
        "nonce": asking.new_nonce(),
        "entry": entry,
        "choices": _choices(entry, request.POST.get("about", "")),
        "has_catalogue": catalogue.is_published(),
    }
    response = public.page(request, "ask", context, status)
    response["Cache-Control"] = "private, no-cache"  # going back keeps what was typed
    return response


@public.public
def follow(request: HttpRequest, token: str) -> HttpResponse:
    if not (found := asking.followed(token)):
        return public.no_such_link(request)
    translation.activate(public.chosen_language(request) or found.language)

    form, status = ReplyForm(request.POST if request.method == "POST" else None), 200
    if form.is_valid():
        try:
            asking.reply(found, nfc(form.cleaned_data["text"]), public.address(request))
            return redirect(f"{request.get_full_path()}#latest")
        except Throttled as refusal:
            form.add_error("text", public.try_later(refusal))
            status = 429

    links = listening.current().filter(request=found)
    messages = list(found.messages.select_related("removal").order_by("pk"))
    context = {
        "found": found,
        "link": link_to(request, "follow", token),
        "named": named_in(found),
        "thread": [(one, one.removal and upholding.receipt_of(one.removal)) for one in messages],
        "is_answered": bool(messages and messages[-1].author_id and messages[-1].text),
        "listening": [(listening.token_of(one), one) for one in links],
        "form": form,
    }
    return public.page(request, "follow", context, status)


@login_not_required
@gzip_page
def removal_list(request: HttpRequest) -> HttpResponse:
    return HttpResponse(ledger.public_list(), content_type="text/plain; charset=utf-8")


def named_in(found: RemovalRequest) -> list[tuple[object, str]]:
    """Labels, with the requester's own words."""
    labels = {name: RequestForm.base_fields[name].label for name in (*NAMES, "start", "end")}
    return [
        (label, found.named[name])
        for name, label in {"entry": _("From the catalogue"), **labels}.items()
        if name in found.named
    ]


def _choices(entry: catalogue.Entry | None, sent: str) -> list[tuple[object, str, str, bool]]:
    """Kind, name, value and whether it is ticked. A choice outlives its entry's listing."""
    if not entry:
        scope = references.unsigned(sent)
        return [(_("From the catalogue"), scope.label, sent, True)] if scope else []

    scopes = [(kind, scope, scope.signed()) for kind, scope in entry.scopes()]
    chosen = sent or scopes[0][2]
    return [(_KINDS[kind], scope.label, value, value == chosen) for kind, scope, value in scopes]
