"""Mastodon's Relationship: the function that writes it, and the serializer that describes it."""

from typing import Any

from rest_framework import serializers

from follows.relations.selectors import Relationship, Status
from socialgraph.core.api.formats import Json


def relationship_json(relationship: Relationship) -> Json:
    mine, theirs = relationship.mine, relationship.theirs
    return {
        "id": str(relationship.account.id),
        "status": relationship.status,
        "following": mine.follows,
        "followed_by": theirs.follows,
        "showing_reblogs": mine.follows,
        "notifying": False,
        "blocking": False,
        "blocked_by": False,
        "muting": False,
        "muting_notifications": False,
        "requested": False,
        "requested_by": False,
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
