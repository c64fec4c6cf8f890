"""Headers that every page gets."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# The two <style> elements that libraries add, by the digests of their content. Plotly's is empty,
# and is filled through the CSSOM. An upgrade that changes either fails the browser tests.
_WAVESURFER = "'sha256-x/KmdM/SGREoWmRNaCGscEMcg0v66RABBc4c26fxqKA='"
_PLOTLY = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"

_POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": f"'self' {_WAVESURFER} {_PLOTLY}",
    "img-src": "'self'",
    "font-src": "'self'",
    "connect-src": "'self'",
    "media-src": "'self' blob:",  # a clip is fetched once, then played and drawn
    "base-uri": "'none'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
}
_BY_PAGE = {
    "api-docs": {"img-src": "'self' data:"},  # Swagger UI's icons are in its stylesheet
}

View = Callable[[HttpRequest], HttpResponse]


def content_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        page = request.resolver_match.view_name if request.resolver_match else ""
        directives = _POLICY | _BY_PAGE.get(page, {})
        policy = "; ".join(f"{name} {sources}" for name, sources in directives.items())

        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware
