from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from core.db.paging import Cursor, Page, Pager
from socialgraph.community.about.selectors import this_site
from socialgraph.community.models import Invitation, SiteProfile

PERMISSION = "site.add_invitation"


def may_invite(user: Any) -> bool:
    """Whether this account, or visitor, may make links."""
    site = this_site()
    if not isinstance(user, User) or site.sign_up == SiteProfile.SignUp.CLOSED:
        return False
    return site.members_invite or may_send(user)


def may_send(user: Any) -> bool:
    """Whether they may have the site mail invitations, too."""
    return bool(user.is_staff and user.has_perm(PERMISSION))


def usable() -> QuerySet[Invitation]:
    """A link works for as long as its inviter is here, and may invite."""
    inviters = Q(inviter__state=User.State.PRESENT)
    if not this_site().members_invite:
        allowed = User.objects.with_perm(PERMISSION, is_active=None)  # type: ignore[arg-type]  # It takes None.
        inviters &= Q(inviter__in=allowed.filter(is_staff=True))
    unused = Invitation.objects.filter(Q(inviter=None) | inviters, uses_left__gt=0)
    return unused.exclude(expires_at__lte=timezone.now())


def with_code(code: str) -> QuerySet[Invitation]:
    return usable().filter(code=code if code.isalnum() else "")


def invitations_by(inviter_id: int, cursor: Cursor) -> Page[Invitation]:
    pager, rows = Pager[Invitation](cursor), Invitation.objects.select_related("pack")
    while window := pager.window:
        ids = window.of_rows(Invitation.objects.all(), "id", inviter_id=inviter_id)
        pager.add(ids, rows.in_bulk(ids))
    return pager.page


def totals(inviter_id: int) -> dict[str, int]:
    """Of those that go by mail."""
    mailed = Invitation.objects.filter(inviter_id=inviter_id, is_withdrawn=False).exclude(email="")
    return mailed.aggregate(
        invited=Count("pk"),
        waiting=Count("pk", Q(mail=Invitation.Mail.WAITING, uses_left__gt=0)),
        refused=Count("pk", Q(mail=Invitation.Mail.REFUSED)),
        joined=Count("pk", Q(joined__gt=0)),
    )
