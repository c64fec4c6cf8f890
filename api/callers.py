"""Who is calling. What they may see and do is for the gates and services to say."""

from typing import Any

from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from api.models import Token
from api.tokens import use_token
from corpus.models import User


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        if not (token := use_token(key)):
            raise AuthenticationFailed("That token is unknown, revoked or past its date.")
        return token.user, token


class MayCall(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        route = view.routes.get("GET" if request.method == "HEAD" else request.method)
        if not route:
            return True  # on to its 405

        check_token_allows(request)
        return bool(route.is_public or request.user.is_authenticated)


def check_token_allows(request: Request) -> None:
    is_read_only = isinstance(request.auth, Token) and request.auth.is_read_only
    if is_read_only and request.method not in SAFE_METHODS:
        raise PermissionDenied("This token can only read.")
