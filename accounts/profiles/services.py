from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts import names
from accounts.cache import ACCOUNTS, IDS_BY_NAME
from accounts.counts import services as counts
from accounts.models import User
from accounts.signals import account_changed, standing_changed
from socialgraph.core import locks, outbox
from socialgraph.core.errors import NotFound, Refused


class Standing(NamedTuple):
    state: str = User.State.DELETED
    locked: bool = False


def standings(account_ids: Iterable[int]) -> dict[int, Standing]:
    """From SQL, for a write: under the accounts' locks, the answer holds until it commits."""
    unknown = dict.fromkeys(account_ids, Standing())
    rows = User.objects.filter(pk__in=unknown).values_list("id", "state", "locked")
    return unknown | {id: Standing(state, locked) for id, state, locked in rows}


def require_present(account_ids: Iterable[int]) -> dict[int, Standing]:
    """As `standings`, but raises `NotFound` if any is suspended or gone."""
    found = standings(account_ids)
    if any(standing.state != User.State.PRESENT for standing in found.values()):
        raise NotFound(_("There is no such account."))
    return found


def update_profile(*, account_id: int, **fields: object) -> None:
    """Change these columns and no others."""
    user = User.objects.get(pk=account_id)
    for name, value in fields.items():
        setattr(user, name, value)
    user.save(update_fields=list(fields))


@contextmanager
def saving(user: User) -> Iterator[None]:
    """All that goes with writing an account's row, which Django does inside the block."""
    if not names.is_valid(user.username):
        message = _("%(name)r cannot be a username. %(rule)s")
        raise Refused(message % {"name": user.username[:50], "rule": names.RULE})
    with outbox.atomic(user.pk or outbox.SITE):
        if user._state.adding:
            yield
            counts.create([user.pk])
            return
        locks.acquire(exclusive=[user.pk])
        if (stored := User.objects.filter(pk=user.pk).first()) is None:
            raise NotFound(_("There is no such account."))
        # Only the lifecycle services change it: a copy loaded earlier must not undo their work.
        user.state = stored.state
        yield
        if user.hides_lists and not stored.hides_lists:
            outbox.takes_access_away()
        ACCOUNTS.forget([user.pk])
        IDS_BY_NAME.forget([stored.username.lower()])
        account_changed.send(User, account_id=user.pk)
        if stored.locked and not user.locked:
            standing_changed.send(User, account_id=user.pk)
