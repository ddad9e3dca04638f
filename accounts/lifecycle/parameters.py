from rest_framework import serializers

from core.parameters import Parameters


class Confirmation(Parameters):
    confirmation = serializers.CharField(
        max_length=1_000,
        trim_whitespace=False,
        help_text="My password. An account that has none gives its username.",
    )
