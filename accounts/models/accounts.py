from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db import models
from django.db.models.functions import Now, Upper
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.search_text import SEARCH_TEXT
from core.db.models import Numbered, RowByRowQuerySet, ServiceModel
from core.text.fields import LineField, MultilineField

MAX_DISPLAY_NAME_LENGTH = 50
MAX_BIO_LENGTH = 500
MAX_PROFILE_FIELDS, MAX_FIELD_LENGTH = 4, 255


class Visibility(models.TextChoices):
    """Who may see a post, from the widest to the narrowest."""

    PUBLIC = "public", _("Public")
    UNLISTED = "unlisted", _("Unlisted")
    FOLLOWERS = "private", _("Followers only")
    MUTUALS = "mutuals", _("Mutuals only")
    TOPICS = "topics", _("Group members only")
    DIRECT = "direct", _("Message")


# What an account can write by default, and repost as. The other two say where a post was sent.
FEED_VISIBILITIES = {
    each.value: each.label
    for each in Visibility
    if each not in (Visibility.TOPICS, Visibility.DIRECT)
}


class QuotePolicy(models.TextChoices):
    """Who may quote a post, besides its author."""

    EVERYONE = "public", _("Everyone")
    FOLLOWERS = "followers", _("Followers")
    NOBODY = "nobody", _("Only I")


class MessagePolicy(models.TextChoices):
    """Whose messages come straight through, besides the staff's. The rest wait as requests."""

    EVERYONE = "everyone", _("Everyone")
    FOLLOWED = "followed", _("People I follow")
    MUTUALS = "mutuals", _("Mutuals")


def flag(label: Any, help_text: Any, *, default: bool = False) -> "models.BooleanField[bool, bool]":
    """A column of yes or no, whose default the database knows too."""
    return models.BooleanField(label, default=default, db_default=default, help_text=help_text)


class UserManager(auth.UserManager["User"]):
    def get_queryset(self) -> RowByRowQuerySet["User"]:
        return RowByRowQuerySet(self.model, using=self._db)

    def present(self) -> RowByRowQuerySet["User"]:
        return self.get_queryset().filter(state=User.State.PRESENT)

    def owned_by(self, owner_id: int) -> RowByRowQuerySet["User"]:
        """An account's groups, oldest first, with the suspended."""
        groups = self.get_queryset().filter(owner_id=owner_id)
        return groups.exclude(state=User.State.DELETED).order_by("pk")

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(ServiceModel, auth.AbstractBaseUser, auth.PermissionsMixin):
    """An account. `accounts/orm.py` has what `save` and `delete` do.

    Every column has a database default, so that a bulk load need give only a name.
    """

    class State(models.TextChoices):
        PRESENT = "present", _("present")
        PENDING = "pending", _("awaiting approval")
        SUSPENDED = "suspended", _("suspended")
        DELETED = "deleted", _("being deleted")

    username = models.CharField(
        _("username"),
        max_length=names.MAX_LENGTH,
        unique=True,
        validators=names.VALIDATORS,
        help_text=names.RULE,
    )
    display_name = LineField(
        _("display name"), max_length=MAX_DISPLAY_NAME_LENGTH, blank=True, default="", db_default=""
    )
    bio = MultilineField(_("bio"), max_length=MAX_BIO_LENGTH, blank=True, default="", db_default="")
    # Each is a name and a value.
    profile_fields = models.JSONField(default=list, db_default=[], editable=False)
    avatar = models.CharField(max_length=40, default="", db_default="", editable=False)
    header = models.CharField(max_length=40, default="", db_default="", editable=False)
    locked = flag(
        _("approve new followers"),
        _("Follows start as requests. Turning this off approves all that are waiting."),
    )
    hides_lists = flag(
        _("hide my lists"),
        _("Others see how many accounts you follow and are followed by, but not who."),
    )
    discoverable = flag(
        _("suggest me to others"),
        _("In suggestions, starter packs and the list of members. Search finds you either way."),
        default=True,
    )
    searchable = flag(
        _("let others search my posts"),
        _("They find only what they could read anyway. You can always search your own."),
        default=True,
    )
    hears_only_followed = flag(
        _("notify me only of people I follow"), _("Follow requests still wait on their own page.")
    )
    wants_digest = flag(
        _("send me a daily digest"),
        _("One email, on days with unread requests, mentions or new followers."),
    )
    wants_reminders = flag(
        _("email me what stays unread"),
        _("A mention, a message or a follow request, after ten minutes."),
    )
    wants_announcements = flag(
        _("send me announcements"), _("Those that the site's staff send by email."), default=True
    )
    language = models.CharField(_("language"), max_length=10, blank=True, default="", db_default="")
    time_zone = models.CharField(_("time zone"), max_length=50, default="UTC", db_default="UTC")
    default_visibility = models.CharField(
        _("who can see my posts, unless I choose"),
        max_length=10,
        choices=FEED_VISIBILITIES,
        default=Visibility.PUBLIC,
        db_default=Visibility.PUBLIC,
    )
    quote_policy = models.CharField(
        _("who can quote my posts, unless I choose"),
        max_length=10,
        choices=QuotePolicy,
        default=QuotePolicy.EVERYONE,
        db_default=QuotePolicy.EVERYONE,
    )
    message_policy = models.CharField(
        _("whose messages reach me"),
        max_length=10,
        choices=MessagePolicy,
        default=MessagePolicy.FOLLOWED,
        db_default=MessagePolicy.FOLLOWED,
        help_text=_("And the staff's. Those of anyone else wait silently, as requests."),
    )
    must_confirm_email = flag(_("must confirm an email address"), _("Until then it cannot post."))
    new_until = models.DateTimeField(
        _("new until"), null=True, blank=True, help_text=_("Until then its limits are lower.")
    )
    email = models.EmailField(_("email address"), blank=True, default="", db_default="")
    is_staff = flag(_("staff status"), _("Whether this person can sign in to the admin."))
    state = models.CharField(
        _("state"),
        max_length=10,
        choices=State,
        default=State.PRESENT,
        db_default=State.PRESENT,
        editable=False,
    )
    is_topic = models.BooleanField(_("topic"), default=False, db_default=False, editable=False)
    # A topic that a person made is a group.
    owner_id = models.BigIntegerField(_("owner"), null=True, editable=False)
    # As its service key says.
    is_for_members = models.BooleanField(
        _("for members only"), default=False, db_default=False, editable=False
    )
    date_joined = models.DateTimeField(_("date joined"), default=timezone.now, db_default=Now())

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        db_table = "account"
        verbose_name = _("account")
        verbose_name_plural = _("accounts")
        permissions = [("moderate_user", "Can suspend and restore accounts")]
        constraints = [
            # UPPER, because that is what `iexact` compares: its look-ups use this index.
            models.UniqueConstraint(
                Upper("username"),
                name="account_name_unique_in_any_case",
                violation_error_message=_("That username is taken."),
            ),
        ]
        indexes = [
            models.Index(fields=["email"], name="account_email"),
            models.Index(fields=["date_joined"], name="account_joined"),
            models.Index(
                fields=["id"], condition=models.Q(wants_digest=True), name="account_digest"
            ),
            models.Index(
                fields=["id"],
                condition=models.Q(hides_lists=True)
                | models.Q(is_topic=True)
                | ~models.Q(state="present"),
                name="account_hidden",
            ),
            models.Index(
                fields=["owner_id", "id"],
                condition=~models.Q(owner_id=None),
                name="groups_by_owner",
            ),
            models.Index(fields=["id"], condition=models.Q(is_staff=True), name="account_staff"),
            GinIndex(OpClass(SEARCH_TEXT, name="gin_trgm_ops"), name="account_search"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.username])

    @property
    def may_moderate(self) -> bool:
        rights = ("accounts.moderate_user", "accounts.change_user")
        return self.is_staff and any(map(self.has_perm, rights))

    @property
    def is_active(self) -> bool:  # type: ignore[override]  # Django only reads it.
        return self.state == self.State.PRESENT


class FormerName(Numbered):
    account = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("account"))
    name = models.CharField(_("username"), max_length=names.MAX_LENGTH, unique=True)
    given_up_at = models.DateTimeField(_("given up"), default=timezone.now)

    class Meta:
        db_table = "former_name"
        verbose_name = _("former username")
        verbose_name_plural = _("former usernames")


def account_reference(verbose_name: Any) -> "models.ForeignKey[User, User]":
    """A column that points at an account from a table that may grow to billions of rows.

    It has no constraint, whose check would lock a popular account's row for every new follower, and
    no cascade, which would delete without counting. The services do both jobs, under the account's
    lock. The table's own indexes cover it.
    """
    return models.ForeignKey(
        User,
        models.DO_NOTHING,
        db_constraint=False,
        db_index=False,
        related_name="+",
        verbose_name=verbose_name,
    )


def owning_account(label: Any) -> "models.ForeignKey[User, User]":
    """A column whose rows go with their account. The table's own indexes cover it."""
    return models.ForeignKey(
        User, models.CASCADE, db_index=False, related_name="+", verbose_name=label
    )
