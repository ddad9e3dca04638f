from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _

from accounts import names
from accounts.cache import ACCOUNTS, IDS_BY_NAME
from accounts.counts import services as counts
from accounts.models import User
from accounts.signals import account_changed, standing_changed
from socialgraph.core import locks, outbox, pictures
from socialgraph.core.errors import NotFound, Refused

PICTURES = ("avatar", "header")


def update_profile(*, account_id: int, **fields: Any) -> None:
    """Change these columns and no others. A picture is given as a file, or `None` to remove it."""
    files = {kind: fields.pop(kind) for kind in PICTURES if kind in fields}
    with pictures.stored(files) as new_names, outbox.atomic(account_id):
        locks.acquire(exclusive=[account_id])
        if (user := User.objects.filter(pk=account_id).first()) is None:
            raise NotFound(_("There is no such account."))
        if new_names:
            pictures.discard(getattr(user, kind) for kind in new_names)
            User.objects.filter(pk=account_id).update(**new_names)
        vars(user).update(fields)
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
        # Only the services change these: a copy loaded earlier must not undo their work.
        user.state, user.avatar, user.header = stored.state, stored.avatar, stored.header
        yield
        if user.hides_lists and not stored.hides_lists:
            outbox.takes_access_away()
        ACCOUNTS.forget([user.pk])
        IDS_BY_NAME.forget([stored.username.lower()])
        account_changed.send(User, account_id=user.pk)
        if stored.locked and not user.locked:
            standing_changed.send(User, account_id=user.pk)
