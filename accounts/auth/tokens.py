"""Bearer tokens. django-oauth-toolkit stores only their SHA-256, and the cache is keyed by it."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from django.utils import timezone
from oauth2_provider.models import AccessToken, set_token_value

from core.api.tokens import Token
from core.cache.values import CachedValues
from core.db import sql

USER_SCOPES = "read write follow push profile"
ADMIN_SCOPES = "admin:read admin:write"
# Mastodon's tokens last until they are revoked.
NEVER = datetime(9999, 1, 1, tzinfo=UTC)


# Not by the ORM: see `sql.prepared`.
_LOAD = """
    SELECT token_checksum, scope, user_id, expires, application_id, new_until
    FROM oauth2_provider_accesstoken LEFT JOIN account ON account.id = user_id
    WHERE token_checksum = ANY((SELECT %s::text[])::text[])
    AND (user_id IS NULL OR state = 'present')
"""


def _load(checksums: Sequence[str]) -> dict[str, Token]:
    return {
        checksum: Token(user_id, frozenset(scope.split()), *rest)
        for checksum, scope, user_id, *rest in sql.prepared(_LOAD, [list(checksums)])
    }


TOKENS = CachedValues("token", id_type=str, shape=Token, load=_load)


def issue_token(
    *,
    account_id: int,
    scopes: str = USER_SCOPES,
    application_id: int | None = None,
    secret: str = "",
) -> str:
    """A new token's secret, which cannot be had again."""
    secret = secret or secrets.token_hex(32)
    row = AccessToken(
        user_id=account_id, application_id=application_id, scope=scopes, expires=NEVER
    )
    set_token_value(row, secret)
    row.save()
    return secret


def checksum_of(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def find_token(secret: bytes) -> Token | None:
    token = TOKENS.get(checksum_of(secret))
    return token if token and token.expires_at > timezone.now() else None
