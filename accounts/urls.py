from django.urls import include, path

from accounts.lifecycle import api as lifecycle_api
from accounts.lifecycle import views as lifecycle_views
from accounts.profiles import api, views

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("settings/profile", views.edit_profile, name="edit_profile"),
    path("settings/delete", lifecycle_views.delete_account, name="delete_account"),
    path("people/<id:account_id>/suspend", lifecycle_views.suspend, name="suspend"),
    path("people/<id:account_id>/restore", lifecycle_views.restore, name="restore"),
    path("api/v1/accounts/lookup", api.Lookup.as_view()),
    path("api/v1/accounts/delete", lifecycle_api.DeleteAccount.as_view()),
    path("api/v1/accounts/<id:account_id>", api.AccountDetail.as_view()),
    path("api/v1/admin/accounts/<id:account_id>/action", lifecycle_api.Suspend.as_view()),
    path("api/v1/admin/accounts/<id:account_id>/unsuspend", lifecycle_api.Restore.as_view()),
]
