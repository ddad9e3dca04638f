from typing import Any

from django import forms
from django.utils.text import normalize_newlines

from core.text.lengths import MaxCharacters


class LineField(forms.CharField):
    """Its `max_length` is in characters as a reader counts them."""

    def __init__(self, *, max_length: int, code_points: int | None = None, **options: Any) -> None:
        super().__init__(**options)
        limit = MaxCharacters(max_length, code_points=code_points)
        self.validators.append(limit)
        self.widget.attrs |= limit.attributes


class MultilineField(LineField):
    """A line break becomes one code point, though a browser sends two."""

    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")
