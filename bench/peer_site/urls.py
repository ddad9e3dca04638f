"""Each route is our own, under the peer's name and the token check's."""

from typing import Any

from django.urls import include, path
from rest_framework.authentication import TokenAuthentication
from rest_framework.permissions import IsAuthenticated

from accounts.auth.api import BearerAuthentication
from bench.peer_site import views


class StockAuthentication(TokenAuthentication):
    keyword = "Bearer"


ROUTES = {
    "friendship/accounts/relationships": views.FriendshipStatus,
    "friendship/accounts/<int:id>/follow": views.FriendshipFollow,
    "friendship/accounts/<int:id>/unfollow": views.FriendshipUnfollow,
    "friendship/accounts/<int:id>/followers": views.FriendshipFollowers,
    "friendship/accounts/<int:id>/common_following": views.FriendshipCommon,
    "orm/accounts/<int:id>/followers": views.OrmFollowers,
    "orm/accounts/<int:id>/common_following": views.OrmCommon,
    "orm/timelines/home": views.OrmHome,
    "stream/timelines/home": views.StreamHome,
}


def _checked_by(authentication: type) -> Any:
    options = {"authentication_classes": [authentication], "permission_classes": [IsAuthenticated]}
    return include([path(route, view.as_view(**options)) for route, view in ROUTES.items()])


urlpatterns = [
    path("empty", views.Empty.as_view()),
    path("healthz", views.Empty.as_view()),
    path("stock/", _checked_by(StockAuthentication)),
    path("ours/", _checked_by(BearerAuthentication)),
]
