from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from core.parameters import Parameters, Text
from feeds.models import MAX_DESCRIPTION_LENGTH


class Focus(serializers.CharField):
    def run_validation(self, *args: Any) -> Any:
        if not (text := super().run_validation(*args)):
            return []
        try:
            x, y = map(float, text.split(","))
        except ValueError:
            x = y = float("nan")
        if not (-1 <= x <= 1 and -1 <= y <= 1):
            raise serializers.ValidationError(_("Give x,y, each from -1 to 1."))
        return [x, y]


class ImageDetails(Parameters):
    description = Text(MAX_DESCRIPTION_LENGTH, label=_("Description"), help_text="Alt text.")
    focus = Focus(
        required=False,
        allow_blank=True,
        max_length=100,
        help_text="`x,y`, each from -1 to 1: the point that a crop keeps. `1,1` is the top right.",
    )
