from django.db.models import Count, Q

from core.db.paging import Cursor, Page, Pager
from socialgraph.community.models import Invitation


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
