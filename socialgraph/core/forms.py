from typing import Any

from django import forms
from django.utils.text import normalize_newlines


class MultilineField(forms.CharField):
    """Counts a line break as one character, as `maxlength` does, though a browser sends two."""

    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")


class PictureField(forms.FileField):
    """An optional upload. `pictures.stored` judges what it holds."""

    widget = forms.FileInput(attrs={"accept": "image/*,.heic"})

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)
