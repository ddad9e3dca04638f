import json
from collections.abc import Sequence
from typing import Annotated, Any, Self
from urllib.parse import urlencode, urlsplit

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _
from oauth2_provider.generators import generate_client_secret
from oauth2_provider.models import AccessToken, Application
from oauthlib.oauth2 import OAuth2Error
from oauthlib.uri_validate import is_absolute_uri
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth.tokens import checksum_of
from accounts.models import MAX_APP_NAME_CODE_POINTS, MAX_APP_NAME_LENGTH, AppDetails
from accounts.oauth.scopes import SCOPES
from accounts.oauth.server import GRANT_TYPES, Server, Validator
from core.api.entities import EmptyEntity, Entity, ErrorEntity, Url, about
from core.api.views import ApiView, operation
from core.errors import NotFound
from core.parameters import Distinct, Parameters
from core.text.lengths import MaxCharacters
from core.web import vapid
from core.web.rates import Rate

MAX_REDIRECT_URIS = 10
REGISTRATIONS = Rate("apps", 30)
# A browser would run these, or read them from its own disk.
UNSAFE_SCHEMES = {"javascript", "vbscript", "data", "blob", "file"}


class ApplicationEntity(Entity, kw_only=True):
    """An app, as it registered."""

    id: Annotated[str, about("The app's id. OAuth uses its `client_id` instead.")]
    name: Annotated[str, about("What the consent page calls it.")]
    website: Annotated[str | None, about("Null if it gave none.")]
    scopes: Annotated[list[str], about("The most that it may ask for. A token can have fewer.")]
    redirect_uris: Annotated[list[str], about("Where the consent page may send a person back to.")]
    redirect_uri: Annotated[str, about("`redirect_uris`, one on each line, for older apps.")]
    vapid_key: Annotated[str, about("The site's public key for Web Push.")] = msgspec.field(
        default_factory=vapid.public_key
    )

    @classmethod
    def of(cls, app: Application, **more: Any) -> Self:
        details = AppDetails.objects.filter(application=app).first() or AppDetails()
        uris = app.redirect_uris.split()
        return cls(
            id=str(app.pk),
            name=app.name,
            website=details.website or None,
            scopes=details.scopes.split(),
            redirect_uris=uris,
            redirect_uri="\n".join(uris),
            **more,
        )


class RegisteredEntity(ApplicationEntity, kw_only=True):
    """A new app, with what it signs in by."""

    client_id: Annotated[str, about("Names the app in OAuth.")]
    client_secret: Annotated[str, about("Shown only this once.")]
    client_secret_expires_at: Annotated[int, about("Always 0: it never expires.")] = 0


class Registration(Parameters):
    client_name = serializers.CharField(
        validators=[MaxCharacters(MAX_APP_NAME_LENGTH, code_points=MAX_APP_NAME_CODE_POINTS)],
        help_text="What the consent page calls the app.",
    )
    redirect_uris = Distinct(
        child=serializers.CharField(max_length=2_000),
        max_length=MAX_REDIRECT_URIS,
        help_text="Absolute, with no fragment. `urn:ietf:wg:oauth:2.0:oob` shows the code instead.",
    )
    scopes = serializers.CharField(
        default="read",
        allow_blank=True,
        max_length=2_000,
        help_text="The most that it may ask for, with spaces between.",
    )
    website = serializers.URLField(
        default="", allow_blank=True, max_length=2_000, help_text="The app's home page."
    )

    def validate_redirect_uris(self, given: list[str]) -> list[str]:
        uris = " ".join(given).split()
        if not (0 < len(uris) <= MAX_REDIRECT_URIS and all(map(_is_redirect_uri, uris))):
            raise serializers.ValidationError(_("Give up to 10 absolute URIs, with no fragment."))
        return uris

    def validate_scopes(self, scopes: str) -> str:
        if unknown := set(scopes.split()).difference(SCOPES):
            raise serializers.ValidationError(_("There is no scope %s.") % min(unknown))
        return " ".join(scopes.split()) or "read"


def _is_redirect_uri(uri: str) -> bool:
    try:
        parts = urlsplit(uri)
        return bool(is_absolute_uri(uri)) and parts.scheme not in UNSAFE_SCHEMES and parts.port != 0
    except ValueError:
        return False


class Apps(ApiView):
    is_open_to_visitors = True

    @operation(anonymous=True, takes=Registration, own_limit=REGISTRATIONS)
    def post(self, request: Request) -> RegisteredEntity:
        """Register an app. Its secret is stored hashed, and cannot be had again."""
        secret = generate_client_secret()
        with transaction.atomic():
            app = Application.objects.create(
                name=self.params["client_name"],
                redirect_uris=" ".join(self.params["redirect_uris"]),
                client_secret=secret,
                client_type=Application.CLIENT_CONFIDENTIAL,
                authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
            )
            AppDetails.objects.create(
                application=app, scopes=self.params["scopes"], website=self.params["website"]
            )
        return RegisteredEntity.of(app, client_id=app.client_id, client_secret=secret)


class VerifyApp(ApiView):
    is_open_to_visitors = True

    @operation(needs_account=False)
    def get(self, request: Request) -> ApplicationEntity:
        """The app that this token was given to."""
        if app := Application.objects.filter(pk=self.token.application_id).first():
            return ApplicationEntity.of(app)
        raise NotFound(_("This token belongs to no app."))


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
