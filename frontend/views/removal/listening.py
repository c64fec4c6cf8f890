"""Listening by a private link, a minute at a time."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _

from corpus.pipeline.errors import BadFile, Refusal
from frontend.pages import whole_number
from frontend.views.removal import public
from review.requests import listening
from review.throttle import Throttled

PAGE_PARTS = 10


@public.public
def page(request: HttpRequest, token: str) -> HttpResponse:
    if not (link := listening.opened(token)):
        return public.no_such_link(request)

    parts = list(enumerate(listening.parts(link)))
    pages = [parts[first : first + PAGE_PARTS] for first in range(0, len(parts), PAGE_PARTS)]
    number = whole_number(request.GET.get("page"), default=0)
    if number >= len(pages):
        return public.notice(request, _("There is nothing more to hear."), 404)

    context = {
        "link": link,
        "token": token,
        "parts": pages[number],
        "pages": [(own[0][1].start, own is pages[number]) for own in pages],
    }
    return public.page(request, "listen", context)


@login_not_required
def part(request: HttpRequest, token: str, number: int) -> HttpResponseBase:
    link = listening.opened(token)
    spans = listening.parts(link)[number : number + 1] if link else []
    if not (link and spans):
        return HttpResponse(status=404)

    try:
        return public.played(request, listening.audio(link, spans[0]), "audio/mpeg")
    except Throttled as refusal:
        return HttpResponse(status=429, headers={"Retry-After": refusal.seconds})
    except (BadFile, Refusal, OSError):
        return HttpResponse(status=409)  # the cause may name a private path
