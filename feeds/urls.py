from django.urls import path

from feeds.posts import api, views
from feeds.timelines import api as timelines_api

urlpatterns = [
    path("@<str:username>/<id:post_id>", views.post_page, name="post"),
    path("posts/<id:post_id>/delete", views.delete, name="delete_post"),
    path("api/v1/statuses", api.Statuses.as_view()),
    path("api/v1/statuses/<id:post_id>", api.StatusDetail.as_view()),
    path("api/v1/accounts/<id:account_id>/statuses", timelines_api.AccountStatuses.as_view()),
    path("api/v1/timelines/home", timelines_api.Home.as_view()),
]
