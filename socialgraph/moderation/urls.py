from django.urls import include, path

from accounts.lifecycle.services import State
from socialgraph.moderation import api, views

on_account = [
    path("report", views.report, name="report_account"),
    path("suspend", views.set_state, {"state": State.SUSPENDED}, name="suspend"),
    path("restore", views.set_state, {"state": State.PRESENT}, name="restore"),
]
urlpatterns = [
    path("api/v1/reports", api.Reports.as_view()),
    path("api/v1/admin/accounts/<id:account_id>/action", api.Suspend.as_view()),
    path("api/v1/admin/accounts/<id:account_id>/unsuspend", api.Restore.as_view()),
    path("people/<id:account_id>/", include(on_account)),
    path("posts/<id:post_id>/report", views.report, name="report_post"),
]
