"""What the public pages share: their language, headers and refusals."""

import hashlib
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page

from frontend.ranges import resumable
from review.throttle import Throttled

View = Callable[..., HttpResponse]

PRIVATE = {
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-store",
    "X-Robots-Tag": "noindex, nofollow",
}
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def public(view: View) -> View:
    """These forms act on no cookie, so they need no CSRF token, and work with cookies off."""

    @wraps(view)
    def translated(request: HttpRequest, **arguments: Any) -> HttpResponse:
        language = chosen_language(request) or translation.get_language_from_request(request)
        with translation.override(language):
            # Another site could otherwise ask through its visitors' addresses.
            if request.method == "POST" and request.headers.get("Sec-Fetch-Site") == "cross-site":
                return notice(request, _("Please use the form on this site."), 403)
            return view(request, **arguments)

    return login_not_required(csrf_exempt(gzip_page(translated)))


def chosen_language(request: HttpRequest) -> str:
    code = request.GET.get("lang", "")
    return code if code in dict(settings.LANGUAGES) else ""


def page(
    request: HttpRequest,
    name: str,
    context: dict[str, Any],
    status: int = 200,
    folder: str = "removal",
) -> HttpResponse:
    """Rendered with no context processor, so it is the same whoever is signed in."""
    language = translation.get_language()
    shared = {"lang": language, "languages": settings.LANGUAGES, "query": request.GET}
    response = render(None, f"{folder}/{name}.html", context | shared, status=status)

    response["Content-Language"], response["Vary"] = language, "Accept-Language"
    response["Content-Security-Policy"] = _POLICY
    for header, value in PRIVATE.items():
        response[header] = value
    return response


def played(request: HttpRequest, audio: bytes, media_type: str) -> HttpResponseBase:
    """An iPhone plays nothing from a server that cannot send a part of a file."""
    tag = hashlib.sha256(audio).hexdigest()
    response = resumable(request, "", len(audio), tag, lambda start, end: iter([audio[start:end]]))
    del response["Content-Disposition"]
    for header, value in (PRIVATE | {"Content-Type": media_type}).items():
        response[header] = value
    return response


def notice(request: HttpRequest, text: str, status: int) -> HttpResponse:
    return page(request, "notice", {"text": text}, status)


def no_such_link(request: HttpRequest) -> HttpResponse:
    text = _("This link does not work. Check that it is complete, or ask for a new one.")
    return notice(request, text, 404)


def try_later(refusal: Throttled) -> str:
    text = _("Too many messages have come in. Yours was not sent. Try again in %(minutes)d min.")
    return text % {"minutes": refusal.minutes}


def address(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))
