from django.urls import URLPattern, include, path

from follows.index import selectors as lists
from follows.relations.selectors import received_requests, sent_requests
from follows.restrictions.selectors import blocked_accounts, muted_accounts
from socialgraph.site import credentials, health, instance, profiles, views
from socialgraph.site.search import api as search_api
from socialgraph.site.search.views import search


def _list(select: profiles.Selector, **options: bool) -> URLPattern:
    name = select.__name__
    return path(name, profiles.people, {"select": select, **options}, name=name)


profile_lists = [
    _list(lists.followers),
    _list(lists.following),
    _list(lists.mutuals),
    _list(lists.common_following, needs_viewer=True),
    _list(lists.followers_you_know, needs_viewer=True),
    _list(lists.new_to_you, needs_viewer=True),
    _list(lists.all_following, needs_viewer=True),
]
urlpatterns = [
    path("api/v1/accounts/verify_credentials", credentials.VerifyCredentials.as_view()),
    path("api/v1/accounts/update_credentials", credentials.UpdateCredentials.as_view()),
    path("api/v1/instance", instance.Instance.as_view()),
    path("api/v2/instance", instance.InstanceV2.as_view()),
    path("api/v1/accounts/search", search_api.AccountSearch.as_view()),
    path("api/v2/search", search_api.Search.as_view()),
    path("search", search, name="search"),
    path("", views.home, name="home"),
    path("@<str:username>", profiles.profile, name="profile"),
    path("@<str:username>/", include(profile_lists)),
    path("requests", profiles.own_list, {"select": received_requests}, name="requests"),
    path("requests/sent", profiles.own_list, {"select": sent_requests}, name="sent_requests"),
    path("blocks", profiles.own_list, {"select": blocked_accounts}, name="blocks"),
    path("mutes", profiles.own_list, {"select": muted_accounts}, name="mutes"),
    path("healthz", health.healthz),
]
