from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.profiles.fields import UsernamesField
from socialgraph.community.models import SiteProfile

MAX_FOLLOWED = 50


class SettingsForm(forms.ModelForm[SiteProfile]):
    """The site's settings, for the admin and for `site_settings`."""

    newcomers_follow = UsernamesField(
        most=MAX_FOLLOWED,
        required=False,
        label=_("Newcomers follow"),
        help_text=_("Up to 50 usernames. A newcomer can unfollow them."),
    )

    class Meta:
        model = SiteProfile
        fields = [
            "name",
            "description",
            "access",
            "sign_up",
            "members_invite",
            "newcomers_follow",
            "post_length",
            "link_cards",
            "contact_email",
            "rules",
            "terms",
        ]
