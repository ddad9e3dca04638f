"""allauth's pages for providers, replaced by ones that ask little and show no secret."""

from typing import Any

import allauth.socialaccount.admin  # noqa: F401  First, so that there is something to unregister.
import requests
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin
from accounts.auth.admin import RevokingAdmin, is_superuser
from core.web.admin import LargeTableAdmin
from socialgraph.community.mailing import link
from socialgraph.community.providers.adapter import ADMITS

DISCOVERY = "/.well-known/openid-configuration"

admin.site.unregister([SocialAccount, SocialApp, SocialToken])


class ProviderForm(forms.ModelForm[SocialApp]):
    provider_id = forms.SlugField(
        label=_("Short name"),
        max_length=40,
        help_text=_("Give the provider the redirect address %(address)s")
        % {"address": f"{settings.SOCIALGRAPH_URL}/accounts/oidc/SHORT-NAME/login/callback/"},
    )
    issuer = forms.URLField(label=_("Issuer's address"), max_length=500, assume_scheme="https")
    client_id = forms.CharField(label=_("Client id"), max_length=191)
    new_secret = forms.CharField(
        label=_("Client secret"),
        max_length=191,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        help_text=_("It is not shown again. Left empty, it stays as it is."),
    )
    admits = forms.BooleanField(
        label=_("Everyone whom it signs in may join"),
        required=False,
        help_text=_("With no invitation or approval. Only for a provider of your own people."),
    )

    class Meta:
        model = SocialApp
        fields = ["name", "provider_id", "issuer", "client_id", "new_secret", "admits"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stored = self.instance.settings
        self.initial.update(issuer=stored.get("server_url"), admits=stored.get(ADMITS))
        # Connected accounts are stored under it.
        self.fields["provider_id"].disabled = self.instance.pk is not None

    def clean_provider_id(self) -> str:
        name: str = self.cleaned_data["provider_id"]
        others = SocialApp.objects.exclude(pk=self.instance.pk).filter(provider_id=name)
        if others.exists() or name == "openid_connect":
            raise forms.ValidationError(_("That short name is taken."))
        return name

    def clean_issuer(self) -> str:
        issuer: str = self.cleaned_data["issuer"].removesuffix(DISCOVERY).rstrip("/")
        if "issuer" in self.changed_data:
            try:
                timeout = settings.SOCIALACCOUNT_REQUESTS_TIMEOUT
                requests.get(issuer + DISCOVERY, timeout=timeout).json()["authorization_endpoint"]
            except (requests.RequestException, KeyError, TypeError):
                message = _("No OpenID provider answers at %(address)s")
                raise forms.ValidationError(message % {"address": issuer + DISCOVERY}) from None
        return issuer

    def save(self, commit: bool = True) -> SocialApp:
        given, app = self.cleaned_data, self.instance
        app.provider, app.secret = "openid_connect", given["new_secret"] or app.secret
        app.settings = {
            "server_url": given["issuer"],
            "oauth_pkce_enabled": True,
            ADMITS: given["admits"],
        }
        return super().save(commit)


@admin.register(SocialApp)
class ProviderAdmin(LargeTableAdmin[SocialApp]):
    """For superusers alone, since a provider can sign in as any member."""

    form = ProviderForm
    list_display = ["name", "redirect_address"]
    exclude = ["secret"]

    def has_view_permission(self, request: HttpRequest, obj: SocialApp | None = None) -> bool:
        return is_superuser(request)

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission

    @admin.display(description=_("redirect address"))
    def redirect_address(self, app: SocialApp) -> str:
        return link("openid_connect_callback", app.provider_id or "-")

    def delete_model(self, request: HttpRequest, obj: SocialApp) -> None:
        """Or another provider under that short name would inherit its connections."""
        SocialAccount.objects.filter(provider=obj.provider_id).delete()
        obj.delete()


@admin.register(SocialAccount)
class ConnectionAdmin(AccountRowsAdmin[SocialAccount], RevokingAdmin[SocialAccount]):
    list_display = ["user", "provider", "last_login"]
    fields = ["user", "provider", "uid", "last_login"]
    exclude = ["extra_data"]
