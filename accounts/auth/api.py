from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.auth import service_keys as keys
from accounts.auth.tokens import find_token
from core.api.tokens import Token
from core.errors import Forbidden


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Token, Token] | None:
        scheme, _space, given = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        secret, actor = given.strip().encode(errors="replace"), request.META.get("HTTP_X_ACT_AS")
        if secret.startswith(keys.PREFIX.encode()):
            token = keys.find_key(secret, acting_as=actor)
        elif actor is not None:
            raise Forbidden(_("X-Act-As needs a service key."))
        else:
            token = find_token(secret)
        if token:
            return token, token
        raise AuthenticationFailed(_("The access token is unknown, expired or revoked."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]  # Its hook is untyped.
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
