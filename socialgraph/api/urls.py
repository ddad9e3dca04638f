from django.urls import include, path

from socialgraph.api import credentials

urlpatterns = [
    path("api/v1/accounts/verify_credentials", credentials.VerifyCredentials.as_view()),
    path("api/v1/accounts/update_credentials", credentials.UpdateCredentials.as_view()),
    path("api/v1/preferences", credentials.Preferences.as_view()),
    path("", include("socialgraph.api.absent")),
]
