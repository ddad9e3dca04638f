"""Columns for what people write. Their `max_length` is in characters as a reader counts them."""

from typing import Any

from django.db import models

from core.text import forms
from core.text.lengths import MaxCharacters


class LineField(models.CharField[str, str]):
    def __init__(self, *args: Any, max_length: int, **options: Any) -> None:
        super().__init__(*args, max_length=max_length, **options)
        self.limit = MaxCharacters(max_length)
        self.validators[-1] = self.limit  # In place of Django's own.

    def db_type(self, connection: Any) -> str:
        return f"varchar({self.limit.limit_value})"

    def formfield(self, *args: Any, **options: Any) -> Any:
        return super().formfield(*args, **{"form_class": forms.LineField, **options})


class MultilineField(models.TextField[str, str]):
    def __init__(self, *args: Any, max_length: int, **options: Any) -> None:
        super().__init__(*args, max_length=max_length, **options)
        self.validators.append(MaxCharacters(max_length))

    def formfield(self, *args: Any, **options: Any) -> Any:
        return super().formfield(*args, **{"form_class": forms.MultilineField, **options})
