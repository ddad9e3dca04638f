from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from core.parameters import Parameters


class Confirmation(Parameters):
    confirmation = serializers.CharField(
        label=_("Your password"),
        max_length=1_000,
        trim_whitespace=False,
        help_text="My password. An account that has none gives its username.",
    )
