from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.auth.tokens import find_token
from accounts.service_keys import selectors as keys
from socialgraph.core.api.tokens import Token
from socialgraph.core.errors import Forbidden


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Token, Token] | None:
        scheme, _space, secret = get_authorization_header(request).partition(b" ")
        if scheme.lower() != b"bearer":
            return None
        secret = secret.strip()
        if secret.startswith(keys.PREFIX.encode()):
            token = keys.find_key(secret, acting_as=request.headers.get("X-Act-As"))
        elif "X-Act-As" in request.headers:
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
