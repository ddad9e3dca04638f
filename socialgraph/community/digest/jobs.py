"""The daily e-mail of unread requests, mentions and new followers."""

from datetime import datetime

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.models import User
from core import mail, outbox
from feeds.models import Marker, Notification
from feeds.notifications.rows import NotificationFilter
from feeds.notifications.selectors import undigested
from feeds.timelines.markers.services import save_marker
from socialgraph.community import mailing
from socialgraph.community.about.selectors import this_site

BATCH = 20
LISTED = 30
KINDS = NotificationFilter(
    [Notification.Kind.REQUEST, Notification.Kind.MENTION, Notification.Kind.FOLLOW]
)


@outbox.handler("site.send_digests")
def send_digests(progress: int | None) -> int | None:
    """`progress` is the last account id that is done."""
    wanting = User.objects.present().filter(wants_digest=True, pk__gt=progress or 0)
    users = list(wanting.order_by("pk")[:BATCH])
    for user, address in mailing.readers(users):
        _send(user, address)
    return users[-1].pk if len(users) == BATCH else None


def _send(user: User, address: str) -> None:
    if not (page := undigested(user.pk, LISTED, KINDS)).items:
        return
    origin, site = settings.SOCIALGRAPH_URL, this_site()
    leave = mailing.unsubscribe_link("wants_digest", user.pk)
    mail.send_later(
        to=address,
        subject=_("What you missed on %(site)s") % {"site": site.name},
        body=render_to_string(
            "community/digest/message.txt", {"page": page, "origin": origin, "leave": leave}
        ),
        headers=mailing.unsubscribe_headers(leave),
    )
    save_marker(account_id=user.pk, timeline=Marker.Timeline.DIGEST, id=page.items[0].id)


def start(due_at: datetime) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(send_digests)
