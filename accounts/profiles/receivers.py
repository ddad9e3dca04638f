from collections.abc import Collection

from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed
from django.dispatch import receiver

from accounts.profiles.cache import ACCOUNTS
from accounts.profiles.services import update_profile
from accounts.signals import counts_changed


@receiver(email_confirmed)
def allow_posting(*, email_address: EmailAddress, **kwargs: object) -> None:
    update_profile(account_id=email_address.user_id, must_confirm_email=False)


@receiver(counts_changed)
def forget_accounts(*, account_ids: Collection[int], **kwargs: object) -> None:
    """A cached account includes its counts."""
    ACCOUNTS.forget(account_ids)
