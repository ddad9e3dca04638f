from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

import feeds.urls
import follows.urls
from socialgraph import errors
from socialgraph.community.providers.views import leave_for_provider
from socialgraph.community.sign_up.views import SignUp

# Through the site's own sign-in, which limits attempts.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]  # As allauth advises.

urlpatterns = [
    path("api/v1/", include([*follows.urls.api_routes, *feeds.urls.api_routes])),
    path("", include(follows.urls)),
    path("", include(feeds.urls)),
    # These two are ahead of allauth's own.
    path("accounts/signup/", SignUp.as_view()),
    path("accounts/oidc/<provider_id>/login/", leave_for_provider),
    path("", include("accounts.urls")),
    path("", include("socialgraph.pages.urls")),
    path("", include("socialgraph.community.urls")),
    path("", include("socialgraph.moderation.urls")),
    path("", include("socialgraph.portability.urls")),
    path("", include("socialgraph.integrations.urls")),
    path("", include("socialgraph.push.urls")),
    path("", include("socialgraph.operations.urls")),
    path("", include("socialgraph.api.urls")),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(template_name="api.html"), name="api"),
    re_path(r"^(?:api/(?!docs$|schema$)|\.well-known/|nodeinfo/)", errors.no_such_route),
]

handler400 = errors.bad_request
handler500 = errors.server_error
