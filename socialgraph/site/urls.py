from collections.abc import Callable

from django.contrib.auth.decorators import login_required
from django.http import HttpResponseBase
from django.urls import URLPattern, include, path, re_path
from django.views.decorators.cache import never_cache
from django.views.generic import TemplateView

from follows.index import selectors as lists
from follows.relations.selectors import received_requests, sent_requests
from follows.restrictions.selectors import blocked_accounts, muted_accounts
from socialgraph.core.pictures import picture_file
from socialgraph.site import credentials, health, profiles, views
from socialgraph.site.about import api as about_api
from socialgraph.site.about import views as about_views
from socialgraph.site.digest.views import unsubscribe
from socialgraph.site.export.views import download
from socialgraph.site.metrics import metrics
from socialgraph.site.moderation import api as moderation_api
from socialgraph.site.moderation.views import report
from socialgraph.site.search import api as search_api
from socialgraph.site.search import views as search_views
from socialgraph.site.sign_up import views as sign_up_views


def _list(select: profiles.Selector, **options: bool) -> URLPattern:
    name = select.__name__
    return path(name, profiles.people, {"select": select, **options}, name=name)


def _plain(template: str) -> Callable[..., HttpResponseBase]:
    return never_cache(TemplateView.as_view(template_name=template))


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
    path("api/v1/instance", about_api.Instance.as_view()),
    path("api/v2/instance", about_api.InstanceV2.as_view()),
    path("api/v1/accounts/search", search_api.AccountSearch.as_view()),
    path("api/v2/search", search_api.Search.as_view()),
    path("api/v1/instance/rules", about_api.Rules.as_view()),
    path(".well-known/nodeinfo", about_api.NodeInfoLinks.as_view()),
    path("nodeinfo/2.0", about_api.NodeInfo.as_view()),
    path("api/v1/preferences", credentials.Preferences.as_view()),
    path("api/v1/reports", moderation_api.Reports.as_view()),
    path("search", search_views.search, name="search"),
    path("search/mentions", search_views.complete_mention, name="mentions"),
    path("new_posts", views.new_posts, name="new_posts"),
    path("about", about_views.about, name="about"),
    path("manifest.json", about_views.manifest, name="manifest"),
    path("welcome", sign_up_views.first_steps, name="first_steps"),
    path("welcome/waiting", _plain("site/sign_up/waiting.html"), name="awaiting_approval"),
    path("invite/<str:code>", sign_up_views.accept_invitation, name="invitation"),
    path("unsubscribe/<str:signed_id>", unsubscribe, name="unsubscribe"),
    path("people/<id:account_id>/report", report, name="report_account"),
    path("posts/<id:post_id>/report", report, name="report_post"),
    path("settings", login_required(_plain("site/settings.html")), name="settings"),
    path("settings/export", login_required(_plain("site/export.html")), name="export"),
    path("settings/export/<str:name>", download, name="download"),
    re_path(r"^media/pictures/(?P<name>[0-9a-f]{32}\.(?:jpeg|png))$", picture_file),
    path("", views.home, name="home"),
    path("@<str:username>", profiles.profile, name="profile"),
    path("@<str:username>/", include(profile_lists)),
    path("requests", profiles.own_list, {"select": received_requests}, name="requests"),
    path("requests/sent", profiles.own_list, {"select": sent_requests}, name="sent_requests"),
    path("blocks", profiles.own_list, {"select": blocked_accounts}, name="blocks"),
    path("mutes", profiles.own_list, {"select": muted_accounts}, name="mutes"),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", metrics),
    path("", include("socialgraph.site.absent")),
]
