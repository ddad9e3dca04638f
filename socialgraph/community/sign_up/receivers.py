from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed
from django.dispatch import receiver

from accounts.signals import account_deleted
from socialgraph.community.models import Invitation
from socialgraph.community.sign_up.services import take_up_invitation


@receiver(email_confirmed)
def find_invitation(*, email_address: EmailAddress, **kwargs: object) -> None:
    take_up_invitation(email_address.user_id, email_address.email)


@receiver(account_deleted)
def withdraw_invitations(*, account_id: int, **kwargs: object) -> None:
    """The rows stay, so that the staff can see whom to invite again."""
    unused = Invitation.objects.filter(inviter_id=account_id, uses_left__gt=0)
    unused.update(uses_left=0, is_withdrawn=True)
