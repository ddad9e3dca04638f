from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import account_reference, owning_account
from core.db.models import Numbered

_HIDDEN_BY = ("is_dismissed", "is_undone", "is_silenced")
_IS_LIVE = Q(**dict.fromkeys(_HIDDEN_BY, False))


class Notification(Numbered):
    """Stored whatever the relationship is. What its recipient may see is judged at each reading."""

    class Kind(models.TextChoices):
        FOLLOW = "follow", _("follow")
        REQUEST = "follow_request", _("follow request")
        MENTION = "mention", _("mention or reply")
        REPOST = "reblog", _("repost")
        LIKE = "favourite", _("like")
        POST = "status", _("new post")
        QUOTE = "quote", _("quote")
        POLL = "poll", _("ended poll")
        APPROVED = "follow_approved", _("approved request")
        # From the site. Their actor is their recipient, so that they name no moderator.
        DECISION = "decision", _("decision about the account")
        HANDLED = "report_handled", _("handled report")
        REPORT = "report", _("new report")
        APPEAL = "appeal", _("new appeal")
        APPLICANT = "applicant", _("new applicant")
        UNSENT = "unsent", _("unsent scheduled post")
        JOIN_REQUEST = "join_request", _("request to join a group")

    # Mastodon's apps would not know them.
    OUR_OWN_KINDS = frozenset(
        {
            Kind.APPROVED,
            Kind.DECISION,
            Kind.HANDLED,
            Kind.REPORT,
            Kind.APPEAL,
            Kind.APPLICANT,
            Kind.UNSENT,
            Kind.JOIN_REQUEST,
        }
    )

    class Outcome(models.TextChoices):
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")

    recipient = account_reference(_("recipient"))
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    actor = account_reference(_("actor"))
    post_id = models.BigIntegerField(_("post"), default=0, help_text=_("0 if it concerns none."))
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    outcome = models.CharField(
        _("answer"), max_length=10, choices=Outcome, blank=True, default="", db_default=""
    )
    # Either way the row stays, so that doing the same again does not notify again.
    is_dismissed = models.BooleanField(_("dismissed"), default=False, db_default=False)
    is_undone = models.BooleanField(_("undone"), default=False, db_default=False)
    # A short cut, which keeps a flood out of the indexes: see `notifications.silencing`.
    is_silenced = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        db_table = "notification"
        verbose_name = _("notification")
        verbose_name_plural = _("notifications")
        constraints = [
            models.UniqueConstraint(
                fields=["actor", "recipient", "kind", "post_id"], name="notified_once"
            ),
        ]
        indexes = [
            models.Index(
                fields=["recipient", "id"], condition=_IS_LIVE, name="notification_received"
            ),
            models.Index(
                fields=["recipient", "kind", "id"], condition=_IS_LIVE, name="notification_by_kind"
            ),
            models.Index(
                fields=["recipient", "actor"],
                condition=Q(is_silenced=True),
                name="notification_silenced",
            ),
            models.Index(
                fields=["actor", "recipient", "is_silenced", "id"], name="notification_of_pair"
            ),
            models.Index(fields=["id"], condition=Q(kind="status"), name="notification_of_bells"),
            models.Index(fields=["post_id"], condition=Q(post_id__gt=0), name="notification_post"),
            # Also the one way to all of a recipient's, so it has no condition.
            models.Index(
                fields=["recipient", "kind", "post_id", *_HIDDEN_BY, "created_at"],
                name="notification_group",
            ),
        ]


class Marker(Numbered):
    """How far an account has read."""

    class Timeline(models.TextChoices):
        HOME = "home", _("home")
        PLACE = "place", _("last on screen in home")
        NOTIFICATIONS = "notifications", _("notifications")
        CLEARED = "cleared", _("notifications cleared")
        DIGEST = "digest", _("notifications mailed")
        REMINDER = "reminder", _("notifications reminded of")

    account = owning_account(_("account"))
    timeline = models.CharField(_("timeline"), max_length=20, choices=Timeline)
    last_read_id = models.BigIntegerField(_("last read"))
    version = models.BigIntegerField(_("version"), default=1)
    updated_at = models.DateTimeField(_("updated"), default=timezone.now)

    class Meta:
        db_table = "marker"
        verbose_name = _("marker")
        verbose_name_plural = _("markers")
        constraints = [models.UniqueConstraint(fields=["account", "timeline"], name="one_marker")]
