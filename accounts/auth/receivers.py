from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed, password_reset
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from oauth2_provider.models import AccessToken, Grant

from accounts.auth.tokens import TOKENS
from accounts.models import User
from accounts.profiles.services import update_profile
from accounts.signals import account_changed
from socialgraph.core import outbox


@receiver([post_save, post_delete], sender=AccessToken)
def forget_token(*, instance: AccessToken, created: bool = False, **kwargs: object) -> None:
    if not created:
        with outbox.atomic(instance.user_id or outbox.SITE):
            outbox.takes_access_away()
            TOKENS.forget([instance.token_checksum])


@receiver(account_changed)
def forget_tokens_of_account(*, account_id: int, **kwargs: object) -> None:
    tokens = AccessToken.objects.filter(user_id=account_id)
    TOKENS.forget(tokens.values_list("token_checksum", flat=True))


@receiver(email_confirmed)
def allow_posting(*, email_address: EmailAddress, **kwargs: object) -> None:
    update_profile(account_id=email_address.user_id, must_confirm_email=False)


@receiver(password_reset)
def revoke_everything(*, user: User, **kwargs: object) -> None:
    """Whoever had taken the account over may have left a token behind."""
    for model in (Grant, AccessToken):
        model.objects.filter(user=user).delete()
