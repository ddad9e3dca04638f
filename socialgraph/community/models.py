import secrets

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext_lazy as _

from accounts.models import MAX_DISPLAY_NAME_LENGTH, User, owning_account
from core.db.models import Numbered
from core.text.fields import LineField, MultilineField
from feeds.models import MAX_POST_LENGTH, USUAL_POST_LENGTH

MAX_REASON_LENGTH = 500
MAX_PACK_TITLE, MAX_PACK_DESCRIPTION = 60, 300


class SiteProfile(models.Model):
    """What the site says of itself. There is one row at most, and the defaults serve until then."""

    ID = 1

    class SignUp(models.TextChoices):
        OPEN = "open", _("open to all")
        INVITATION = "invitation", _("by invitation")
        APPROVAL = "approval", _("by approval, or invitation")
        CLOSED = "closed", _("closed")

    class Access(models.TextChoices):
        PUBLIC = "public", _("anyone can read what is public")
        MEMBERS = "members", _("members only")

    name = LineField(_("name"), max_length=40, default="socialgraph")
    logo = models.CharField(max_length=40, blank=True, editable=False)
    description = MultilineField(_("description"), max_length=500, blank=True)
    rules = MultilineField(
        _("rules"), max_length=5_000, blank=True, help_text=_("One on each line.")
    )
    terms = MultilineField(_("terms"), max_length=50_000, blank=True)
    contact_email = models.EmailField(_("contact address"), blank=True)
    sign_up = models.CharField(
        _("sign-up"),
        max_length=10,
        choices=SignUp,
        default=SignUp.OPEN,
        help_text=_(
            "While it is open to all, anyone can join and read, even on a members-only site."
        ),
    )
    access = models.CharField(
        _("access"),
        max_length=10,
        choices=Access,
        default=Access.PUBLIC,
        help_text=_("Opening a site shows visitors all that its members have posted as public."),
    )
    members_invite = models.BooleanField(_("members can invite"), default=False)
    newcomers_follow = ArrayField(models.BigIntegerField(), default=list, blank=True)
    post_length = models.PositiveIntegerField(
        _("characters in a post"),
        default=USUAL_POST_LENGTH,
        validators=[MinValueValidator(USUAL_POST_LENGTH), MaxValueValidator(MAX_POST_LENGTH)],
        help_text=_("From 500 to 5,000."),
    )
    link_cards = models.BooleanField(
        _("link cards"),
        default=True,
        help_text=_("The site fetches the first link in a post, and shows its title and picture."),
    )

    class Meta:
        db_table = "site_profile"
        verbose_name = _("site settings")
        verbose_name_plural = _("site settings")

    def __str__(self) -> str:
        return self.name


class Announcement(models.Model):
    text = MultilineField(_("text"), max_length=MAX_POST_LENGTH)
    ends_at = models.DateTimeField(
        _("ends"), null=True, blank=True, help_text=_("Until then it stands at the top of home.")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    updated_at = models.DateTimeField(_("updated"), auto_now=True)
    mailed_at = models.DateTimeField(_("sent by email"), null=True, editable=False)

    class Meta:
        db_table = "announcement"
        verbose_name = _("announcement")
        verbose_name_plural = _("announcements")

    def __str__(self) -> str:
        return Truncator(" ".join(self.text.split())).chars(60)


class AnnouncementDismissal(Numbered):
    account = owning_account(_("account"))
    announcement = models.ForeignKey(Announcement, models.CASCADE, related_name="dismissals")

    class Meta:
        db_table = "announcement_dismissal"
        verbose_name = _("dismissed announcement")
        verbose_name_plural = _("dismissed announcements")
        constraints = [
            models.UniqueConstraint(fields=["account", "announcement"], name="announced_once")
        ]


class StarterPack(models.Model):
    """A named set of accounts, to be followed in one press."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("owner"))
    title = LineField(_("title"), max_length=MAX_PACK_TITLE)
    description = MultilineField(_("description"), max_length=MAX_PACK_DESCRIPTION, blank=True)

    class Meta:
        db_table = "starter_pack"
        verbose_name = _("starter pack")
        verbose_name_plural = _("starter packs")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("pack", args=[self.pk])


class PackMember(Numbered):
    pack = models.ForeignKey(StarterPack, models.CASCADE, db_index=False, related_name="members")
    account = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("account"))
    # The row stays, so that the pack's owner cannot add them again.
    has_left = models.BooleanField(_("has left"), default=False)

    class Meta:
        db_table = "pack_member"
        verbose_name = _("member of a starter pack")
        verbose_name_plural = _("members of starter packs")
        constraints = [models.UniqueConstraint(fields=["pack", "account"], name="packed_once")]


def new_code() -> str:
    return secrets.token_hex(10)


class Invitation(models.Model):
    """A link for whoever has it or, with an address, for the one person who is sent it."""

    class Mail(models.TextChoices):
        WAITING = "waiting", _("Waiting to be sent")
        SENT = "sent", _("Sent")
        REFUSED = "refused", _("The mail server refused the address")
        OPENED = "opened", _("Opened")

    code = models.CharField(_("code"), max_length=20, unique=True, default=new_code, editable=False)
    note = LineField(_("note"), max_length=100, blank=True)
    uses_left = models.PositiveIntegerField(_("uses left"), default=1)
    expires_at = models.DateTimeField(_("ends"), null=True, blank=True)
    inviter = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        editable=False,
        db_index=False,
        related_name="+",
        verbose_name=_("inviter"),
    )
    pack = models.ForeignKey(StarterPack, models.SET_NULL, null=True, editable=False)
    name = LineField(_("name"), max_length=MAX_DISPLAY_NAME_LENGTH, default="", editable=False)
    email = models.EmailField(_("email address"), default="", editable=False, db_index=True)
    mail = models.CharField(_("email"), max_length=10, choices=Mail, default="", editable=False)
    is_withdrawn = models.BooleanField(_("withdrawn"), default=False, editable=False)
    joined = models.PositiveIntegerField(_("joined"), default=0, editable=False)

    class Meta:
        db_table = "invitation"
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")
        indexes = [models.Index(fields=["inviter", "id"], name="invitation_by_inviter")]

    def __str__(self) -> str:
        return self.note or self.name or f"{capfirst(self._meta.verbose_name)} {self.pk}"

    @property
    def link(self) -> str:
        return f"{settings.SOCIALGRAPH_URL}{reverse('invitation', args=[self.code])}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def state(self) -> str:
        if self.is_withdrawn:
            return str(_("Withdrawn"))
        if not self.uses_left:
            return str(_("Joined") if self.email else _("Used up"))
        if self.has_expired:
            return str(_("Expired"))
        return self.get_mail_display() or str(_("Can be used"))


class SignUpRequest(Numbered):
    """An account that awaits approval."""

    account = models.OneToOneField(
        User, models.CASCADE, related_name="+", verbose_name=_("account")
    )
    reason = MultilineField(_("reason"), max_length=MAX_REASON_LENGTH)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        db_table = "sign_up_request"
        verbose_name = _("sign-up request")
        verbose_name_plural = _("sign-up requests")
