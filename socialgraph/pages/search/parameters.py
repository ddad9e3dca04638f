from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from core.parameters import Parameters, Text

# Long enough for the address of a post.
MAX_LENGTH = 500


class PagedQuery(Parameters):
    q = Text(
        MAX_LENGTH,
        required=True,
        allow_blank=True,
        label=_("Search"),
        help_text="Words, a name, a hashtag, or an address on this site.",
    )
    offset = serializers.IntegerField(min_value=0, default=0, help_text="Results end at 200.")
