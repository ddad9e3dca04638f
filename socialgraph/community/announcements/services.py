from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core import mail, outbox
from core.errors import NotFound
from socialgraph.community import mailing
from socialgraph.community.about.selectors import this_site
from socialgraph.community.models import Announcement, AnnouncementDismissal

BATCH = 100


@transaction.atomic
def dismiss(*, account_id: int, announcement_id: int) -> None:
    """Raises `NotFound`."""
    if not Announcement.objects.filter(pk=announcement_id).exists():
        raise NotFound(_("There is no such announcement."))
    row = AnnouncementDismissal(account_id=account_id, announcement_id=announcement_id)
    AnnouncementDismissal.objects.bulk_create([row], ignore_conflicts=True)


def send_by_mail(announcement_id: int) -> None:
    """To every member who takes such mail. A second call sends nothing."""
    with outbox.atomic(outbox.SITE):
        unsent = Announcement.objects.filter(pk=announcement_id, mailed_at=None)
        if unsent.update(mailed_at=timezone.now()):
            outbox.enqueue(mail_members, announcement_id=announcement_id)


@outbox.handler("site.mail_announcement")
def mail_members(progress: int | None, *, announcement_id: int) -> int | None:
    """`progress` is the last account id that is done. Deleting the announcement stops it."""
    if (announcement := Announcement.objects.filter(pk=announcement_id).first()) is None:
        return None
    wanting = User.objects.present().filter(wants_announcements=True, pk__gt=progress or 0)
    users, site = list(wanting.order_by("pk")[:BATCH]), this_site()
    for user, address in mailing.readers(users):
        leave = mailing.unsubscribe_link("wants_announcements", user.pk)
        footer = _("To get no more announcements by email: %(link)s") % {"link": leave}
        mail.send_later(
            to=address,
            subject=f"[{site.name}] {announcement}",
            body="\n\n".join([announcement.text, mailing.link("announcements"), footer]),
            headers=mailing.unsubscribe_headers(leave),
        )
    return users[-1].pk if len(users) == BATCH else None
