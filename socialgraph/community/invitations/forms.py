from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.auth.views import new_key
from socialgraph.community.invitations.services import MAX_USES
from socialgraph.community.models import Invitation, StarterPack
from socialgraph.community.packs.selectors import visible_packs


class PackChoice(forms.Form):
    """Offers the inviter's own packs, and any other that they came with."""

    pack = forms.ModelChoiceField(
        StarterPack.objects.none(),
        required=False,
        empty_label=_("None"),
        label=_("A starter pack for them to follow"),
    )

    def __init__(self, *args: Any, inviter_id: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        asked = str(self["pack"].value() or "")
        other_id = int(asked) if asked.isdecimal() and len(asked) < 19 else 0
        field: Any = self.fields["pack"]
        field.queryset = visible_packs(inviter_id).filter(Q(owner_id=inviter_id) | Q(pk=other_id))


class LinkForm(PackChoice):
    key = forms.CharField(max_length=32, widget=forms.HiddenInput, initial=new_key)
    note = Invitation._meta.get_field("note").formfield(label=_("Whom it is for"))
    uses_left = forms.IntegerField(
        label=_("How many people can use it"), min_value=1, max_value=MAX_USES, initial=1
    )

    field_order = ["note", "uses_left", "pack"]
