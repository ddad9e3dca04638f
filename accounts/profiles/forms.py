from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.profiles.services import PROFILE_IMAGES
from core.images.forms import ImageUpload


@cache
def time_zones() -> list[tuple[str, str]]:
    names = sorted(name for name in available_timezones() if "/" in name and name[:4] != "Etc/")
    return [(name, name.replace("_", " ")) for name in ["UTC", *names]]


class SettingsForm(forms.ModelForm[User]):
    @property
    def changes(self) -> dict[str, Any]:
        """As `update_profile` takes them."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class ProfileForm(SettingsForm):
    new_avatar = ImageUpload(label=_("Avatar"), help_text=_("It is cropped to a square."))
    no_avatar = forms.BooleanField(label=_("Remove my avatar"), required=False)
    new_header = ImageUpload(label=_("Header"), help_text=_("It is cropped to 1500 by 500."))
    no_header = forms.BooleanField(label=_("Remove my header"), required=False)

    class Meta:
        model = User
        fields = ["display_name", "bio"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for kind in PROFILE_IMAGES:
            if not getattr(self.instance, kind):
                del self.fields[f"no_{kind}"]

    @property
    def changes(self) -> dict[str, Any]:
        changes = super().changes
        for kind in PROFILE_IMAGES:
            if changes.pop(f"no_{kind}", False):
                changes[kind] = None
            if file := changes.pop(f"new_{kind}", None):
                changes[kind] = file
        return changes


class PrivacyForm(SettingsForm):
    class Meta:
        model = User
        fields = [
            "locked",
            "hides_lists",
            "discoverable",
            "hears_only_followed",
            "default_visibility",
        ]


class PreferencesForm(SettingsForm):
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[("", _("As my browser asks")), *settings.LANGUAGES],
        required=False,
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=time_zones)

    class Meta:
        model = User
        fields = ["language", "time_zone", "wants_digest"]
