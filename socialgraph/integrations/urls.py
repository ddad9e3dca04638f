from django.urls import include, path

from socialgraph.integrations.service import api

routes = [
    path("accounts/<str:external_id>", api.ServiceAccountDetail.as_view()),
    path("accounts/<str:external_id>/tokens", api.ServiceTokens.as_view()),
    path("follows", api.ServiceFollows.as_view()),
    path("history", api.ServiceHistory.as_view()),
    path("posts/<path:ref>", api.ServicePost.as_view()),
]
urlpatterns = [path("api/v1/service/", include(routes))]
