from collections.abc import Collection

from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed
from django.dispatch import receiver

from accounts.news import AccountChanged, StatesChanged
from accounts.profiles.cache import ACCOUNTS
from accounts.profiles.services import update_profile
from accounts.signals import account_changed, account_state_changed, counts_changed
from core import outbox


@receiver(email_confirmed)
def allow_posting(*, email_address: EmailAddress, **kwargs: object) -> None:
    update_profile(account_id=email_address.user_id, must_confirm_email=False)


@receiver(counts_changed)
def forget_accounts(*, account_ids: Collection[int], **kwargs: object) -> None:
    """A cached account includes its counts."""
    ACCOUNTS.forget(account_ids)
    outbox.spread(*map(AccountChanged, account_ids))


@receiver(account_changed)
def tell_pages(*, account_id: int, **kwargs: object) -> None:
    outbox.spread(AccountChanged(account_id))


@receiver(account_state_changed)
def tell_all_pages(**kwargs: object) -> None:
    outbox.spread(StatesChanged())
