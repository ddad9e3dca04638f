from django.urls import path

from socialgraph.integrations.service import api

urlpatterns = [
    path("api/v1/service/accounts/<str:external_id>", api.ServiceAccountDetail.as_view()),
    path("api/v1/service/follows", api.ServiceFollows.as_view()),
]
