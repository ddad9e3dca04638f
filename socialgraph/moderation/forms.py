from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.text.forms import MultilineField
from socialgraph.community.about.selectors import this_site
from socialgraph.moderation.models import MAX_APPEAL_LENGTH, MAX_COMMENT_LENGTH
from socialgraph.moderation.services import Grounds


class ReasonForm(forms.Form):
    reason = MultilineField(
        label=_("Reason"),
        max_length=MAX_COMMENT_LENGTH,
        required=False,
        help_text=_("They will read this. They are not told who you are, or who reported them."),
    )

    @property
    def grounds(self) -> Grounds:
        return Grounds(**self.cleaned_data)


class GroundsForm(ReasonForm):
    """For a decision against someone, who is owed a rule or a reason."""

    rules = forms.MultipleChoiceField(
        label=_("Rules that were broken"), required=False, widget=forms.CheckboxSelectMultiple
    )

    field_order = ["rules"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["rules"]
        field.choices = [(rule, rule) for rule in this_site().rule_list]
        if not field.choices:
            del self.fields["rules"]

    def clean(self) -> dict[str, Any]:
        if not (self.errors or any(self.cleaned_data.values())):
            raise forms.ValidationError(_("Give a rule or a reason."))
        return self.cleaned_data


class AppealForm(forms.Form):
    decision_id = forms.IntegerField(min_value=0, max_value=2**62, widget=forms.HiddenInput)
    text = MultilineField(label=_("Why should it be taken back?"), max_length=MAX_APPEAL_LENGTH)
