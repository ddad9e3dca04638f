"""Mastodon's Account: the function that writes it, and the serializer that describes it."""

from functools import cache, lru_cache
from typing import Any

from django.templatetags.static import static
from rest_framework import serializers

from accounts import names
from accounts.cache import Account
from accounts.models import Visibility
from socialgraph.core.api.formats import Json, timestamp
from socialgraph.core.text import markup

_static = cache(static)


def account_json(account: Account, origin: str) -> Json:
    url = f"{origin}/@{account.username}"
    avatar = origin + (account.avatar_address or _static("site/avatar.png"))
    header = origin + (account.header_address or _static("site/header.png"))
    counts = account.counts
    return {
        "id": str(account.id),
        "username": account.username,
        "acct": account.username,
        "url": url,
        "uri": url,
        "display_name": account.display_name,
        "note": bio_html(account.bio, origin),
        "avatar": avatar,
        "avatar_static": avatar,
        "header": header,
        "header_static": header,
        "locked": account.locked,
        "hide_collections": account.hides_lists,
        "suspended": account.suspended,
        "bot": False,
        "group": False,
        "discoverable": account.discoverable,
        "created_at": timestamp(account.created_at),
        "last_status_at": counts.last_post_at and counts.last_post_at.date().isoformat(),
        "statuses_count": counts.posts,
        "followers_count": counts.followers,
        "following_count": counts.following,
        "fields": [],
        "emojis": [],
        "roles": [],
    }


@lru_cache(maxsize=1_024)
def bio_html(bio: str, origin: str) -> str:
    """A mention leads to whoever has that name: to look it up would slow every list of accounts."""
    return markup.linked(bio, origin, lambda name: name if names.is_valid(name) else None)


def mastodon_visibility(visibility: str) -> str:
    """Apps refuse a visibility that they do not know."""
    return "private" if visibility == Visibility.MUTUALS else visibility


def credential_account_json(account: Account, origin: str, *, follow_requests: int) -> Json:
    return {
        **account_json(account, origin),
        "source": {
            "note": account.bio,
            "fields": [],
            "privacy": mastodon_visibility(account.default_visibility),
            "audience": account.default_visibility,
            "sensitive": False,
            "language": "",
            "follow_requests_count": follow_requests,
            "hide_collections": account.hides_lists,
            "discoverable": account.discoverable,
        },
        "role": {"id": "0", "name": "", "color": "", "permissions": "0", "highlighted": False},
    }


class AccountSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    username = serializers.CharField()
    acct = serializers.CharField()
    url = serializers.URLField()
    uri = serializers.URLField()
    display_name = serializers.CharField(allow_blank=True)
    note = serializers.CharField(allow_blank=True, help_text="The bio, as HTML.")
    avatar = serializers.URLField()
    avatar_static = serializers.URLField()
    header = serializers.URLField()
    header_static = serializers.URLField()
    locked = serializers.BooleanField()
    hide_collections = serializers.BooleanField(help_text="Whether it hides its two lists.")
    suspended = serializers.BooleanField()
    bot = serializers.BooleanField()
    group = serializers.BooleanField()
    discoverable = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    last_status_at = serializers.DateField(allow_null=True)
    statuses_count = serializers.IntegerField()
    followers_count = serializers.IntegerField()
    following_count = serializers.IntegerField()
    fields = serializers.ListField()  # type: ignore[assignment]  # The metaclass moves it aside.
    emojis = serializers.ListField()
    roles = serializers.ListField()


class CredentialAccountSerializer(AccountSerializer):
    source = serializers.DictField()  # type: ignore[assignment]  # The metaclass moves it aside.
    role = serializers.DictField()
