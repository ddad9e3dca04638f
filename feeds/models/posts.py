"""`feeds/orm.py` has what `save` and `delete` do for posts.

Rows point at posts by plain id: a reply outlives its parent, and reposts and likes go in batches.
"""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import QuotePolicy, Visibility, account_reference, owning_account
from core.db.models import Numbered, ServiceModel, account_name
from core.text.languages import MAX_LANGUAGE_LENGTH, validate_language
from core.text.tokens import hashtags

# The least and the most that a site may set as a post's length.
USUAL_POST_LENGTH, MAX_POST_LENGTH = 500, 5_000
MAX_IMAGES = 4
MAX_REF_LENGTH = 255
MAX_DATA_BYTES = 8 * 1024
MAX_TOPICS = 25


# What anyone may read and repost, unless it is in a locked topic.
OPEN = frozenset({Visibility.PUBLIC, Visibility.UNLISTED})
IS_OPEN_SQL = f"visibility IN ('{Visibility.PUBLIC}', '{Visibility.UNLISTED}')"
IS_MESSAGE = Q(visibility=Visibility.DIRECT)
IS_NO_MESSAGE_SQL = f"visibility <> '{Visibility.DIRECT}'"
IN_PUBLIC_FEED = Q(visibility=Visibility.PUBLIC, original_id=None) & (
    Q(parent_author_id=None) | Q(parent_author_id=F("author"))
)
# What may be for someone who does not follow its author.
MAY_BE_FOR_STRANGERS = ~IS_MESSAGE & (
    Q(visibility__in=[Visibility.PUBLIC, Visibility.UNLISTED, Visibility.TOPICS])
    | ~Q(parent_author_id=None)
    | ~Q(mentions={})
)


def _count(name: Any) -> "models.PositiveBigIntegerField[int, int]":
    return models.PositiveBigIntegerField(name, default=0, db_default=0, editable=False)


def is_counted_field() -> "models.BooleanField[bool, bool]":
    return models.BooleanField(
        _("counted"),
        default=True,
        db_default=True,
        editable=False,
        help_text=_("While its account is suspended, it is left out of other posts' counts."),
    )


class ReplyPolicy(models.TextChoices):
    """Who may reply, besides a post's author and its addressees."""

    EVERYONE = "everyone", _("Everyone")
    FOLLOWERS = "followers", _("Followers")
    MUTUALS = "mutuals", _("Mutuals")
    MENTIONED = "mentioned", _("Only those I mention")


class Post(ServiceModel, Numbered):
    """A post, a reply, a repost or a message. Feeds are ordered by id, never by time."""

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
    # The topics that it is in: those it was sent to, its author if that is one, or its parent's.
    topic_ids = ArrayField(models.BigIntegerField(), default=list, db_default=[], editable=False)
    # A topic's repost of a post that was sent to it. Feeds show the post itself in its place.
    is_relay = models.BooleanField(default=False, db_default=False, editable=False)
    # The first post of a reply's thread, or the first message of a message's conversation.
    thread_id = models.BigIntegerField(null=True, editable=False)
    quoted_id = models.BigIntegerField(_("quote of post"), null=True, editable=False)
    is_quote_revoked = models.BooleanField(default=False, db_default=False, editable=False)
    # Nobody may quote a post from before there were quotes, until its author says so.
    quote_policy = models.CharField(
        _("who may quote it"),
        max_length=10,
        choices=QuotePolicy,
        default=QuotePolicy.NOBODY,
        db_default=QuotePolicy.NOBODY,
        editable=False,
    )
    reply_policy = models.CharField(
        _("who may reply"),
        max_length=10,
        choices=ReplyPolicy,
        default=ReplyPolicy.EVERYONE,
        db_default=ReplyPolicy.EVERYONE,
        editable=False,
    )
    poll_id = models.BigIntegerField(_("poll"), null=True, editable=False)
    # A `feeds.posts.cache.Card`.
    card = models.JSONField(_("link card"), null=True, editable=False)
    pinned_at = models.DateTimeField(_("pinned"), null=True, editable=False)
    # By the name as it was written, in lower case, so that a mention survives a change of name.
    mentions = models.JSONField(default=dict, db_default={}, editable=False)
    # False for posts from before mentions and replies gave access: they keep their audience.
    admits_addressees = models.BooleanField(default=True, db_default=True, editable=False)
    image_ids = ArrayField(models.BigIntegerField(), default=list, db_default=[], editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    edited_at = models.DateTimeField(_("edited"), null=True, editable=False)
    # Among its author's posts of that UTC day, for daily caps. A reply to someone else has 0.
    place_in_day = models.PositiveIntegerField(default=1, db_default=1, editable=False)
    # A JSON object. As text it keeps its order, and can hold what `jsonb` refuses or rounds.
    data = models.TextField(_("data"), default="", db_default="", editable=False)
    # Unique for its author, by the lock of the author's quota: an earlier release stored repeats.
    ref = models.CharField(max_length=MAX_REF_LENGTH, default="", db_default="", editable=False)
    # Never cleared. It spares most pages a look at their reader's bookmarks.
    was_bookmarked = models.BooleanField(default=False, db_default=False, editable=False)
    # The same for muted threads, on a thread's first post. A reply is always looked up.
    was_muted = models.BooleanField(default=False, db_default=False, editable=False)
    request_key = models.UUIDField(null=True, editable=False)

    reply_count = _count(_("replies"))
    repost_count = _count(_("reposts"))
    quote_count = _count(_("quotes"))
    like_count = _count(_("likes"))
    view_count = _count(_("views"))
    is_counted = is_counted_field()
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
            models.Index(fields=["author", "id"], condition=~IS_MESSAGE, name="post_in_feeds"),
            models.Index(
                fields=["author", "id"], condition=MAY_BE_FOR_STRANGERS, name="post_for_strangers"
            ),
            models.Index(fields=["thread_id", "id"], condition=IS_MESSAGE, name="messages"),
            models.Index(fields=["quoted_id", "id"], condition=~Q(quoted_id=None), name="quotes"),
            models.Index(fields=["author"], condition=~Q(quoted_id=None), name="quotes_by_author"),
            models.Index(fields=["author", "ref"], condition=~Q(ref=""), name="post_by_ref"),
            models.Index(fields=["poll_id"], condition=~Q(poll_id=None), name="post_by_poll"),
            models.Index(fields=["author"], condition=~Q(pinned_at=None), name="pins"),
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

    @property
    def is_message(self) -> bool:
        return self.visibility == Visibility.DIRECT

    @property
    def public_tags(self) -> list[str]:
        """The hashtags whose feeds have it."""
        return hashtags(self.text) if self.visibility == Visibility.PUBLIC else []

    @property
    def addressee_ids(self) -> set[int]:
        """Whom it mentions or answers."""
        return {*self.mentions.values(), *filter(None, [self.parent_author_id])}


class PostVersion(Numbered):
    """What a post said until an edit."""

    post_id = models.BigIntegerField(_("post"), db_index=True)
    text = models.TextField(_("text"))
    warning = models.TextField(_("content warning"))
    sensitive = models.BooleanField(_("hide the images"))
    mentions = models.JSONField(editable=False)
    image_ids = ArrayField(models.BigIntegerField(), editable=False)
    poll_options = ArrayField(models.TextField(), verbose_name=_("options"))
    created_at = models.DateTimeField(_("written"))

    class Meta:
        db_table = "post_version"
        verbose_name = _("earlier version")
        verbose_name_plural = _("earlier versions")


class ScheduledPost(Numbered):
    author = owning_account(_("author"))
    due_at = models.DateTimeField(_("due"))
    # What `publish` is to be given, so renaming a parameter of that needs a data migration.
    terms = models.JSONField(_("post"))
    request_key = models.UUIDField(null=True, editable=False)
    is_queued = models.BooleanField(_("on its way"), default=False)
    fault = models.TextField(_("why it was not sent"), blank=True)

    class Meta:
        db_table = "scheduled_post"
        verbose_name = _("scheduled post")
        verbose_name_plural = _("scheduled posts")
        indexes = [
            models.Index(fields=["author", "id"], name="scheduled_by_author"),
            models.Index(fields=["due_at"], condition=Q(is_queued=False), name="scheduled_due"),
        ]


class DeletedReply(Numbered):
    """Joins a deleted reply's own replies to its thread."""

    id = models.BigIntegerField(_("post"), primary_key=True)
    parent_id = models.BigIntegerField(_("in reply to post"))

    class Meta:
        db_table = "deleted_reply"
        verbose_name = _("deleted reply")
        verbose_name_plural = _("deleted replies")
        indexes = [models.Index(fields=["parent_id", "id"], name="deleted_replies")]


class NarrowDeletion(Numbered):
    """When an account last deleted a post for mutuals, or one for topics: see `app_visibility`."""

    author = owning_account(_("author"))
    visibility = models.CharField(_("visibility"), max_length=10)
    deleted_at = models.DateTimeField(_("deleted"), default=timezone.now)

    class Meta:
        db_table = "narrow_deletion"
        verbose_name = _("deletion of a post for mutuals or topics")
        verbose_name_plural = _("deletions of posts for mutuals or topics")
        constraints = [
            models.UniqueConstraint(fields=["author", "visibility"], name="last_narrow_deletion")
        ]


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
