from collections.abc import Collection

from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed
from django.db.models import Q
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import ServiceAccount, ServiceKey, User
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


@receiver(post_save, sender=ServiceKey)
def open_or_close_accounts(*, instance: ServiceKey, **kwargs: object) -> None:
    """A key's accounts are for members only, unless it is public."""
    own = ServiceAccount.objects.filter(key=instance).values("account_id")
    with_groups = User.objects.filter(Q(pk__in=own) | Q(owner_id__in=own))
    outdated = with_groups.filter(is_for_members=instance.is_public)
    with outbox.atomic(outbox.SITE):
        ids = outdated.values_list("pk", flat=True).iterator()
        outbox.invalidate_streamed(map(ACCOUNTS.key, ids))
        outdated.update(is_for_members=not instance.is_public)


@receiver(account_changed)
def tell_pages(*, account_id: int, **kwargs: object) -> None:
    outbox.spread(AccountChanged(account_id))


@receiver(account_state_changed)
def tell_all_pages(**kwargs: object) -> None:
    outbox.spread(StatesChanged())
