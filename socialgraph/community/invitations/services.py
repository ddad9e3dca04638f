from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.states import lock_confirmed_account
from core import mail, outbox
from core.errors import Refused
from core.models import Queue
from socialgraph.community.about.selectors import this_site
from socialgraph.community.invitations.selectors import may_send, usable
from socialgraph.community.models import Invitation

LASTS = timedelta(days=30)
# For a member who is not staff.
MAX_LINKS, MAX_USES = 10, 25


@transaction.atomic
def make_link(*, inviter: User, key: str, **fields: Any) -> Invitation:
    """The same random `key` and fields give the same one again. Raises `Refused`."""
    lock_confirmed_account(inviter.pk)
    asked = repr([inviter.pk, key, sorted(fields.items())])
    code = salted_hmac("site.invitation", asked, algorithm="sha256").hexdigest()[:20]
    if same := Invitation.objects.filter(code=code).first():
        return same
    own = Invitation.objects.filter(inviter=inviter, expires_at__gt=timezone.now())
    if not may_send(inviter) and own.count() >= MAX_LINKS:
        raise Refused(_("You can make %(limit)d invitations in 30 days."), limit=MAX_LINKS)
    return Invitation.objects.create(inviter=inviter, code=code, expires_at=_end(), **fields)


def invite_by_mail(
    *, inviter_id: int, people: Iterable[tuple[str, str]], pack_id: int | None = None
) -> int:
    """Each of `people` is a name and an address. Returns how many there were."""
    shared = {"inviter_id": inviter_id, "pack_id": pack_id, "expires_at": _end()}
    with outbox.atomic(outbox.SITE):
        made = Invitation.objects.bulk_create(
            Invitation(name=name, email=email, mail=Invitation.Mail.WAITING, **shared)
            for name, email in people
        )
        _mail([each.pk for each in made])
    return len(made)


def send_again(*, inviter_id: int, invitation_id: int) -> None:
    """It lasts anew. One that is still to be sent, or is used, is left as it is."""
    own = Invitation.objects.filter(inviter_id=inviter_id, pk=invitation_id, uses_left__gt=0)
    with outbox.atomic(outbox.SITE):
        sent = own.exclude(mail__in=["", Invitation.Mail.WAITING])
        if sent.update(mail=Invitation.Mail.WAITING, expires_at=_end()):
            _mail([invitation_id])


def withdraw(*, inviter_id: int, invitation_id: int) -> None:
    """The row stays, so that it counts towards its inviter's limit."""
    own = Invitation.objects.filter(inviter_id=inviter_id, pk=invitation_id, uses_left__gt=0)
    own.update(uses_left=0, is_withdrawn=True)


def _mail(invitation_ids: Collection[int]) -> None:
    """A job for each, so that an address that keeps failing holds up no other."""
    for id in invitation_ids:
        outbox.enqueue(send, invitation_id=id, language=translation.get_language())


@outbox.handler("site.send_invitation", Queue.MAIL, inline_batches=int(mail.IS_PRINTED))
def send(progress: None, *, invitation_id: int, language: str) -> None:
    waiting = usable().filter(pk=invitation_id, mail=Invitation.Mail.WAITING)
    if (invitation := waiting.select_related("inviter").first()) is None:
        return
    site, inviter = this_site(), invitation.inviter
    assert inviter is not None
    words = {"site": site.name, "inviter": inviter.display_name or inviter.username}
    with translation.override(language):
        subject = _("%(inviter)s invites you to %(site)s") % words
        greeting = _("Hello %(name)s,") % {"name": invitation.name} if invitation.name else ""
        steps = _("To join, open this link within 30 days. It is for you alone.")
    parts = [greeting, subject, steps, invitation.link, site.description]
    is_sent = mail.send_now(
        to=[invitation.email], subject=subject, body="\n\n".join(filter(None, parts))
    )
    state = Invitation.Mail.SENT if is_sent else Invitation.Mail.REFUSED
    Invitation.objects.filter(pk=invitation_id, mail=Invitation.Mail.WAITING).update(mail=state)


def _end() -> datetime:
    return timezone.now() + LASTS
