"""The daily e-mail of unread requests, mentions and new followers."""

from django.conf import settings
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.auth.addresses import confirmed
from accounts.models import User
from feeds.markers.services import save_marker
from feeds.models import Marker, Notification
from feeds.notifications.selectors import NoticeFilter, undigested
from socialgraph.core import mail, outbox
from socialgraph.site.about.selectors import this_site

BATCH = 20
LISTED = 30
KINDS = NoticeFilter(
    [Notification.Kind.REQUEST, Notification.Kind.MENTION, Notification.Kind.FOLLOW]
)


def signer() -> signing.Signer:
    return signing.Signer(salt="site.digest")


def send_digests(cursor: int | None) -> int | None:
    """The cursor is the last account id that is done."""
    wanting = User.objects.present().filter(wants_digest=True, pk__gt=cursor or 0)
    users = list(wanting.order_by("pk")[:BATCH])
    main = confirmed().filter(user__in=users, primary=True)
    addresses = dict(main.values_list("user_id", "email"))
    for user in users:
        if user.pk in addresses:
            with translation.override(user.language or settings.LANGUAGE_CODE):
                _send(user, addresses[user.pk])
    return users[-1].pk if len(users) == BATCH else None


def _send(user: User, address: str) -> None:
    if not (page := undigested(user.pk, LISTED, KINDS)).items:
        return
    origin, site = settings.SOCIALGRAPH_URL, this_site()
    leave = origin + reverse("unsubscribe", args=[signer().sign(str(user.pk))])
    mail.send_later(
        to=address,
        subject=_("What you missed on %(site)s") % {"site": site.name},
        body=render_to_string(
            "site/digest/message.txt", {"page": page, "origin": origin, "leave": leave}
        ),
        headers={
            "List-Unsubscribe": f"<{leave}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )
    save_marker(account_id=user.pk, timeline=Marker.Timeline.DIGEST, id=page.items[0].id)


SEND_DIGESTS = outbox.Handler("site.send_digests", send_digests)
