from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from core import outbox
from core.images import public_images
from core.images.forms import ImageUpload
from core.web.admin import LargeTableAdmin
from socialgraph.community.about.forms import SettingsForm
from socialgraph.community.models import SiteProfile


class SiteProfileForm(SettingsForm):
    new_logo = ImageUpload(label=_("Logo"), help_text=_("It is cropped to a square."))
    no_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta(SettingsForm.Meta):
        fields = [*SettingsForm.Meta.fields, "new_logo", "no_logo"]


@admin.register(SiteProfile)
class SiteProfileAdmin(LargeTableAdmin[SiteProfile]):
    withheld = ("add", "delete")
    form = SiteProfileForm

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """There is one row, so its list leads straight to it."""
        row, _made = SiteProfile.objects.get_or_create(pk=SiteProfile.ID)
        return redirect("admin:site_siteprofile_change", row.pk)

    def save_model(self, request: HttpRequest, obj: SiteProfile, form: Any, change: bool) -> None:
        file, removes = form.cleaned_data["new_logo"], form.cleaned_data["no_logo"]
        files = {"logo": file} if file or removes else {}
        with public_images.stored(files) as names, outbox.atomic(outbox.SITE):
            if names:
                public_images.discard([obj.logo])
                obj.logo = names["logo"]
            obj.save()
