"""Approves or rejects those who asked to join."""

from collections.abc import Collection

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.lifecycle.services import State, change_state
from accounts.models import User
from core import mail
from socialgraph.community.about.selectors import this_site
from socialgraph.community.mailing import link
from socialgraph.community.models import SignUpRequest
from socialgraph.community.sign_up.services import end_of_newness, follow_first_accounts
from socialgraph.moderation.services import log, require_moderator


@transaction.atomic
def answer_requests(
    *, moderator_id: int, account_ids: Collection[int], approve: bool, reason: str = ""
) -> list[int]:
    """Each is told, and a rejected account is deleted. Returns those that were still waiting."""
    require_moderator(moderator_id=moderator_id, account_ids=account_ids)
    ids = change_state(account_ids, State.PRESENT if approve else State.DELETED, applicants=True)
    SignUpRequest.objects.filter(account_id__in=account_ids).delete()
    answered = User.objects.filter(pk__in=ids)
    answered.update(new_until=end_of_newness())
    log(moderator_id, answered, "Approved." if approve else "Rejected.")
    for user in answered:
        if approve:
            follow_first_accounts(user.pk)
        with translation.override(user.language or settings.LANGUAGE_CODE):
            _tell(user.email, is_approved=approve, reason=reason)
    return ids


def _tell(address: str, *, is_approved: bool, reason: str) -> None:
    words = {"site": this_site().name, "url": link("first_steps")}
    if is_approved:
        subject = _("Your account on %(site)s is approved")
        body = _("You can now sign in to %(site)s: %(url)s")
    else:
        subject = _("Your request to join %(site)s was turned down")
        body = _("The moderators of %(site)s did not approve your account, and it is deleted.")
    mail.send_later(to=address, subject=subject % words, body=f"{body % words}\n\n{reason}".strip())
