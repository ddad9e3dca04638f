"""The routes by which an app registers, and reads what it registered."""

from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _
from oauth2_provider.generators import generate_client_secret
from oauth2_provider.models import Application
from oauthlib.uri_validate import is_absolute_uri
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import MAX_APP_NAME_CODE_POINTS, MAX_APP_NAME_LENGTH, AppDetails
from accounts.oauth.scopes import SCOPES
from core.api.entities import Entity, about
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
