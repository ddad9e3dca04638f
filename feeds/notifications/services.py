"""A notification for one account is stored in the write that causes it."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.utils.translation import gettext as _

from core.db import locks, sql
from core.errors import NotFound
from feeds.models import Marker, Notification
from feeds.notifications.selectors import last_committed_id
from feeds.timelines.markers.services import save_marker

Kind = Notification.Kind

# A follow or request that comes again after this long is news again.
QUIET_TIME = timedelta(days=1)

# Within that time, and for good if it concerns a post, the same event keeps its row and its id: so
# it stays read. Each row takes its id under a shared lock, which `last_committed_id` waits for.
_RECORD = f"""
    INSERT INTO notification AS old (kind, actor_id, recipient_id, post_id, created_at)
    SELECT %(kind)s::text, *, %(post_id)s, now()
    FROM unnest((SELECT %(actors)s::bigint[]), (SELECT %(recipients)s::bigint[]))
    AS told (actor_id, recipient_id)
    WHERE pg_advisory_xact_lock_shared({locks.NOTIFICATIONS}, hashint8(recipient_id)) IS NOT NULL
    ON CONFLICT (actor_id, recipient_id, kind, post_id) DO UPDATE SET {{change}}
"""
_AGAIN = "is_undone = false WHERE old.is_undone"
_ANEW = """
    id = excluded.id, created_at = now(), is_dismissed = false
    WHERE old.created_at < now() - %(quiet)s
"""
_UNDO = """
    UPDATE notification SET is_undone = true
    FROM unnest(%s::bigint[], %s::bigint[]) AS act (actor_id, post_id)
    JOIN post ON post.id = post_id
    WHERE (notification.actor_id, recipient_id, kind, notification.post_id)
        = (act.actor_id, post.author_id, %s, act.post_id)
"""


def notify(kind: Kind, pairs: Iterable[tuple[int, int]], post_id: int = 0) -> None:
    """Each of `pairs` is an actor's id and a recipient's. Nobody is told of their own act."""
    if told := sorted({pair for pair in pairs if pair[0] != pair[1]}):
        actors, recipients = sql.id_columns(told)
        values = {"actors": actors, "recipients": recipients, "quiet": QUIET_TIME}
        statement = _RECORD.format(change=_AGAIN if post_id else _ANEW)
        sql.prepared(statement, {"kind": kind.value, "post_id": post_id, **values})


def mark_undone(kind: Kind, acts: Collection[tuple[int, int]]) -> None:
    """Each of `acts` is an actor's id and a post's. Of a deleted post, there is nothing to mark."""
    if acts:
        sql.execute(_UNDO, [*sql.columns(acts), kind.value])


def dismiss(*, recipient_id: int, notification_id: int) -> None:
    own = Notification.objects.filter(recipient_id=recipient_id, pk=notification_id)
    if not own.update(is_dismissed=True):
        raise NotFound(_("You have no such notification."))


def clear(*, recipient_id: int) -> None:
    """Remove all of an account's notifications: by a marker, since there may be any number."""
    save_marker(
        account_id=recipient_id,
        timeline=Marker.Timeline.CLEARED,
        id=last_committed_id(recipient_id),
    )
