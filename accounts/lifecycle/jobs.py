from accounts.models import User
from accounts.profiles.cache import IDS_BY_NAME
from core import outbox
from core.db import locks
from core.images import public_images


@outbox.handler("accounts.remove_row", inline_batches=2, goes_last=True)
def remove_row(progress: None, *, account_id: int) -> None:
    """The end of a deletion, which frees the name. The other apps' jobs have removed the rest."""
    with outbox.atomic(account_id):
        locks.acquire(exclusive=[account_id])
        for user in User.objects.filter(pk=account_id):
            IDS_BY_NAME.forget([user.username.lower()])
            public_images.discard([user.avatar, user.header])
            user.delete_row()
