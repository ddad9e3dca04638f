"""The same fields as ours, as one writes them with DRF."""

from typing import Any

from django.utils.html import linebreaks
from rest_framework import serializers

from accounts.models import User
from bench.support.client import HOST
from feeds.models import Post

ORIGIN = f"http://{HOST}"
AVATAR, HEADER = (f"{ORIGIN}/static/site/{name}.png" for name in ("avatar", "header"))


class Constants(serializers.ModelSerializer[Any]):
    """What the peers know nothing of costs them nothing."""

    CONSTANTS: dict[str, Any]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(instance) | self.CONSTANTS


class AccountSerializer(Constants):
    CONSTANTS = {
        **dict.fromkeys(["avatar", "avatar_static"], AVATAR),
        **dict.fromkeys(["header", "header_static"], HEADER),
        **dict.fromkeys(["suspended", "bot", "group"], False),
        "indexable": True,
        **{name: [] for name in ("fields", "emojis", "roles")},
    }

    id = serializers.CharField()
    acct = serializers.CharField(source="username")
    url = serializers.SerializerMethodField()
    uri = serializers.SerializerMethodField("get_url")
    note = serializers.CharField(source="bio")
    hide_collections = serializers.BooleanField(source="hides_lists")
    created_at = serializers.DateTimeField(source="date_joined")
    last_status_at = serializers.DateTimeField("%Y-%m-%d", source="stat.last_post_at")
    statuses_count = serializers.IntegerField(source="stat.post_count")
    followers_count = serializers.IntegerField(source="stat.follower_count")
    following_count = serializers.IntegerField(source="stat.following_count")

    class Meta:
        model = User
        fields = (
            *("id", "username", "acct", "url", "uri", "display_name", "note", "locked"),
            *("hide_collections", "discoverable", "created_at", "last_status_at"),
            *("statuses_count", "followers_count", "following_count"),
        )

    def get_url(self, user: User) -> str:
        return f"{ORIGIN}/@{user.username}"


class PostSerializer(Constants):
    CONSTANTS = {
        **dict.fromkeys(["reblog", "poll", "card", "quote", "ref", "language", "data"]),
        "to": [],
        "quote_approval": {"automatic": ["public"], "manual": [], "current_user": "automatic"},
        **{"quotes_count": 0, "reply_policy": "everyone", "may_reply": True},
        **dict.fromkeys(["favourited", "reblogged", "bookmarked", "muted", "pinned"], False),
        **{name: [] for name in ("media_attachments", "mentions", "tags", "emojis", "filtered")},
    }

    id = serializers.CharField()
    url = serializers.SerializerMethodField()
    uri = serializers.SerializerMethodField("get_url")
    account = AccountSerializer(source="author")
    content = serializers.SerializerMethodField()
    audience = serializers.CharField(source="visibility")
    spoiler_text = serializers.CharField(source="warning")
    in_reply_to_id = serializers.CharField(source="parent_id")
    in_reply_to_account_id = serializers.CharField(source="parent_author_id")
    replies_count = serializers.IntegerField(source="reply_count")
    reblogs_count = serializers.IntegerField(source="repost_count")
    favourites_count = serializers.IntegerField(source="like_count")

    class Meta:
        model = Post
        fields = (
            *("id", "url", "uri", "created_at", "edited_at", "account", "content", "visibility"),
            *("audience", "sensitive", "spoiler_text", "in_reply_to_id", "in_reply_to_account_id"),
            *("replies_count", "reblogs_count", "favourites_count"),
        )

    def get_url(self, post: Post) -> str:
        return f"{ORIGIN}/@{post.author.username}/{post.pk}"

    def get_content(self, post: Post) -> str:
        return linebreaks(post.text, autoescape=True)


def status(following: bool, followed_by: bool) -> str:
    return ("none", "following", "follower", "mutual")[following + 2 * followed_by]


def relationship(other: User, following: bool, followed_by: bool) -> dict[str, Any]:
    return {
        "id": str(other.pk),
        "status": status(following, followed_by),
        "following": following,
        "followed_by": followed_by,
        "showing_reblogs": following,
        "daily_cap": 0,
        "languages": None,
        "note": "",
        **dict.fromkeys(["notifying", "blocking", "blocked_by", "muting", "endorsed"], False),
        **dict.fromkeys(["muting_notifications", "requested", "requested_by"], False),
        "domain_blocking": False,
    }
