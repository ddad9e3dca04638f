from collections.abc import Sequence

from allauth.account.signals import password_changed, password_set
from django.conf import settings
from django.contrib.auth.signals import user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from core import outbox
from core.db import sql
from feeds.signals import notified
from socialgraph.push import services
from socialgraph.push.jobs import push

# Not by the ORM: see `sql.prepared`.
_WANTING = """
    SELECT account_id, subscription.id, notification_id FROM push_subscription AS subscription
    JOIN unnest((SELECT %s::bigint[]), (SELECT %s::bigint[])) AS told (account_id, notification_id)
    USING (account_id) WHERE %s = ANY(kinds)
"""


@receiver(notified)
def queue_pushes(*, kind: str, notifications: Sequence[tuple[int, int]], **kwargs: object) -> None:
    for account_id, id, told_id in sql.prepared(
        _WANTING, [*sql.id_columns(notifications), str(kind)]
    ):
        outbox.enqueue(push, account_id=account_id, subscription_id=id, notification_id=told_id)


@receiver(user_logged_out)
def unsubscribe_browser(*, request: HttpRequest, **kwargs: object) -> None:
    services.unsubscribe(session_key=request.session.session_key or "")


@receiver([password_changed, password_set])
def follow_session(*, request: HttpRequest, **kwargs: object) -> None:
    """A new password gives the session a new key."""
    old_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    services.change({"session_key": request.session.session_key}, session_key=old_key)
