"""Mastodon's Relationship: the function that writes it, and the serializer that describes it."""

from typing import Any

from rest_framework import serializers

from accounts.profiles.entities import AccountSerializer
from follows.relations.pairs import Stance
from follows.relations.selectors import Relationship, Status
from socialgraph.core.api.formats import Json


def relationship_json(relationship: Relationship) -> Json:
    return stances_json(relationship.account.id, relationship.mine, relationship.theirs)


def stances_json(account_id: int, mine: Stance, theirs: Stance) -> Json:
    is_tied = mine.follows or mine.requests
    return {
        "id": str(account_id),
        "status": Status.of(mine, theirs),
        "following": mine.follows,
        "followed_by": theirs.follows,
        "showing_reblogs": is_tied and mine.shows_reposts,
        "notifying": is_tied and mine.notifies,
        "daily_cap": mine.daily_cap,
        "blocking": mine.blocks,
        "blocked_by": theirs.blocks,
        "muting": mine.mutes,
        "muting_notifications": mine.mutes_notifications,
        "requested": mine.requests,
        "requested_by": theirs.requests,
        "domain_blocking": False,
        "endorsed": False,
        "languages": None,
        "note": "",
    }


class RelationshipSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="The other account's id.")
    status = serializers.ChoiceField([status.value for status in Status])
    following = serializers.BooleanField()
    followed_by = serializers.BooleanField()
    showing_reblogs = serializers.BooleanField()
    notifying = serializers.BooleanField()
    daily_cap = serializers.IntegerField(help_text="0 if there is none.")
    blocking = serializers.BooleanField()
    blocked_by = serializers.BooleanField()
    muting = serializers.BooleanField()
    muting_notifications = serializers.BooleanField()
    requested = serializers.BooleanField()
    requested_by = serializers.BooleanField()
    domain_blocking = serializers.BooleanField()
    endorsed = serializers.BooleanField()
    languages = serializers.ListField(child=serializers.CharField(), allow_null=True)
    note = serializers.CharField(allow_blank=True)


class ListedAccountSerializer(AccountSerializer):
    status = serializers.ChoiceField(
        [status.value for status in Status], required=False, help_text="With a token."
    )
