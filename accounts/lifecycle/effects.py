from django.db import models

from accounts.cache import IDS_BY_NAME
from accounts.models import User
from accounts.signals import account_purging
from socialgraph.core import locks, outbox


def purge(cursor: int | None, *, account_id: int) -> int | None:
    """Remove a batch of what a deleted account owns, and at the last its row."""
    with outbox.atomic(account_id):
        for _, remove_batch in account_purging.send(User, account_id=account_id):
            if callable(remove_batch):
                remove_batch()
                return (cursor or 0) + 1
        locks.acquire(exclusive=[account_id])
        for user in User.objects.filter(pk=account_id):
            IDS_BY_NAME.forget([user.username])
            models.Model.delete(user)
        return None


PURGE = outbox.Handler("accounts.purge", purge, head_start=5)
