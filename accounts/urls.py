from django.urls import include, path

from accounts.profiles import api, views

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("settings/profile", views.edit_profile, name="edit_profile"),
    path("api/v1/accounts/verify_credentials", api.VerifyCredentials.as_view()),
    path("api/v1/accounts/lookup", api.Lookup.as_view()),
    path("api/v1/accounts/<id:account_id>", api.AccountDetail.as_view()),
]
