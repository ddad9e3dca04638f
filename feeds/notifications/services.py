"""A notification for one account is stored in the write that causes it."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, time, timedelta
from typing import Any

from django.db.models import QuerySet

from core import outbox
from core.db import locks, sql
from core.db.paging import MAX_ID
from feeds.models import Marker, Notification
from feeds.news import Notified, UnreadChanged
from feeds.notifications.rows import Group, last_committed_id
from feeds.notifications.selectors import no_such_notification
from feeds.notifications.silencing import IS_SILENCED
from feeds.signals import notified
from feeds.timelines.markers.services import save_marker

Kind = Notification.Kind
Outcome = Notification.Outcome

# A follow or request that comes again after this long is news again.
QUIET_TIME = timedelta(days=1)
BATCH = 1_000

# Within that time, and for good if it concerns a post, the same event keeps its row and its id: so
# it stays read. Each row takes its id under a shared lock, which `last_committed_id` waits for.
_RECORD = f"""
    INSERT INTO notification AS old (kind, actor_id, recipient_id, post_id, created_at, is_silenced)
    SELECT %(kind)s::text, *, %(post_id)s, now(),
        {IS_SILENCED.format(to="recipient_id", by="actor_id")}
    FROM unnest((SELECT %(actors)s::bigint[]), (SELECT %(recipients)s::bigint[]))
    AS told (actor_id, recipient_id)
    WHERE pg_advisory_xact_lock_shared({locks.NOTIFICATIONS}, hashint8(recipient_id)) IS NOT NULL
    {{condition}}
    ON CONFLICT (actor_id, recipient_id, kind, post_id) DO UPDATE SET {{change}}
    RETURNING recipient_id, id, created_at = now()
"""
_UNMUTED = """AND NOT EXISTS (
    SELECT FROM post JOIN thread_mute ON thread_mute.thread_id = coalesce(post.thread_id, post.id)
    WHERE post.id = %(post_id)s AND account_id = recipient_id OFFSET 0
)"""
_AGAIN = "is_undone = false WHERE old.is_undone"
_ALWAYS = "id = excluded.id, created_at = now(), is_dismissed = false, outcome = ''"
_ANEW = f"{_ALWAYS} WHERE old.created_at < now() - %(quiet)s"
_OF_POST = _RECORD.format(condition=_UNMUTED, change=_AGAIN)
_OF_ACCOUNT = _RECORD.format(condition="", change=_ANEW)
_FROM_SITE = _RECORD.format(condition="", change=_ALWAYS)
_ANSWER = f"""
    UPDATE notification SET outcome = %s
    FROM unnest(%s::bigint[], %s::bigint[]) AS request (asker_id, asked_id)
    WHERE (actor_id, recipient_id, kind, post_id) = (asker_id, asked_id, '{Kind.REQUEST}', 0)
"""
# ANY with ORDER BY holds the planner to the index by actor, past a post's any number of others.
_UNDO = """
    UPDATE notification SET is_undone = true WHERE id = ANY(ARRAY(
        SELECT told.id FROM unnest(%s::bigint[], %s::bigint[]) AS act (by_id, of_id)
        JOIN post ON post.id = of_id, LATERAL (
            SELECT id FROM notification WHERE actor_id = ANY(ARRAY[by_id])
            AND (recipient_id, kind, post_id) = (post.author_id, %s, of_id)
            ORDER BY actor_id LIMIT 1
        ) AS told
    ))
    RETURNING recipient_id
"""


def notify(kind: Kind, pairs: Iterable[tuple[int, int]], post_id: int = 0) -> None:
    """Each of `pairs` is an actor's id and a recipient's. Call it inside a write.

    Nobody is told of their own act, nor of anything in a thread that they have muted.
    """
    if told := sorted({pair for pair in pairs if pair[0] != pair[1] or kind == Kind.POLL}):
        actors, recipients = sql.id_columns(told)
        values = {"actors": actors, "recipients": recipients, "quiet": QUIET_TIME}
        statement = _OF_POST if post_id else _OF_ACCOUNT
        _tell(kind, sql.prepared(statement, {"kind": kind.value, "post_id": post_id, **values}))


def notify_from_site(kind: Kind, recipient_ids: Iterable[int]) -> None:
    """It takes the place of their last one of its kind, and leads to a page that has them all."""
    if ids := sorted(set(recipient_ids)):
        values = {"actors": sql.id_array(ids), "recipients": sql.id_array(ids), "post_id": 0}
        with outbox.atomic(outbox.SITE):
            _tell(kind, sql.prepared(_FROM_SITE, {"kind": kind.value, **values}))


def _tell(kind: Kind, recorded: Collection[tuple[int, int, bool]]) -> None:
    """Each is a recipient's id, the notification's, and whether it is new rather than back."""
    outbox.spread(
        *(Notified(to, id) if is_new else UnreadChanged(to) for to, id, is_new in recorded)
    )
    if new := [(to, id) for to, id, is_new in recorded if is_new]:
        notified.send(Notification, kind=kind, notifications=new)


def mark_undone(kind: Kind, acts: Collection[tuple[int, int]]) -> None:
    """Each of `acts` is an actor's id and a post's. Of a deleted post, there is nothing to mark."""
    if acts:
        undone = sql.rows(_UNDO, [*sql.columns(acts), kind.value])
        outbox.spread(*(UnreadChanged(id) for (id,) in undone))


def note_answers(keys: Collection[tuple[int, int]], outcome: str) -> None:
    """Each of `keys` is a request: the asker's id, and then that of the account that answered."""
    sql.execute(_ANSWER, [str(outcome), *sql.id_columns(keys)])


def dismiss(*, recipient_id: int, which: int | Group) -> None:
    """Remove one notification, given its id, or a group. Raises `NotFound`."""
    own = Notification.objects.filter(recipient_id=recipient_id)
    with outbox.atomic(recipient_id):
        if isinstance(which, Group):
            end = min(datetime.combine(which.day, time.max, UTC), datetime.now(UTC)).isoformat()
            group = which._asdict() | {"day": which.day.isoformat()}
            members = _members(recipient_id, end, **group)
            if not members.filter(is_dismissed__in=[False, True]).exists():  # For the index.
                raise no_such_notification()
            outbox.enqueue(dismiss_group, account_id=recipient_id, end=end, **group)
        elif own.filter(pk=which).update(is_dismissed=True):
            outbox.spread(UnreadChanged(recipient_id))
        else:
            raise no_such_notification()


@outbox.handler("feeds.dismiss_group", inline_batches=2)
def dismiss_group(progress: str | None, *, account_id: int, end: str, **group: Any) -> str | None:
    """Latest first. `progress` is the time that it has come down to."""
    members = _members(account_id, progress or end, **group).filter(is_dismissed=False)
    batch = dict(members.order_by("-created_at").values_list("pk", "created_at")[:BATCH])
    with outbox.atomic(account_id):
        Notification.objects.filter(pk__in=batch).update(is_dismissed=True)
        outbox.spread(UnreadChanged(account_id))
    return min(batch.values()).isoformat() if len(batch) == BATCH else None


def _members(recipient_id: int, end: str, *, day: str, **group: Any) -> QuerySet[Notification]:
    own = Notification.objects.filter(recipient_id=recipient_id, is_undone=False, is_silenced=False)
    return own.filter(created_at__range=(f"{day}T00:00Z", end), **group)


def mark_read(*, recipient_id: int, up_to: int) -> None:
    _raise_marker(recipient_id, Marker.Timeline.NOTIFICATIONS, up_to)


def clear(*, recipient_id: int, up_to: int = MAX_ID) -> None:
    """Remove an account's notifications: by a marker, since there may be any number."""
    _raise_marker(recipient_id, Marker.Timeline.CLEARED, up_to)


def _raise_marker(recipient_id: int, timeline: str, up_to: int) -> None:
    id = min(up_to, last_committed_id(recipient_id))
    save_marker(account_id=recipient_id, timeline=timeline, id=id, only_forward=True)
