from django.urls import include, path

from follows.index import api as index_api
from follows.relations import api, views

account_api = [
    path("follow", api.Follow.as_view()),
    path("unfollow", api.Unfollow.as_view()),
    path("followers", index_api.Followers.as_view()),
    path("following", index_api.Following.as_view()),
    path("common_following", index_api.CommonFollowing.as_view()),
]
buttons = [
    path("follow", views.follow, name="follow"),
    path("unfollow", views.unfollow, name="unfollow"),
]
urlpatterns = [
    path("people/<id:account_id>/", include(buttons)),
    path("api/v1/accounts/relationships", api.Relationships.as_view()),
    path("api/v1/accounts/<id:account_id>/", include(account_api)),
]
