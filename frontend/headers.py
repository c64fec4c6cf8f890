"""Headers that every page gets."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# wavesurfer.js styles its own elements, and plays audio that it has fetched.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; media-src 'self' blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


def content_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware
