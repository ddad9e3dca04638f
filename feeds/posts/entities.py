"""Mastodon's Status: the function that writes it, and the serializer that describes it."""

from typing import Any

from rest_framework import serializers

from accounts.profiles.entities import AccountSerializer, account_json
from feeds.posts.selectors import Entry
from socialgraph.core.api.formats import Json, html, timestamp


def status_json(entry: Entry, origin: str) -> Json:
    post, account = entry.post, account_json(entry.author, origin)
    url = f"{account['url']}/{post.id}"
    return {
        "id": str(post.id),
        "uri": url,
        "url": url,
        "created_at": timestamp(post.created_at),
        "edited_at": None,
        "account": account,
        "content": html(post.text),
        "visibility": "public",
        "sensitive": False,
        "spoiler_text": "",
        "language": None,
        "in_reply_to_id": None,
        "in_reply_to_account_id": None,
        "reblog": None,
        "media_attachments": [],
        "mentions": [],
        "tags": [],
        "emojis": [],
        "replies_count": 0,
        "reblogs_count": 0,
        "favourites_count": 0,
        "poll": None,
        "card": None,
        "favourited": False,
        "reblogged": False,
        "bookmarked": False,
        "muted": False,
        "pinned": False,
        "filtered": [],
    }


class StatusSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    uri = serializers.URLField()
    url = serializers.URLField()
    created_at = serializers.DateTimeField()
    edited_at = serializers.DateTimeField(allow_null=True)
    account = AccountSerializer()
    content = serializers.CharField(help_text="HTML.")
    visibility = serializers.CharField()
    sensitive = serializers.BooleanField()
    spoiler_text = serializers.CharField(allow_blank=True)
    language = serializers.CharField(allow_null=True)
    in_reply_to_id = serializers.CharField(allow_null=True)
    in_reply_to_account_id = serializers.CharField(allow_null=True)
    reblog = serializers.DictField(allow_null=True)
    media_attachments = serializers.ListField()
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
    text = serializers.CharField(required=False, help_text="The source, in the answer to a delete.")
