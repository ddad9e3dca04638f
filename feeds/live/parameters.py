from rest_framework import serializers

from core.parameters import Flag, Id, Ids, Parameters
from core.text.tokens import MAX_TAG_LENGTH

# Of posts, and of accounts. A page with more watches those nearest the screen.
MOST_WATCHED = 150


class StreamParameters(Parameters):
    stream = serializers.CharField(required=False, allow_blank=True, max_length=40)
    list = Id(required=False)
    tag = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TAG_LENGTH)
    only_media = Flag(default=False)


class SubscriptionParameters(StreamParameters):
    type = serializers.ChoiceField(["subscribe", "unsubscribe"])


class WatchParameters(StreamParameters):
    posts = Ids(max_length=MOST_WATCHED, default=list)
    profile = Id(default=0)
