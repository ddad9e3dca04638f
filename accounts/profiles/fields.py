import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from accounts.profiles.selectors import match_names, usernames_by_id


class UsernamesField(forms.CharField):
    """Accounts, typed and shown by their usernames. Its value is a list of ids."""

    widget = forms.Textarea({"rows": 4, "autocapitalize": "none", "spellcheck": "false"})

    def __init__(self, *, most: int, **options: Any) -> None:
        super().__init__(**options)
        self.most = most

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        names = usernames_by_id(value)
        return " ".join(f"@{names[id]}" for id in value if id in names)

    def clean(self, value: Any) -> list[int]:
        typed = list(
            dict.fromkeys(re.findall(r"[^\s,;@\uff0c\u3001\uff20]+", super().clean(value).lower()))
        )
        if len(typed) > self.most:
            message = _("Name %(limit)d accounts at most. These are %(count)d.")
            raise ValidationError(message, params={"limit": self.most, "count": len(typed)})
        ids = match_names(typed)
        if unknown := [name[:50] for name in typed if name not in ids]:
            message = _("No account is called %(name)s.")
            raise ValidationError(message, params={"name": ", ".join(unknown)})
        return [ids[name] for name in typed]
