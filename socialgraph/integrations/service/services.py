"""Accounts that a service key keeps. Each service is safe to repeat, and raises `Refused`."""

import secrets
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.auth.service_keys import KEYS, PREFIX, accounts_of
from accounts.auth.tokens import checksum_of
from accounts.lifecycle import services as lifecycle
from accounts.models import ServiceAccount, ServiceKey, User
from accounts.profiles.services import update_profile
from core import outbox
from core.api import account_ids
from core.db import locks, sql
from core.errors import Forbidden, Refused

# The lock keeps a change to the key from missing an account that is being made. The ORM has none
# that several can share.
_IS_PUBLIC = "SELECT is_public FROM service_key WHERE id = %s FOR SHARE"


def give_new_secret(key: ServiceKey) -> str:
    """Store the key with a secret that cannot be had again. Any earlier one stops working."""
    secret = PREFIX + secrets.token_hex(32)
    with outbox.atomic(outbox.SITE):
        KEYS.forget([key.checksum])
        key.checksum = checksum_of(secret.encode())
        key.save()
    return secret


def put_account(
    *,
    key_id: int,
    external_id: str,
    is_topic: bool | None = None,
    suspended: bool | None = None,
    **profile: Any,
) -> int:
    """Make the account or change what is given, and return its id."""
    try:
        with transaction.atomic():
            row = _held(key_id, external_id)
            if row is None:
                row = _create(key_id, external_id, profile | {"is_topic": bool(is_topic)})
            elif is_topic not in (None, row.account.is_topic):
                raise Refused(_("An account's kind cannot change."), parameter="kind")
            elif changes := {k: v for k, v in profile.items() if getattr(row.account, k) != v}:
                update_profile(account_id=row.account_id, **changes)
            if suspended is not None:
                _set_suspended(row, suspended)
            return row.account_id
    except IntegrityError:
        raise Refused(_("username: that name is taken.")) from None


@transaction.atomic
def delete_account(*, key_id: int, external_id: str) -> None:
    if row := _held(key_id, external_id):
        lifecycle.delete_account(account_id=row.account_id)


def _held(key_id: int, external_id: str) -> ServiceAccount | None:
    locks.take_turn(f"account {external_id} of key {key_id}")
    if row := accounts_of(key_id, [external_id]).get(external_id):
        return row
    if _stored(key_id, external_id).exclude(account__state=User.State.DELETED).exists():
        raise Forbidden(_("That account is now staff, or a person's own."))
    return None


def _stored(key_id: int, external_id: str) -> QuerySet[ServiceAccount]:
    return ServiceAccount.objects.filter(key_id=key_id, external_id=external_id)


def _create(key_id: int, external_id: str, profile: dict[str, Any]) -> ServiceAccount:
    if external_id.startswith(account_ids.PREFIX):
        raise Refused(_("Leave out ext: here."), parameter="external_id")
    if _stored(key_id, external_id).exists():  # Its last events must still carry the id.
        raise Refused(_("external_id: that account is still being deleted. Try again shortly."))
    [(is_public,)] = sql.rows(_IS_PUBLIC, [key_id])
    # At random, since every member can read a username, and only its key an external id.
    profile.setdefault(
        "username", f"{'topic' if profile['is_topic'] else 'user'}_{secrets.token_hex(6)}"
    )
    user = User.objects.create_user(**profile, is_for_members=not is_public)
    return ServiceAccount.objects.create(key_id=key_id, external_id=external_id, account=user)


def _set_suspended(row: ServiceAccount, suspended: bool) -> None:
    if suspended:
        row.suspended_by_key |= lifecycle.suspend(account_id=row.account_id)
    elif lifecycle.restore(account_id=row.account_id) and not row.suspended_by_key:
        raise Forbidden(_("A moderator suspended this account, and only one can restore it."))
    else:
        row.suspended_by_key = False
    row.save(update_fields=["suspended_by_key"])


def not_the_keys(parameter: str) -> Refused:
    return Refused(_("this key has no such account."), parameter=parameter)
