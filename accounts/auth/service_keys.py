import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from django.db.models import QuerySet
from msgspec.structs import replace

from accounts.auth.tokens import NEVER, USER_SCOPES
from accounts.models import ServiceAccount, ServiceKey, User
from core.api.tokens import Token
from core.cache.values import CachedValues
from core.text.tokens import EXTERNAL_ID

PREFIX = "sgs_"
SCOPE = "service"


def _load_keys(checksums: Sequence[str]) -> dict[str, Token]:
    scopes = frozenset([SCOPE, *USER_SCOPES.split()])
    return {
        key.checksum: Token(None, scopes, NEVER, key_id=key.pk, service_rate=key.rate)
        for key in ServiceKey.objects.filter(checksum__in=checksums, is_active=True)
    }


class Actor(NamedTuple):
    """One of a key's accounts."""

    account_id: int
    is_present: bool


def _load_actors(names: Sequence[str]) -> dict[str, Actor]:
    asked = defaultdict(list)
    for key_id, _slash, external_id in (name.partition("/") for name in names):
        asked[int(key_id)].append(unquote(external_id))
    return {
        actor_name(key_id, external_id): Actor(id, state == User.State.PRESENT)
        for key_id, external_ids in asked.items()
        for external_id, id, state in _rows(key_id, external_ids).values_list(
            "external_id", "account_id", "account__state"
        )
    }


KEYS = CachedValues("service_key", id_type=str, shape=Token, load=_load_keys)
ACTORS = CachedValues("actor", id_type=str, shape=Actor, load=_load_actors)


def actor_name(key_id: int, external_id: str) -> str:
    return f"{key_id}/{quote(external_id, safe='')}"


def accounts_of(key_id: int, external_ids: Collection[str]) -> dict[str, ServiceAccount]:
    """Those of a key's accounts that it may still act for, from SQL."""
    return {row.external_id: row for row in _rows(key_id, external_ids).select_related("account")}


def _rows(key_id: int, external_ids: Collection[str]) -> QuerySet[ServiceAccount]:
    rows = ServiceAccount.objects.still_held().filter(key_id=key_id, external_id__in=external_ids)
    return rows.exclude(account__state=User.State.DELETED)


def ids_by_external_id(key_id: int, external_ids: Collection[str]) -> dict[str, int]:
    """As `accounts_of`, from the cache."""
    names = {actor_name(key_id, each): each for each in external_ids}
    return {names[name]: actor.account_id for name, actor in ACTORS.get_many(names).items()}


def nameable_by(author_id: int, account_ids: Collection[int]) -> Collection[int]:
    """Those whom an @name may mean. A private key's people know nothing of this site's names."""
    held = ServiceAccount.objects.still_held()
    if own := held.filter(account_id=author_id, key__is_public=False).first():
        fellows = held.filter(key_id=own.key_id, account_id__in=account_ids)
        return set(fellows.values_list("account_id", flat=True))
    return account_ids


def find_key(checksum: str, *, acting_as: str | None) -> Token | None:
    """`acting_as` must be the external id of one of its present accounts."""
    token = KEYS.get(checksum)
    if token is None or token.key_id is None or acting_as is None:
        return token
    name = actor_name(token.key_id, acting_as)
    if re.fullmatch(EXTERNAL_ID, acting_as) and (actor := ACTORS.get(name)) and actor.is_present:
        return replace(token, account_id=actor.account_id)
    return replace(token, lacks_actor=True)
