"""A service key's tokens for its front end. Each is signed and not stored.

It is looked up through its key and its account, so whatever ends either ends it at once.
"""

from collections.abc import Collection
from datetime import UTC, datetime

from django.core import signing
from django.utils import timezone
from msgspec.structs import replace

from accounts.auth.service_keys import find_key
from accounts.models import ServiceAccount
from core.api.tokens import Token

PREFIX = "sgt_"


def _signer() -> signing.Signer:
    """With no colon, since a WebSocket may offer the token as the name of its protocol."""
    return signing.Signer(salt="socialgraph.minted_token", sep=".")


def mint(row: ServiceAccount, scopes: Collection[str], expires_at: datetime) -> str:
    facts = [row.key.checksum, row.external_id, row.account_id, [*scopes], expires_at.timestamp()]
    return PREFIX + _signer().sign_object(facts, compress=True)


def find_minted(secret: bytes) -> Token | None:
    signed = secret.decode(errors="replace").removeprefix(PREFIX)
    try:
        facts = _signer().unsign_object(signed)
    except signing.BadSignature:
        return None
    checksum, external_id, account_id, scopes, end = facts
    key, expires_at = find_key(checksum, acting_as=external_id), datetime.fromtimestamp(end, UTC)
    if key is None or key.account_id != account_id or expires_at <= timezone.now():
        return None
    return replace(key, scopes=frozenset(scopes), expires_at=expires_at, is_minted=True)
