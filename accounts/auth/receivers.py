from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed, password_reset
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_reset
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from oauth2_provider.models import AccessToken

from accounts.auth import access, addresses, notices
from accounts.auth.tokens import TOKENS
from accounts.models import User
from accounts.profiles.services import update_profile
from accounts.signals import account_changed
from socialgraph.core import outbox


@receiver([post_save, post_delete], sender=AccessToken)
def forget_token(*, instance: AccessToken, created: bool = False, **kwargs: object) -> None:
    if not created:
        with outbox.atomic(instance.user_id or outbox.SITE):
            TOKENS.forget([instance.token_checksum])


@receiver(account_changed)
def forget_tokens_of_account(*, account_id: int, **kwargs: object) -> None:
    tokens = AccessToken.objects.filter(user_id=account_id)
    TOKENS.forget(tokens.values_list("token_checksum", flat=True))


@receiver(email_confirmed)
def allow_posting(*, email_address: EmailAddress, **kwargs: object) -> None:
    update_profile(account_id=email_address.user_id, must_confirm_email=False)


@receiver(email_confirmed)
def welcome_address(*, email_address: EmailAddress, **kwargs: object) -> None:
    """The account's other addresses hear of it. If there are none, it becomes the main one."""
    user = email_address.user
    if addresses.confirmed_of(user) - {email_address.email}:
        notices.tell(user, notices.ADDRESS_ADDED, address=email_address.email)
    elif not email_address.primary:
        addresses.promote(email_address)


@receiver(post_delete, sender=EmailAddress)
def tell_of_removed_address(*, instance: EmailAddress, origin: object, **kwargs: object) -> None:
    if instance.verified and origin == instance:  # Not when it is replaced, or its account goes.
        address = instance.email
        notices.tell(instance.user, notices.ADDRESS_REMOVED, address=address, also=[address])


@receiver(post_save, sender=Authenticator)
def tell_of_new_factor(*, instance: Authenticator, created: bool, **kwargs: object) -> None:
    if created and instance.type == Authenticator.Type.TOTP:
        notices.tell(instance.user, notices.FACTOR_ADDED)


@receiver(post_delete, sender=Authenticator)
def tell_of_removed_factor(*, instance: Authenticator, origin: object, **kwargs: object) -> None:
    if instance.type == Authenticator.Type.TOTP and not isinstance(origin, User):
        notices.tell(instance.user, notices.FACTOR_REMOVED)


@receiver(authenticator_reset)
def tell_of_new_recovery_codes(*, user: User, **kwargs: object) -> None:
    notices.tell(user, notices.RECOVERY_CODES)


@receiver(password_reset)
def revoke_everything(*, user: User, **kwargs: object) -> None:
    access.revoke_all(account_id=user.pk)
