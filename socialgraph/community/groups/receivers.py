from collections.abc import Sequence

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_deleted
from accounts.states import account_states
from core import outbox
from feeds.notifications.services import Kind, notify_from_site
from follows.signals import FollowRow, requested
from socialgraph.community.groups import services


@receiver(requested)
def tell_owners(*, follows: Sequence[FollowRow], **kwargs: object) -> None:
    """Even of a quiet request, since no other page would show that it waits."""
    asked = account_states(row.followee_id for row in follows).values()
    notify_from_site(Kind.JOIN_REQUEST, (each.owner_id for each in asked if each.owner_id))


@receiver(account_deleted)
def delete_owned_groups(*, account_id: int, **kwargs: object) -> None:
    if User.objects.owned_by(account_id).exists():
        outbox.enqueue(services.delete_all, account_id=account_id)
