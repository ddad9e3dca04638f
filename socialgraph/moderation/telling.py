"""Who hears of what, on the site and by e-mail. Nobody learns who reported, or who decided."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from django.core import signing
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from core import mail, outbox
from feeds.models import Notification
from feeds.notifications.services import Kind, notify_from_site
from socialgraph.community import mailing
from socialgraph.community.about.selectors import this_site
from socialgraph.moderation.models import APPEAL_TIME, Decision

FOR_MODERATORS = {
    Kind.REPORT: (gettext_lazy("A report is waiting"), "admin:site_report_changelist"),
    Kind.APPEAL: (gettext_lazy("An appeal is waiting"), "admin:site_decision_changelist"),
    Kind.APPLICANT: (gettext_lazy("Someone asks to join"), "admin:site_signuprequest_changelist"),
}


def signed(user: User) -> str:
    """What lets a suspended account, which cannot sign in, read its decisions and appeal."""
    return _signer(user).sign(str(user.pk))


def suspended_by_link(text: str) -> User | None:
    id = text.partition(":")[0]
    suspended = User.objects.filter(state=User.State.SUSPENDED)
    for user in suspended.filter(pk=id if id.isdecimal() and len(id) < 19 else 0):
        with suppress(signing.BadSignature):
            _signer(user).unsign(text, max_age=APPEAL_TIME)
            return user
    return None


def _signer(user: User) -> signing.TimestampSigner:
    """A link ends with the password that may have got it."""
    return signing.TimestampSigner(salt=f"site.standing:{user.password}")


def tell_of_decisions(decisions: Sequence[Decision]) -> None:
    """Of each as it now stands, so also of the answer to its appeal. For a group, its owner."""
    subjects = User.objects.in_bulk([each.account_id for each in decisions])
    told_ids = {id: subject.owner_id or id for id, subject in subjects.items()}
    users = User.objects.in_bulk(told_ids.values())
    notify_from_site(Kind.DECISION, users)
    for decision in decisions:
        told = users.get(told_ids[decision.account_id])
        for user, address in mailing.readers([told] if told else []):
            way_in = [] if user.is_active else [signed(user)]
            context = {
                "decision": decision,
                "user": subjects[decision.account_id],
                "link": mailing.link("standing", *way_in),
            }
            news = _("Your appeal is answered") if decision.outcome else decision.get_kind_display()
            _send(address, news, render_to_string("moderation/decision.txt", context))


def tell_reporters(reporter_ids: Collection[int]) -> None:
    reporters = list(User.objects.present().filter(pk__in=reporter_ids))
    notify_from_site(Kind.HANDLED, [user.pk for user in reporters])
    for _user, address in mailing.readers(reporters):
        thanks = _("The moderators have looked at what you reported, and dealt with it. Thank you.")
        _send(address, _("Your report is handled"), f"{thanks}\n\n{mailing.link('standing')}")


def tell_moderators(kind: Kind, *, about_id: int) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(_tell_moderators, kind=kind.value, about_id=about_id)


@outbox.handler("site.tell_moderators", inline_batches=1)
def _tell_moderators(progress: None, *, kind: str, about_id: int) -> None:
    """Each gets one mail of a kind in an hour at most. Of staff, only superusers hear."""
    staff = User.objects.present().filter(is_staff=True).exclude(pk=about_id)
    if User.objects.filter(pk=about_id, is_staff=True).exists():
        staff = staff.filter(is_superuser=True)
    moderators = {user.pk: user for user in staff if user.may_moderate}
    this_hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    earlier = Notification.objects.filter(actor_id__in=moderators, kind=kind)
    mailed = set(earlier.filter(created_at__gte=this_hour).values_list("actor_id", flat=True))
    notify_from_site(Kind(kind), moderators)
    news, page = FOR_MODERATORS[Kind(kind)]
    for _user, address in mailing.readers([moderators[id] for id in moderators.keys() - mailed]):
        _send(address, str(news), f"{news}: {mailing.link(page)}")


def _send(address: str, news: str, body: str) -> None:
    mail.send_later(to=address, subject=f"[{this_site().name}] {news}", body=body)
