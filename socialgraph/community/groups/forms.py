from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.models import MAX_BIO_LENGTH, MAX_DISPLAY_NAME_LENGTH
from accounts.profiles.cache import Account
from core.images.forms import ImageUpload
from core.text.forms import LineField, MultilineField


class GroupForm(forms.Form):
    display_name = LineField(label=_("Group name"), max_length=MAX_DISPLAY_NAME_LENGTH)
    bio = MultilineField(label=_("Description"), max_length=MAX_BIO_LENGTH, required=False)
    locked = forms.BooleanField(
        label=_("Approve members"),
        required=False,
        help_text=_("People ask to join, and only members read its posts."),
    )
    avatar = ImageUpload(label=_("Picture"), help_text=_("It is cropped to a square."))


class NewGroupForm(GroupForm):
    field_order = ["display_name", "username"]

    username = forms.CharField(
        label=_("Address (optional)"),
        required=False,
        validators=names.VALIDATORS,
        help_text=_("As in @book_club. Left empty, it is made from the name. It cannot change."),
        widget=forms.TextInput({"autocapitalize": "none", "maxlength": names.MAX_LENGTH}),
    )


class EditGroupForm(GroupForm):
    no_avatar = forms.BooleanField(label=_("Remove the picture"), required=False)

    def __init__(self, *args: Any, group: Account) -> None:
        super().__init__(*args)
        for name in ("display_name", "bio", "locked"):
            # A change is from what the form showed, so that a stale tab cannot unlock a group.
            self.fields[name].show_hidden_initial = True
            self.initial[name] = getattr(group, name)
        if not group.avatar:
            del self.fields["no_avatar"]
        if group.locked:
            self.fields["locked"].help_text = _(
                "Turning this off admits all who are waiting. Whoever then joins can read its "
                "earlier posts."
            )

    @property
    def changes(self) -> dict[str, Any]:
        """As `change_group` takes them."""
        changes = {name: self.cleaned_data[name] for name in self.changed_data}
        if changes.pop("no_avatar", False):
            changes.setdefault("avatar", None)
        return changes
