import re
from collections.abc import Collection, Sequence
from urllib.parse import quote, unquote

from django.db.models import Q
from msgspec.structs import replace

from accounts.auth.tokens import NEVER, USER_SCOPES, checksum_of
from accounts.models import MAX_EXTERNAL_ID_LENGTH, ServiceAccount, ServiceKey, User
from core.api.tokens import Token
from core.cache.values import CachedValues

PREFIX = "sgs_"
SCOPE = "service"
# It must fit in a path and in a header.
EXTERNAL_ID = rf"[A-Za-z0-9_.:@|+=~-]{{1,{MAX_EXTERNAL_ID_LENGTH}}}"

# Whoever has since been made staff, or been given a way to sign in, is no longer the key's.
_IS_THE_KEYS = Q(
    account__is_staff=False,
    account__is_superuser=False,
    account__email="",
    account__password__startswith="!",
)


def _load_keys(checksums: Sequence[str]) -> dict[str, Token]:
    scopes = frozenset([SCOPE, *USER_SCOPES.split()])
    return {
        key.checksum: Token(None, scopes, NEVER, service_key_id=key.pk, service_rate=key.rate)
        for key in ServiceKey.objects.filter(checksum__in=checksums, is_active=True)
    }


def _load_actors(names: Sequence[str]) -> dict[str, int]:
    found = {}
    for name in names:
        key_id, _slash, external_id = name.partition("/")
        for row in accounts_of(int(key_id), [unquote(external_id)]).values():
            if row.account.is_active:
                found[name] = row.account_id
    return found


KEYS = CachedValues("service_key", id_type=str, shape=Token, load=_load_keys)
ACTORS = CachedValues("actor", id_type=str, shape=int, load=_load_actors)


def actor_name(key_id: int, external_id: str) -> str:
    return f"{key_id}/{quote(external_id, safe='')}"


def accounts_of(key_id: int, external_ids: Collection[str]) -> dict[str, ServiceAccount]:
    """Those of a key's accounts that it may still act for, from SQL."""
    rows = ServiceAccount.objects.filter(_IS_THE_KEYS, key_id=key_id, external_id__in=external_ids)
    live = rows.exclude(account__state=User.State.DELETED).select_related("account")
    return {row.external_id: row for row in live}


def find_key(secret: bytes, *, acting_as: str | None) -> Token | None:
    """`acting_as` must be the external id of one of its present accounts."""
    token = KEYS.get(checksum_of(secret))
    if token is None or token.service_key_id is None or acting_as is None:
        return token
    name = actor_name(token.service_key_id, acting_as)
    if re.fullmatch(EXTERNAL_ID, acting_as) and (account_id := ACTORS.get(name)):
        return replace(token, account_id=account_id)
    return replace(token, lacks_actor=True)
