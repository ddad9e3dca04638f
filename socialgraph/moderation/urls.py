from django.urls import path

from socialgraph.moderation import api, views

urlpatterns = [
    path("api/v1/reports", api.Reports.as_view()),
    path("api/v1/admin/accounts/<id:account_id>/action", api.Suspend.as_view()),
    path("api/v1/admin/accounts/<id:account_id>/unsuspend", api.Restore.as_view()),
    path("people/<id:account_id>/report", views.report, name="report_account"),
    path("people/<id:account_id>/suspend", views.suspend, name="suspend"),
    path("people/<id:account_id>/restore", views.restore, name="restore"),
    path("posts/<id:post_id>/report", views.report, name="report_post"),
]
