from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from accounts import names
from accounts.cache import ACCOUNTS, IDS_BY_NAME
from accounts.counts import services as counts
from accounts.models import User
from accounts.signals import account_changed
from socialgraph.core import locks, outbox
from socialgraph.core.errors import NotFound, Refused


def require_present(account_ids: Collection[int]) -> None:
    """Raise `NotFound` unless all are here. Under their locks, the answer holds until commit."""
    if User.objects.present().filter(pk__in=account_ids).count() < len(set(account_ids)):
        raise NotFound(_("There is no such account."))


@contextmanager
def saving(user: User) -> Iterator[None]:
    """All that goes with writing an account's row, which the block itself does."""
    if not names.is_valid(user.username):
        message = _("%(name)r cannot be a username. %(rule)s")
        raise Refused(message % {"name": user.username[:50], "rule": names.RULE})
    with outbox.atomic(user.pk or outbox.SITE):
        if user._state.adding:
            yield
            counts.create([user.pk])
            return
        locks.acquire(shared=[user.pk])
        stored = User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()
        if stored is None:
            raise NotFound(_("There is no such account."))
        # Only the lifecycle services change it: a copy loaded earlier must not undo their work.
        user.state = stored.state
        yield
        ACCOUNTS.forget([user.pk])
        IDS_BY_NAME.forget([stored.username])
        account_changed.send(User, account_id=user.pk)
