"""Mail of unread notifications: a daily digest, and a reminder soon after one that matters.

Each is written as it is sent, so it holds only what its reader may see then.
"""

from collections.abc import Iterator
from datetime import datetime

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.models import User
from core import mail, outbox
from core.db import locks
from core.db.paging import Page
from core.models import Queue
from feeds.models import Marker, Notification
from feeds.notifications import wording
from feeds.notifications.rows import NotificationFilter
from feeds.notifications.selectors import LoadedNotification, notification_if_shown, unmailed
from feeds.timelines.markers.services import save_marker
from socialgraph.community import mailing
from socialgraph.community.about.selectors import this_site

Kind, Timeline = Notification.Kind, Marker.Timeline

BATCH = 200
LISTED = 30
URGENT = NotificationFilter([Kind.REQUEST, Kind.MENTION])
DIGESTED = NotificationFilter([*URGENT.kinds, Kind.FOLLOW])
REMINDER_SECONDS = 10 * 60


def start(due_at: datetime) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(send_digests)


@outbox.handler("site.send_digests")
def send_digests(progress: int | None) -> int | None:
    """`progress` is the last account id that is done."""
    wanting = User.objects.present().filter(wants_digest=True, pk__gt=progress or 0)
    ids = list(wanting.order_by("pk").values_list("pk", flat=True)[:BATCH])
    with outbox.atomic(outbox.SITE):
        for id in ids:
            outbox.enqueue(send_digest, account_id=id)
    return ids[-1] if len(ids) == BATCH else None


@outbox.handler("site.send_digest", Queue.MAIL)
def send_digest(progress: None, *, account_id: int) -> None:
    for user, address in _reader(account_id, "wants_digest"):
        if (page := unmailed(user.pk, Timeline.DIGEST, LISTED, DIGESTED)).items:
            subject = _("What you missed on %(site)s") % {"site": this_site().name}
            _send(user, address, subject, page, "wants_digest", Timeline.DIGEST)


@outbox.handler("site.remind", Queue.MAIL, delay_seconds=REMINDER_SECONDS, wakes_worker=False)
def send_reminder(progress: None, *, account_id: int, notification_id: int) -> None:
    """It takes the later ones along, so a person gets one mail in that time at most."""
    markers = [Timeline.NOTIFICATIONS, Timeline.REMINDER]
    for user, address in _reader(account_id, "wants_reminders"):
        if first := notification_if_shown(user.pk, notification_id, markers):
            page = unmailed(user.pk, Timeline.REMINDER, LISTED, URGENT)
            news = wording.sentence(first, f"@{first.actor.account.username}")
            subject = f"[{this_site().name}] {news}"
            _send(user, address, subject, page, "wants_reminders", Timeline.REMINDER)


def _reader(account_id: int, column: str) -> Iterator[tuple[User, str]]:
    locks.take_turn(f"mail {account_id}")
    return mailing.readers(User.objects.present().filter(pk=account_id, **{column: True}))


def _send(
    user: User, address: str, subject: str, page: Page[LoadedNotification], column: str, marker: str
) -> None:
    leave = mailing.unsubscribe_link(column, user.pk)
    context = {
        "page": page,
        "origin": settings.SOCIALGRAPH_URL,
        "leave": leave,
        "stop": mailing.OPTIONAL[column].stop,
    }
    mail.send_now(
        to=[address],
        subject=subject,
        body=render_to_string("community/unread_mail/message.txt", context),
        headers=mailing.unsubscribe_headers(leave),
    )
    newest_id = max((each.id for each in page), default=0)
    save_marker(account_id=user.pk, timeline=marker, id=newest_id, only_forward=True)
