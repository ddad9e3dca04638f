"""`feeds/orm.py` has what `save` and `delete` do for posts and likes.

Rows point at posts by plain id: a reply outlives its parent, and reposts and likes go in batches.
"""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User, Visibility, account_reference, owning_account
from core.db.models import Numbered, ServiceModel, account_name
from core.text.fields import LineField
from core.text.languages import MAX_LANGUAGE_LENGTH, validate_language
from core.text.tokens import MAX_TAG_LENGTH

# The least and the most that a site may set as a post's length.
USUAL_POST_LENGTH, MAX_POST_LENGTH = 500, 5_000
MAX_IMAGES = 4
MAX_DESCRIPTION_LENGTH = 1_500
MAX_REF_LENGTH = 255


# What anyone may read, and repost.
OPEN = frozenset({Visibility.PUBLIC, Visibility.UNLISTED})
IN_PUBLIC_FEED = Q(visibility=Visibility.PUBLIC, original_id=None) & (
    Q(parent_author_id=None) | Q(parent_author_id=F("author"))
)


def _count(name: Any) -> "models.PositiveBigIntegerField[int, int]":
    return models.PositiveBigIntegerField(name, default=0, db_default=0, editable=False)


def _is_counted() -> "models.BooleanField[bool, bool]":
    return models.BooleanField(
        _("counted"),
        default=True,
        db_default=True,
        editable=False,
        help_text=_("While its account is suspended, it is left out of other posts' counts."),
    )


class Post(ServiceModel, Numbered):
    """A post, which may be a reply or a repost. Feeds are ordered by id, never by time."""

    author = account_reference(_("author"))
    text = models.TextField(_("text"), blank=True, default="", db_default="")
    warning = models.TextField(_("content warning"), blank=True, default="", db_default="")
    sensitive = models.BooleanField(_("hide the images"), default=False, db_default=False)
    language = models.CharField(
        _("language"),
        max_length=MAX_LANGUAGE_LENGTH,
        validators=[validate_language],
        blank=True,
        default="",
        db_default="",
    )
    visibility = models.CharField(
        _("visibility"),
        max_length=10,
        choices=Visibility,
        default=Visibility.PUBLIC,
        db_default=Visibility.PUBLIC,
    )
    parent_id = models.BigIntegerField(_("in reply to post"), null=True, blank=True)
    parent_author_id = models.BigIntegerField(_("in reply to account"), null=True, editable=False)
    original_id = models.BigIntegerField(_("repost of post"), null=True, blank=True)
    # By the name as it was written, in lower case, so that a mention survives a change of name.
    mentions = models.JSONField(default=dict, db_default={}, editable=False)
    # False for posts from before mentions and replies gave access: they keep their audience.
    admits_addressees = models.BooleanField(default=True, db_default=True, editable=False)
    image_ids = ArrayField(models.BigIntegerField(), default=list, db_default=[], editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    edited_at = models.DateTimeField(_("edited"), null=True, editable=False)
    # Among its author's posts of that UTC day, for daily caps. A reply to someone else has 0.
    place_in_day = models.PositiveIntegerField(default=1, db_default=1, editable=False)
    ref = models.CharField(max_length=MAX_REF_LENGTH, default="", db_default="", editable=False)
    # Never cleared. It spares most pages a look at their reader's bookmarks.
    was_bookmarked = models.BooleanField(default=False, db_default=False, editable=False)
    request_key = models.UUIDField(null=True, editable=False)

    reply_count = _count(_("replies"))
    repost_count = _count(_("reposts"))
    like_count = _count(_("likes"))
    view_count = _count(_("views"))
    is_counted = _is_counted()
    awaits_push = models.BooleanField(
        _("awaits push"),
        default=False,
        db_default=False,
        editable=False,
        help_text=_("Until it is in every inbox, readers take it from the pull list."),
    )

    class Meta:
        db_table = "post"
        verbose_name = _("post")
        verbose_name_plural = _("posts")
        constraints = [
            models.UniqueConstraint(
                fields=["author", "original_id"],
                condition=~Q(original_id=None),
                name="repost_once",
                violation_error_message=_("This account has already reposted that post."),
            ),
        ]
        indexes = [
            models.Index(fields=["author", "id"], name="post_by_author"),
            models.Index(fields=["id"], condition=Q(awaits_push=True), name="post_pull_list"),
            models.Index(fields=["id"], condition=IN_PUBLIC_FEED, name="post_public"),
            models.Index(fields=["parent_id", "id"], condition=~Q(parent_id=None), name="replies"),
            models.Index(
                fields=["author", "parent_author_id"],
                condition=~Q(parent_author_id=None),
                name="replies_to_account",
            ),
            models.Index(
                fields=["original_id", "id"], condition=~Q(original_id=None), name="reposts"
            ),
            models.Index(
                fields=["author", "id"], condition=Q(is_counted=False), name="post_uncounted"
            ),
            models.Index(
                fields=["author", "request_key"],
                condition=~Q(request_key=None),
                name="post_retried",
            ),
        ]

    def __str__(self) -> str:
        """The admin's log keeps this after the post is gone, so it holds none of its text."""
        return _("A post by %(name)s") % {"name": account_name(self, "author")}

    def get_absolute_url(self) -> str:
        return reverse("post", args=[self.author.username, self.pk])

    @property
    def answers_another(self) -> bool:
        return self.parent_author_id not in (None, self.author_id)


class DeletedReply(Numbered):
    """Joins a deleted reply's own replies to its thread."""

    id = models.BigIntegerField(_("post"), primary_key=True)
    parent_id = models.BigIntegerField(_("in reply to post"))

    class Meta:
        db_table = "deleted_reply"
        verbose_name = _("deleted reply")
        verbose_name_plural = _("deleted replies")
        indexes = [models.Index(fields=["parent_id", "id"], name="deleted_replies")]


class MutualsDeletion(Numbered):
    """When an account last deleted a post for mutuals. `app_visibility` says what for."""

    author = models.OneToOneField(
        User, models.CASCADE, primary_key=True, related_name="+", verbose_name=_("author")
    )
    deleted_at = models.DateTimeField(_("deleted"), default=timezone.now)

    class Meta:
        db_table = "mutuals_deletion"
        verbose_name = _("deletion of a post for mutuals")
        verbose_name_plural = _("deletions of posts for mutuals")


class PostTally(Numbered):
    """How many posts an account made on a UTC day, deleted ones included."""

    author = owning_account(_("author"))
    day = models.DateField(_("day"))
    posts = models.PositiveIntegerField(_("posts"))
    places = models.PositiveIntegerField(
        _("places"), default=0, help_text=_("The posts that daily caps count.")
    )

    class Meta:
        db_table = "post_tally"
        verbose_name = _("daily tally")
        verbose_name_plural = _("daily tallies")
        constraints = [models.UniqueConstraint(fields=["author", "day"], name="one_tally_a_day")]
        indexes = [models.Index(fields=["day"], name="tally_by_day")]


class Hashtag(models.Model):
    """A tag in a public post."""

    name = models.CharField(_("name"), max_length=MAX_TAG_LENGTH)
    post_id = models.BigIntegerField(_("post"), db_index=True)

    class Meta:
        db_table = "hashtag"
        verbose_name = _("hashtag")
        verbose_name_plural = _("hashtags")
        constraints = [models.UniqueConstraint(fields=["name", "post_id"], name="tagged_once")]

    def __str__(self) -> str:
        return f"#{self.name}"


class Like(ServiceModel, Numbered):
    account = account_reference(_("account"))
    post_id = models.BigIntegerField(_("post"))
    is_counted = _is_counted()

    class Meta:
        db_table = "post_like"
        verbose_name = _("like")
        verbose_name_plural = _("likes")
        constraints = [models.UniqueConstraint(fields=["account", "post_id"], name="like_once")]
        indexes = [
            models.Index(fields=["account", "id"], name="like_by_account"),
            models.Index(fields=["post_id", "id"], name="like_by_post"),
        ]


class Bookmark(Numbered):
    account = owning_account(_("account"))
    post_id = models.BigIntegerField(_("post"), db_index=True)

    class Meta:
        db_table = "bookmark"
        verbose_name = _("bookmark")
        verbose_name_plural = _("bookmarks")
        constraints = [models.UniqueConstraint(fields=["account", "post_id"], name="bookmark_once")]
        indexes = [models.Index(fields=["account", "id"], name="bookmark_by_account")]


class Image(models.Model):
    """An upload. Its two files are in Django's storage, under `name`."""

    owner = account_reference(_("owner"))
    post_id = models.BigIntegerField(_("post"), null=True, editable=False, db_index=True)
    name = models.CharField(_("file name"), max_length=40, unique=True, editable=False)
    width = models.PositiveIntegerField(_("width"), editable=False)
    height = models.PositiveIntegerField(_("height"), editable=False)
    description = LineField(_("alt text"), max_length=MAX_DESCRIPTION_LENGTH, blank=True)
    blurhash = models.CharField(max_length=40, default="", db_default="", editable=False)
    focus = ArrayField(models.FloatField(), default=list, db_default=[], editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    detached_at = models.DateTimeField(_("left its post"), null=True, editable=False)

    class Meta:
        db_table = "image"
        verbose_name = _("image")
        verbose_name_plural = _("images")
        indexes = [models.Index(fields=["owner"], condition=Q(post_id=None), name="image_unused")]

    def __str__(self) -> str:
        return self.name


class Notification(Numbered):
    """Stored whatever the relationship is. What its recipient may see is judged at each reading."""

    class Kind(models.TextChoices):
        FOLLOW = "follow", _("follow")
        REQUEST = "follow_request", _("follow request")
        MENTION = "mention", _("mention or reply")
        REPOST = "reblog", _("repost")
        LIKE = "favourite", _("like")
        POST = "status", _("new post")
        APPROVED = "follow_approved", _("approved request")
        # From the site. Their actor is their recipient, so that they name no moderator.
        DECISION = "decision", _("decision about the account")
        HANDLED = "report_handled", _("handled report")
        REPORT = "report", _("new report")
        APPEAL = "appeal", _("new appeal")
        APPLICANT = "applicant", _("new applicant")

    # Mastodon's apps would not know them.
    OUR_OWN_KINDS = frozenset(
        {Kind.APPROVED, Kind.DECISION, Kind.HANDLED, Kind.REPORT, Kind.APPEAL, Kind.APPLICANT}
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
            models.Index(fields=["recipient", "id"], name="notification_received"),
            models.Index(fields=["recipient", "kind", "id"], name="notification_by_kind"),
            models.Index(fields=["post_id"], condition=Q(post_id__gt=0), name="notification_post"),
            models.Index(
                fields=["recipient", "kind", "post_id", "created_at"], name="notification_group"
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


class DailyFigures(Numbered):
    """An account's insights for one UTC day."""

    account = owning_account(_("account"))
    day = models.DateField(_("day"))
    followers = models.BigIntegerField(
        _("followers"), null=True, help_text=_("At the day's end, if the count had changed.")
    )
    views = models.BigIntegerField(_("views"), default=0, db_default=0)

    class Meta:
        db_table = "daily_figures"
        verbose_name = _("day's figures")
        verbose_name_plural = _("days' figures")
        constraints = [models.UniqueConstraint(fields=["account", "day"], name="figures_of_a_day")]


class ViewBucket(Numbered):
    """Which batch of views was last moved here from one of Redis's buckets."""

    slot = models.SmallIntegerField(_("slot"), primary_key=True)
    last_batch = models.CharField(_("last batch"), max_length=32)

    class Meta:
        db_table = "view_bucket"
        verbose_name = _("view bucket")
        verbose_name_plural = _("view buckets")


class FollowerSketch(Numbered):
    """A HyperLogLog of an account's followers, up to one follow."""

    account = models.OneToOneField(
        User, models.CASCADE, primary_key=True, related_name="+", verbose_name=_("account")
    )
    registers = models.BinaryField()
    last_follow_id = models.BigIntegerField(_("last follow"))
    built_at = models.DateTimeField(_("built"))

    class Meta:
        db_table = "follower_sketch"
        verbose_name = _("follower sketch")
        verbose_name_plural = _("follower sketches")
