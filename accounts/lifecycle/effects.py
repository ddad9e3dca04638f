from django.db import models

from accounts.cache import IDS_BY_NAME
from accounts.models import User
from socialgraph.core import locks, outbox, pictures


def remove_row(cursor: None, *, account_id: int) -> None:
    """The end of a deletion, which frees the name. The other apps' jobs have removed the rest."""
    with outbox.atomic(account_id):
        locks.acquire(exclusive=[account_id])
        for user in User.objects.filter(pk=account_id):
            IDS_BY_NAME.forget([user.username.lower()])
            pictures.discard([user.avatar, user.header])
            models.Model.delete(user)


REMOVE_ROW = outbox.Handler("accounts.remove_row", remove_row, head_start=2, goes_last=True)
