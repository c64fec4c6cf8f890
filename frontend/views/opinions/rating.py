"""The page that a listener's link opens, and the clip that it plays."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from corpus.pipeline.errors import Refusal
from experiments.listening import sitting
from experiments.listening.models import Listener
from experiments.listening.selectors import listener_with
from frontend.pages import whole_number
from frontend.views.removal import public
from review.throttle import Throttled


@public.public
def page(request: HttpRequest, token: str) -> HttpResponse:
    if not (listener := listener_with(token)):
        text = _("This link does not work. Check that it is complete, or ask for a new one.")
        return _page(request, "over", {"text": text}, 404)
    if listener.test.is_closed:
        return _page(request, "over", {"text": _("This test has ended. Thank you.")}, 410)

    error = _act(request, listener) if request.method == "POST" else ""
    if request.method == "POST" and not error:
        return redirect(request.get_full_path())

    place = sitting.place_of(listener)
    if not place.left and sitting.is_paused(listener):
        text = _("This test is paused. Please come back later by the same link.")
        return _page(request, "over", {"text": text})
    if not place.left:
        return _page(request, "over", {"text": _("Thank you. There is nothing more to rate now.")})

    context = {"place": place, "total": place.rated + place.left, "scale": _scale(), "error": error}
    return _page(request, "rate" if place.handed else "begin", context, 400 if error else 200)


@login_not_required
@require_GET
def clip(request: HttpRequest, token: str, number: int) -> HttpResponseBase:
    if not (listener := listener_with(token)):
        return HttpResponse(status=404)

    try:
        return public.played(request, sitting.audio(listener, number), "audio/wav")
    except Throttled as refusal:
        return HttpResponse(status=429, headers={"Retry-After": refusal.seconds})
    except (Refusal, OSError):
        return HttpResponse(status=404)  # the cause may tell the system


def _act(request: HttpRequest, listener: Listener) -> str:
    """Returns what the listener has yet to do, if anything."""
    form = request.POST
    if "clip" not in form:
        if not form.get("headphones"):
            return _("Please put on headphones, and tick the box.")
        sitting.hand_out(listener)
    elif form.get("score") not in _scale():
        return _("Please choose one of the five answers.")
    else:
        try:
            sitting.rate(listener, whole_number(form["clip"]), int(form["score"]))
        except sitting.NotHeard:
            return _("Play the clip to its end, then answer.")
    return ""


def _scale() -> dict[str, str]:
    return {
        "5": _("Completely natural"),
        "4": _("Mostly natural"),
        "3": _("Equally natural and unnatural"),
        "2": _("Mostly unnatural"),
        "1": _("Completely unnatural"),
    }


def _page(
    request: HttpRequest, name: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    response = public.page(request, name, context, status, folder="opinions")
    response["Content-Security-Policy"] += "; script-src 'self'"
    return response
