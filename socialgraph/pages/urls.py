from django.contrib.auth.decorators import login_required
from django.urls import URLPattern, include, path, re_path

from core.images.public_images import public_image
from core.web.pages import for_readers, plain_page
from follows.index import selectors as lists
from follows.relations import selectors as relations
from socialgraph.pages.search import api as search_api
from socialgraph.pages.search import views as search_views
from socialgraph.pages.views import home, live, profiles, reading
from socialgraph.pages.views.profiles import own_list


def _list(select: profiles.Selector, **options: bool) -> URLPattern:
    name = select.__name__
    return path(name, profiles.people, {"select": select, **options}, name=name)


on_profile = [
    path("replies", profiles.profile, {"tab": "replies"}, name="profile_replies"),
    path("media", profiles.profile, {"tab": "media"}, name="profile_media"),
    path("connection", profiles.connection, name="connection"),
    _list(lists.followers),
    _list(lists.following),
    _list(lists.mutuals),
    _list(lists.common_following, needs_viewer=True),
    _list(lists.followers_you_know, needs_viewer=True),
    _list(lists.new_to_you, needs_viewer=True),
    _list(lists.all_following, needs_viewer=True),
]
urlpatterns = [
    path("api/v1/accounts/search", search_api.AccountSearch.as_view()),
    path("api/v2/search", search_api.Search.as_view()),
    path("search", search_views.search, name="search"),
    path("search/mentions", search_views.complete_mention, name="complete_mention"),
    path("live", live.connect),
    path("live/changes", live.changes),
    path("seen", reading.seen, name="seen"),
    path("skip_to/<id:post_id>", home.skip_to, name="skip_to"),
    path("settings", login_required(plain_page("pages/settings.html")), name="settings"),
    re_path(r"^media/pictures/(?P<name>[0-9a-f]{32}\.(?:jpeg|png))$", for_readers(public_image)),
    path("", home.home, name="home"),
    path("@<str:username>", profiles.profile, name="profile"),
    path("@<str:username>/", include(on_profile)),
    path("requests", own_list, {"select": relations.received_requests}, name="requests"),
    path("requests/sent", own_list, {"select": relations.sent_requests}, name="sent_requests"),
    path("blocks", own_list, {"select": relations.blocked_accounts}, name="blocks"),
    path("mutes", own_list, {"select": relations.muted_accounts}, name="mutes"),
]
