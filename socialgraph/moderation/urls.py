from django.urls import include, path

from socialgraph.moderation import api, standing, views

on_account = [
    path("report", views.report, name="report_account"),
    path("moderate", views.moderate, name="moderate"),
    path("restore", views.restore, name="restore"),
]
STRUCK, RESTORED = {"is_struck": True}, {"is_struck": False}
verdicts = [
    path("tags/<str:tag>/reject", api.StrikeTag.as_view()),
    path("tags/<str:tag>/approve", api.UnstrikeTag.as_view()),
    path("statuses/<id:post_id>/reject", api.StrikePost.as_view()),
    path("statuses/<id:post_id>/approve", api.UnstrikePost.as_view()),
]
urlpatterns = [
    path("api/v1/admin/trends/", include(verdicts)),
    path("tags/<str:tag>/strike", views.set_struck, STRUCK, name="strike_tag"),
    path("tags/<str:tag>/unstrike", views.set_struck, RESTORED, name="unstrike_tag"),
    path("posts/<id:post_id>/strike", views.set_struck, STRUCK, name="strike_post"),
    path("posts/<id:post_id>/unstrike", views.set_struck, RESTORED, name="unstrike_post"),
    path("api/v1/reports", api.Reports.as_view()),
    path("api/v1/admin/accounts/<account:account_id>/action", api.Suspend.as_view()),
    path("api/v1/admin/accounts/<account:account_id>/unsuspend", api.Restore.as_view()),
    path("people/<id:account_id>/", include(on_account)),
    path("moderation", standing.own, name="standing"),
    path("moderation/<str:signed>", standing.while_suspended, name="standing"),
    path("posts/<id:post_id>/remove", views.remove, name="remove_post"),
    path("posts/<id:post_id>/report", views.report, name="report_post"),
]
