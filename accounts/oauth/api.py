import json
from collections.abc import Sequence
from typing import Any, Self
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
from core.api.entities import EmptyEntity, Entity, ErrorEntity, Url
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
    id: str
    name: str
    website: str | None
    scopes: list[str]
    redirect_uris: list[str]
    redirect_uri: str
    vapid_key: str = msgspec.field(default_factory=vapid.public_key)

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
    client_id: str
    client_secret: str
    client_secret_expires_at: int = 0


class Registration(Parameters):
    client_name = serializers.CharField(
        validators=[MaxCharacters(MAX_APP_NAME_LENGTH, code_points=MAX_APP_NAME_CODE_POINTS)]
    )
    redirect_uris = Distinct(
        child=serializers.CharField(max_length=2_000), max_length=MAX_REDIRECT_URIS
    )
    scopes = serializers.CharField(default="read", allow_blank=True, max_length=2_000)
    website = serializers.URLField(default="", allow_blank=True, max_length=2_000)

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


def _text(length: int = 255) -> serializers.CharField:
    """OAuth names a missing parameter in its own way."""
    return serializers.CharField(required=False, allow_blank=True, max_length=length)


class ClientRequest(Parameters):
    client_id = _text()
    client_secret = _text()


class TokenRequest(ClientRequest):
    grant_type = _text()
    code = _text()
    code_verifier = _text()
    redirect_uri = _text(2_000)
    scope = _text(2_000)


class RevocationRequest(ClientRequest):
    token = _text()


class TokenEntity(Entity):
    access_token: str
    token_type: str
    scope: str
    created_at: int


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
    issuer: Url
    authorization_endpoint: Url
    token_endpoint: Url
    revocation_endpoint: Url
    app_registration_endpoint: Url
    scopes_supported: Sequence[str] = tuple(SCOPES)
    response_types_supported: Sequence[str] = ("code",)
    response_modes_supported: Sequence[str] = ("query", "fragment")
    code_challenge_methods_supported: Sequence[str] = ("S256",)
    grant_types_supported: Sequence[str] = tuple(GRANT_TYPES)
    token_endpoint_auth_methods_supported: Sequence[str] = (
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
