from django.urls import include, path

from follows.index import selectors as lists
from socialgraph.site import health, views

profile_lists = [
    path("followers", views.people, {"select": lists.followers}, name="followers"),
    path("following", views.people, {"select": lists.following}, name="following"),
    path(
        "common_following",
        views.people,
        {"select": lists.common_following, "needs_viewer": True},
        name="common_following",
    ),
]
urlpatterns = [
    path("", views.home, name="home"),
    path("@<str:username>", views.profile, name="profile"),
    path("@<str:username>/", include(profile_lists)),
    path("healthz", health.healthz),
]
