from collections.abc import Sequence

from django.dispatch import receiver

from accounts.models import User
from core import outbox
from feeds.signals import notified
from socialgraph.community.unread_mail.jobs import URGENT, send_reminder


@receiver(notified)
def queue_reminders(
    *, kind: str, notifications: Sequence[tuple[int, int]], **kwargs: object
) -> None:
    if kind in URGENT.kinds:
        latest = dict(sorted(notifications))  # A reminder lists the others too.
        wanting = User.objects.filter(pk__in=latest, wants_reminders=True)
        for id in wanting.values_list("pk", flat=True):
            outbox.enqueue(send_reminder, account_id=id, notification_id=latest[id])
