from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed, password_reset
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_reset
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application

from accounts.auth import access, addresses, alerts
from accounts.auth.service_keys import ACTORS, KEYS, actor_name
from accounts.auth.tokens import TOKENS
from accounts.models import ServiceAccount, ServiceKey, User
from accounts.news import AccessChanged, ServiceKeyChanged
from accounts.signals import account_changed
from core import outbox


@receiver([post_save, post_delete], sender=AccessToken)
def forget_token(*, instance: AccessToken, created: bool = False, **kwargs: object) -> None:
    if not created:
        with outbox.atomic(instance.user_id or outbox.SITE):
            TOKENS.forget([instance.token_checksum])
            if instance.user_id:
                outbox.spread(AccessChanged(instance.user_id))


@receiver(post_delete, sender=AccessToken)
def note_use_of_app(*, instance: AccessToken, **kwargs: object) -> None:
    """An app keeps its registration for the next sign-in, so its lifetime starts now."""
    Application.objects.filter(pk=instance.application_id).update(updated=timezone.now())


@receiver(account_changed)
def forget_tokens_of_account(*, account_id: int, **kwargs: object) -> None:
    tokens = AccessToken.objects.filter(user_id=account_id)
    TOKENS.forget(tokens.values_list("token_checksum", flat=True))
    outbox.spread(AccessChanged(account_id))


@receiver(user_logged_out)
def end_session(*, request: HttpRequest, user: User | None, **kwargs: object) -> None:
    """Django deletes it only after this signal, which would be after the news."""
    if user:
        with outbox.atomic(user.pk):
            request.session.delete()
            outbox.spread(AccessChanged(user.pk))


@receiver(email_confirmed)
def welcome_address(*, email_address: EmailAddress, **kwargs: object) -> None:
    """The account's other addresses hear of it. If there are none, it becomes the main one."""
    user = email_address.user
    if addresses.confirmed_of(user) - {email_address.email}:
        alerts.tell(user, alerts.ADDRESS_ADDED, address=email_address.email)
    elif not email_address.primary:
        addresses.promote(email_address)


@receiver(post_delete, sender=EmailAddress)
def tell_of_removed_address(*, instance: EmailAddress, origin: object, **kwargs: object) -> None:
    if instance.verified and origin == instance:  # Not when it is replaced, or its account goes.
        address = instance.email
        alerts.tell(instance.user, alerts.ADDRESS_REMOVED, address=address, also=[address])


@receiver(post_save, sender=Authenticator)
def tell_of_new_factor(*, instance: Authenticator, created: bool, **kwargs: object) -> None:
    if created and instance.type == Authenticator.Type.TOTP:
        alerts.tell(instance.user, alerts.FACTOR_ADDED)


@receiver(post_delete, sender=Authenticator)
def tell_of_removed_factor(*, instance: Authenticator, origin: object, **kwargs: object) -> None:
    if instance.type == Authenticator.Type.TOTP and not isinstance(origin, User):
        alerts.tell(instance.user, alerts.FACTOR_REMOVED)


@receiver(authenticator_reset)
def tell_of_new_recovery_codes(*, user: User, **kwargs: object) -> None:
    alerts.tell(user, alerts.RECOVERY_CODES)


@receiver(password_reset)
def revoke_everything(*, user: User, **kwargs: object) -> None:
    access.revoke_all(account_id=user.pk)


@receiver([post_save, post_delete], sender=ServiceKey)
def forget_key(*, instance: ServiceKey, **kwargs: object) -> None:
    with outbox.atomic(outbox.SITE):
        KEYS.forget([instance.checksum])
        outbox.spread(ServiceKeyChanged(instance.pk))


@receiver(account_changed)
def forget_actor(*, account_id: int, **kwargs: object) -> None:
    rows = ServiceAccount.objects.filter(account_id=account_id)
    ACTORS.forget(actor_name(*row) for row in rows.values_list("key_id", "external_id"))
