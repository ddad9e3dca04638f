from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.auth import minted_tokens
from accounts.auth import service_keys as keys
from accounts.auth.tokens import checksum_of, find_token
from core.api.tokens import Token
from core.errors import Forbidden

_FOUND = "socialgraph.token"


def token_of(request: HttpRequest) -> Token | None:
    """The request's token, if it has one that is good. It is looked up once."""
    if _FOUND not in request.META:
        if (secret := secret_of(request)) is None:
            return None
        request.META[_FOUND] = _find(secret, request.META.get("HTTP_X_ACT_AS"))
    token: Token | None = request.META[_FOUND]
    return token


def token_check(request: HttpRequest) -> Callable[[], bool]:
    """Says, at any later time, whether the token has the same account and scopes as now."""
    secret, actor = secret_of(request) or b"", request.META.get("HTTP_X_ACT_AS")
    powers = _powers(token_of(request))
    return lambda: _powers(_find(secret, actor)) == powers


def secret_of(request: HttpRequest) -> bytes | None:
    scheme, _space, given = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return given.strip().encode(errors="replace") if scheme.lower() == "bearer" else None


def _powers(token: Token | None) -> object:
    return token and (token.account_id, token.scopes)


def _find(secret: bytes, actor: str | None) -> Token | None:
    if secret.startswith(keys.PREFIX.encode()):
        return keys.find_key(checksum_of(secret), acting_as=actor)
    if secret.startswith(minted_tokens.PREFIX.encode()):
        return minted_tokens.find_minted(secret)
    return find_token(secret)


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Token, Token] | None:
        if (secret := secret_of(request)) is None:
            return None
        if "HTTP_X_ACT_AS" in request.META and not secret.startswith(keys.PREFIX.encode()):
            raise Forbidden(_("X-Act-As needs a service key."))
        if token := token_of(request):
            return token, token
        raise AuthenticationFailed(_("The access token is unknown, expired or revoked."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]  # Its hook is untyped.
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
