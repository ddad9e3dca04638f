from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from oauth2_provider.models import AccessToken

from accounts.models import owning_account
from core.db.models import Numbered

MAX_ENDPOINT_LENGTH = 2_000


class PushSubscription(Numbered):
    """A device's address at a push service. It lasts as long as its app's token, or its session."""

    class Policy(models.TextChoices):
        ALL = "all", _("Everyone")
        FOLLOWED = "followed", _("People I follow")
        FOLLOWER = "follower", _("People who follow me")
        NONE = "none", _("Nobody")

    account = owning_account(_("account"))
    token = models.OneToOneField(AccessToken, models.CASCADE, null=True, related_name="+")
    # Encrypted. Mastodon's apps expect it in each push, and the token's own row has only a hash.
    token_secret = models.TextField(default="")
    session_key = models.CharField(max_length=40, null=True, unique=True)  # noqa: DJ001
    endpoint = models.CharField(max_length=MAX_ENDPOINT_LENGTH)
    public_key = models.BinaryField()
    auth_secret = models.BinaryField()
    is_standard = models.BooleanField(help_text="RFC 8291, rather than its last draft.")
    kinds = ArrayField(models.CharField(max_length=20), verbose_name=_("kinds"))
    policy = models.CharField(_("from"), max_length=10, choices=Policy, default=Policy.ALL)
    language = models.CharField(max_length=10, help_text="For an account that has chosen none.")
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    failures = models.PositiveSmallIntegerField(_("failures"), default=0)
    paused_until = models.DateTimeField(_("paused until"), null=True)

    class Meta:
        db_table = "push_subscription"
        verbose_name = _("push subscription")
        verbose_name_plural = _("push subscriptions")
        indexes = [models.Index(fields=["account", "id"], name="push_by_account")]
