from django.urls import URLPattern, include, path
from django.utils.translation import gettext_lazy as _

from accounts.auth import views as auth_views
from accounts.lifecycle import api as lifecycle_api
from accounts.lifecycle import views as lifecycle_views
from accounts.oauth import api as oauth_api
from accounts.oauth import registration
from accounts.oauth.views import Consent
from accounts.profiles import api, forms, views


def _settings(name: str, form: type[forms.SettingsForm], title: object) -> URLPattern:
    options = {"form_class": form, "title": title}
    return path(f"settings/{name}", views.edit_settings, options, name=f"edit_{name}")


urlpatterns = [
    # Ahead of allauth's own view at this address.
    path("accounts/confirm-email/<str:key>/", auth_views.ConfirmAddress.as_view()),
    path("accounts/", include("allauth.urls")),
    _settings("profile", forms.ProfileForm, _("Profile")),
    _settings("privacy", forms.PrivacyForm, _("Privacy")),
    _settings("preferences", forms.PreferencesForm, _("Language, time zone and email")),
    path("settings/username", views.rename, name="rename"),
    path("settings/access", auth_views.apps_and_tokens, name="access"),
    path("settings/access/new", auth_views.new_token, name="new_token"),
    path("settings/access/<id:token_id>/revoke", auth_views.revoke, name="revoke_token"),
    path("settings/delete", lifecycle_views.delete_account, name="delete_account"),
    path("oauth/authorize", Consent.as_view()),
    path("oauth/token", oauth_api.IssueToken.as_view()),
    path("oauth/revoke", oauth_api.RevokeToken.as_view()),
    path(".well-known/oauth-authorization-server", oauth_api.Metadata.as_view()),
    path("api/v1/apps", registration.Apps.as_view()),
    path("api/v1/apps/verify_credentials", registration.VerifyApp.as_view()),
    path("api/v1/accounts", api.Accounts.as_view()),
    path("api/v1/accounts/lookup", api.Lookup.as_view()),
    path("api/v1/accounts/delete", lifecycle_api.DeleteAccount.as_view()),
    path("api/v1/accounts/<account:account_id>", api.AccountDetail.as_view()),
]
