"""Mastodon's Status: the function that writes it, and the serializer that describes it."""

from typing import Any

from rest_framework import serializers

from accounts.cache import Account
from accounts.profiles.entities import AccountSerializer, account_json, mastodon_visibility
from feeds.media.entities import MediaAttachmentSerializer, attachment_json
from feeds.posts import text
from feeds.posts.selectors import Entry
from socialgraph.core.api.formats import Json, timestamp


def status_json(entry: Entry, origin: str) -> Json:
    post, account = entry.post, account_json(entry.author, origin)
    url = f"{account['url']}/{post.id}"
    holder_id = None if post.is_open else entry.viewer_id
    return {
        "id": str(post.id),
        "uri": url,
        "url": url,
        "created_at": timestamp(post.created_at),
        "edited_at": post.edited_at and timestamp(post.edited_at),
        "account": account,
        "content": text.as_html(post.text, entry.mentions, origin),
        "visibility": mastodon_visibility(post.visibility),
        "audience": post.visibility,
        "sensitive": post.sensitive or bool(post.warning),
        "spoiler_text": post.warning,
        "language": post.language or None,
        "in_reply_to_id": post.parent_id and str(post.parent_id),
        "in_reply_to_account_id": post.parent_author_id and str(post.parent_author_id),
        "reblog": entry.original and status_json(entry.original, origin),
        "media_attachments": [attachment_json(each, origin, holder_id) for each in post.pictures],
        "mentions": [_mention_json(each, origin) for each in entry.mentions.values()],
        "tags": [
            {"name": name, "url": origin + text.tag_address(name)}
            for name in text.hashtags(post.text)
        ],
        "emojis": [],
        "replies_count": post.reply_count,
        "reblogs_count": post.repost_count,
        "favourites_count": post.like_count,
        "poll": None,
        "card": None,
        "favourited": entry.liked,
        "reblogged": entry.reposted,
        "bookmarked": entry.bookmarked,
        "muted": False,
        "pinned": False,
        "filtered": [],
        "ref": post.ref or None,
    }


def _mention_json(account: Account, origin: str) -> Json:
    name = account.username
    return {"id": str(account.id), "username": name, "acct": name, "url": f"{origin}/@{name}"}


class StatusSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    uri = serializers.URLField()
    url = serializers.URLField()
    created_at = serializers.DateTimeField()
    edited_at = serializers.DateTimeField(allow_null=True)
    account = AccountSerializer()
    content = serializers.CharField(allow_blank=True, help_text="HTML.")
    visibility = serializers.CharField()
    audience = serializers.CharField(help_text="As `visibility`, but it can be `mutuals`.")
    sensitive = serializers.BooleanField()
    spoiler_text = serializers.CharField(allow_blank=True)
    language = serializers.CharField(allow_null=True)
    in_reply_to_id = serializers.CharField(allow_null=True)
    in_reply_to_account_id = serializers.CharField(allow_null=True)
    reblog = serializers.DictField(allow_null=True)
    media_attachments = MediaAttachmentSerializer(many=True)
    mentions = serializers.ListField()
    tags = serializers.ListField()
    emojis = serializers.ListField()
    replies_count = serializers.IntegerField()
    reblogs_count = serializers.IntegerField()
    favourites_count = serializers.IntegerField()
    poll = serializers.DictField(allow_null=True)
    card = serializers.DictField(allow_null=True)
    favourited = serializers.BooleanField()
    reblogged = serializers.BooleanField()
    bookmarked = serializers.BooleanField()
    muted = serializers.BooleanField()
    pinned = serializers.BooleanField()
    filtered = serializers.ListField()
    ref = serializers.CharField(allow_null=True)
    text = serializers.CharField(required=False, help_text="The source, in the answer to a delete.")
