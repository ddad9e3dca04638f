"""OAuth's own routes: taking a token, giving it up, and the server's metadata."""

import json
from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import urlencode

from django.utils.translation import gettext as _
from oauth2_provider.models import AccessToken
from oauthlib.oauth2 import OAuth2Error
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth.tokens import checksum_of
from accounts.oauth.scopes import SCOPES
from accounts.oauth.server import GRANT_TYPES, Server, Validator
from core.api.entities import EmptyEntity, Entity, ErrorEntity, Url, about
from core.api.views import ApiView, operation
from core.parameters import Parameters


def _text(help_text: str, length: int = 255) -> serializers.CharField:
    """OAuth names a missing parameter in its own way."""
    return serializers.CharField(
        required=False, allow_blank=True, max_length=length, help_text=help_text
    )


class ClientRequest(Parameters):
    client_id = _text("From the app's registration. It can come in HTTP Basic instead.")
    client_secret = _text("The app's secret, unless it comes in HTTP Basic.")


class TokenRequest(ClientRequest):
    grant_type = _text("`authorization_code`, or `client_credentials` for the app's own token.")
    code = _text("What the consent page gave. It works once.")
    code_verifier = _text("For PKCE, if the consent page was given a `code_challenge`.")
    redirect_uri = _text("The one that the consent page was given.", 2_000)
    scope = _text("For `client_credentials`, with spaces between. By default `read`.", 2_000)


class RevocationRequest(ClientRequest):
    token = _text("The one to revoke. It must be this app's.")


class TokenEntity(Entity):
    """A new token, which lasts until it is revoked."""

    access_token: Annotated[str, about("Send it as `Authorization: Bearer`. Shown only this once.")]
    token_type: Annotated[str, about("Always `Bearer`.")]
    scope: Annotated[str, about("What it may do, with spaces between.")]
    created_at: Annotated[int, about("In seconds since 1970.")]


class ClientView(ApiView):
    """The app proves who it is by its secret, in the body or as HTTP Basic."""

    authentication_classes = []

    def answer(self, endpoint: Any) -> Response:
        address = self.origin + self.request.path
        body = urlencode({name: value for name, value in self.params.items() if value})
        basic = {"HTTP_AUTHORIZATION": self.request.headers.get("Authorization", "")}
        try:
            _headers, content, status = endpoint(address, "POST", body, basic)
        except OAuth2Error as error:
            content, status = error.json, error.status_code
        return Response(json.loads(content or "{}"), status, headers={"Cache-Control": "no-store"})


class IssueToken(ClientView):
    is_open_to_visitors = True

    @operation(anonymous=True, takes=TokenRequest, gives=TokenEntity)
    def post(self, request: Request) -> Response:
        """Trade an authorization code for a user's token, or an app's secret for its own."""
        return self.answer(Server(Validator()).create_token_response)


class RevokeToken(ClientView):
    is_open_to_visitors = True

    @operation(anonymous=True, takes=RevocationRequest, gives=EmptyEntity)
    def post(self, request: Request) -> Response:
        """Revoke one of the app's tokens. It stops working at once."""
        response = self.answer(Server(Validator()).create_revocation_response)
        checksum = checksum_of(self.params.get("token", "").encode())
        if response.status_code == 200 and AccessToken.objects.filter(token_checksum=checksum):
            return Response(
                ErrorEntity("unauthorized_client", _("That token is another app's.")), 403
            )
        return response


class MetadataEntity(Entity):
    """How to sign an app in, as in RFC 8414."""

    issuer: Annotated[Url, about("The site's address.")]
    authorization_endpoint: Annotated[Url, about("The consent page.")]
    token_endpoint: Annotated[Url, about("Where a code is traded for a token.")]
    revocation_endpoint: Annotated[Url, about("Where an app gives up a token.")]
    app_registration_endpoint: Annotated[Url, about("Where an app gets its id and secret.")]
    scopes_supported: Annotated[
        Sequence[str], about("Those for features that this site lacks open nothing.")
    ] = tuple(SCOPES)
    response_types_supported: Annotated[Sequence[str], about("Always `code` alone.")] = ("code",)
    response_modes_supported: Annotated[
        Sequence[str], about("Where in the redirect's address the code can come.")
    ] = ("query", "fragment")
    code_challenge_methods_supported: Annotated[
        Sequence[str], about("Always `S256` alone. PKCE is optional.")
    ] = ("S256",)
    grant_types_supported: Annotated[
        Sequence[str], about("There is no password grant and no refresh token.")
    ] = tuple(GRANT_TYPES)
    token_endpoint_auth_methods_supported: Annotated[
        Sequence[str], about("The secret goes in HTTP Basic or in the body.")
    ] = (
        "client_secret_basic",
        "client_secret_post",
    )


class Metadata(ApiView):
    is_open_to_visitors = True

    @operation(anonymous=True)
    def get(self, request: Request) -> MetadataEntity:
        """The OAuth server's metadata, as in RFC 8414."""
        paths = ("/", "/oauth/authorize", "/oauth/token", "/oauth/revoke", "/api/v1/apps")
        issuer, authorize, token, revoke, register = (self.origin + path for path in paths)
        return MetadataEntity(issuer, authorize, token, revoke, register)
