from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import include, path, re_path, resolve

from api import pages, tus
from api.endpoints import ROUTES
from api.routing import Endpoint, as_patterns


class Unknown(Endpoint):
    schema = None

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """It has no method, so every request comes here."""
        if getattr(resolve(f"{request.path_info}/").func, "cls", None) is Unknown:
            raise Http404
        return _with_slash(request)


def _with_slash(request: HttpRequest) -> HttpResponseBase:
    address = request.get_full_path(force_append_slash=True)
    return redirect(address, permanent=True, preserve_request=True)


urlpatterns = [
    path("tokens/", pages.token_list, name="tokens"),
    path("tokens/<id:pk>/revoke/", pages.revoke, name="revoke-token"),
    path("api/v1/schema/", pages.schema, name="api-schema"),
    path("api/v1/docs/", pages.docs, name="api-docs"),
    path("api/v1/collections/<id:pk>/uploads/", tus.Creation.as_view(), name="new-upload"),
    re_path(r"^api/v1/uploads/(?P<key>[0-9a-f]{32})/$", tus.Transfer.as_view(), name="upload"),
    path("api/v1/", include(as_patterns(ROUTES))),
    re_path(r"^api/", Unknown.as_view()),
]
