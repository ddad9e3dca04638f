"""The site's settings as text, for the command line."""

from collections.abc import Mapping

from django import forms
from django.db import transaction

from core.db import locks
from core.errors import Refused
from socialgraph.community.about.forms import SettingsForm
from socialgraph.community.about.selectors import stored_profile

ON_OR_OFF = dict.fromkeys(["on", "true", "yes", "1"], "on") | dict.fromkeys(
    ["off", "false", "no", "0"], ""
)


def written_settings() -> dict[str, str]:
    values = {field.name: field.value() for field in SettingsForm(instance=stored_profile())}
    return {
        name: ("on" if value else "off") if isinstance(value, bool) else str(value)
        for name, value in values.items()
    }


@transaction.atomic
def change_settings(changes: Mapping[str, str]) -> None:
    """All or nothing. Raises `Refused`, naming the setting."""
    locks.take_turn("site settings")
    given = written_settings()
    if unknown := [name for name in changes if name not in given]:
        raise Refused(f"There is no setting {unknown[0]!r}. There are {', '.join(given)}.")
    given |= changes
    for name, field in SettingsForm.base_fields.items():
        if isinstance(field, forms.BooleanField):
            if (flag := ON_OR_OFF.get(given[name].lower())) is None:
                raise Refused(f"{name}: Give on or off.")
            given[name] = flag
    form = SettingsForm(given, instance=stored_profile())
    for name, errors in form.errors.items():
        choices = ", ".join(value for value, _label in getattr(form.fields[name], "choices", ()))
        raise Refused(f"{name}: {f'Give one of {choices}.' if choices else errors[0]}")
    form.save()
