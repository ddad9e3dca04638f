import io
from typing import IO, Any

from django import forms
from django.utils.translation import gettext as _


class FileOrNamesForm(forms.Form):
    """Takes a list as a `file`, or typed as `names`. A subclass declares those two fields."""

    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.get("file") and self.cleaned_data.get("names"):
            raise forms.ValidationError(_("Give a file or names, not both."))
        return self.cleaned_data

    @property
    def content(self) -> IO[bytes]:
        return self.cleaned_data["file"] or io.BytesIO(self.cleaned_data["names"].encode())
