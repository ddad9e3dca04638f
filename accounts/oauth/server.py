"""OAuth as Mastodon has it: two grants for every app, and tokens that last until revoked."""

from typing import Any

from django.db import DataError
from django.utils import timezone
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib import oauth2

from accounts.auth.tokens import NEVER

GRANT_TYPES = ["authorization_code", "client_credentials"]


class Server(oauth2.AuthorizationEndpoint, oauth2.TokenEndpoint, oauth2.RevocationEndpoint):  # type: ignore[misc]  # It ships no types.
    def __init__(self, validator: Any, **options: Any) -> None:
        code = oauth2.AuthorizationCodeGrant(validator, refresh_token=False)
        grants = dict(
            zip(GRANT_TYPES, [code, oauth2.ClientCredentialsGrant(validator)], strict=True)
        )
        bearer = oauth2.BearerToken(validator)
        oauth2.AuthorizationEndpoint.__init__(self, "code", bearer, {"code": code})
        oauth2.TokenEndpoint.__init__(self, GRANT_TYPES[0], bearer, grants)
        oauth2.RevocationEndpoint.__init__(self, validator)


class Validator(OAuth2Validator):  # type: ignore[misc]  # It ships no types.
    def validate_grant_type(self, client_id: str, grant_type: str, client: Any, *args: Any) -> bool:
        """A personal token's application has no grant type, and so gets nothing here."""
        return grant_type in GRANT_TYPES and bool(client.authorization_grant_type)

    def authenticate_client(self, *args: Any, **kwargs: Any) -> bool:
        try:
            return bool(super().authenticate_client(*args, **kwargs))
        except (ValueError, DataError):  # A Basic header that is not base64, or holds a NUL.
            return False

    def save_bearer_token(self, token: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        now = timezone.now()
        token["expires_in"] = int((NEVER - now).total_seconds())
        super().save_bearer_token(token, *args, **kwargs)
        del token["expires_in"]
        token["created_at"] = int(now.timestamp())
