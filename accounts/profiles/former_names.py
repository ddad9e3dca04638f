"""A name that an account has given up leads to it, and for a while nobody else can take it."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import FormerName
from core.errors import Refused

KEPT_FOR = timedelta(days=90)


def kept() -> QuerySet[FormerName]:
    return FormerName.objects.filter(given_up_at__gt=timezone.now() - KEPT_FOR)


def former_owner_id(name: str) -> int | None:
    rows = FormerName.objects.filter(name=name.lower() if names.is_valid(name) else "")
    return next(iter(rows.values_list("account_id", flat=True)), None)


def ids_by_kept_name(lower_names: Collection[str]) -> dict[str, int]:
    return dict(kept().filter(name__in=lower_names).values_list("name", "account_id"))


def claim(name: str, account_id: int) -> None:
    """Call this after writing the row, so that it sees a racing change. Raises `Refused`."""
    if former_owner_id(name) is not None:
        if kept().filter(name=name.lower()).exclude(account_id=account_id).exists():
            raise Refused(_("That username is taken."))
        FormerName.objects.filter(name=name.lower()).delete()


def give_up(name: str, account_id: int) -> None:
    values = {"account_id": account_id, "given_up_at": timezone.now()}
    FormerName.objects.update_or_create(name=name.lower(), defaults=values)
