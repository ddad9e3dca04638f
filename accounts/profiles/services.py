from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _

from accounts import names
from accounts.auth import addresses, notices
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
    user.email = user.email.lower()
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
        with _changing_sign_in(user, stored):
            yield
        ACCOUNTS.forget([user.pk])
        IDS_BY_NAME.forget([stored.username.lower()])
        account_changed.send(User, account_id=user.pk)
        if stored.locked and not user.locked:
            standing_changed.send(User, account_id=user.pk)


@contextmanager
def _changing_sign_in(user: User, stored: User) -> Iterator[None]:
    """Retire an address that the block replaces, and tell the owner of that or a new password."""
    # A sign-in may hash the same password anew. Django keeps `_password` only for a new one.
    is_rehash = vars(user).get("_password") is None and user.has_usable_password()
    yield
    if (user.email, user.password) == (stored.email, stored.password):
        return
    written = User.objects.get(pk=user.pk)  # `update_fields` may have left either out.
    if written.email.lower() != stored.email.lower():
        retired = addresses.replace_main(written, old=stored.email.lower())
        change = notices.MAIN_ADDRESS if written.email else notices.ADDRESS_REMOVED
        notices.tell(written, change, address=written.email or stored.email, also=retired)
    if written.password != stored.password and not is_rehash:
        notices.tell(written, notices.PASSWORD)
