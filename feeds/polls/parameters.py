from rest_framework import serializers

from core.parameters import Distinct, Parameters
from feeds.posts.services.polls import MAX_OPTIONS


class Ballot(Parameters):
    choices = Distinct(
        child=serializers.IntegerField(),
        max_length=MAX_OPTIONS,
        default=list,
        help_text="Places among the poll's options, from 0.",
    )
