from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from socialgraph.site import errors

# Through the site's own sign-in, which limits attempts.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]  # As allauth advises.

urlpatterns = [
    path("", include("follows.urls")),
    path("", include("feeds.urls")),
    path("", include("accounts.urls")),
    path("", include("socialgraph.site.urls")),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "api/docs/", SpectacularSwaggerSplitView.as_view(template_name="site/api.html"), name="api"
    ),
    re_path(r"^(?:api/(?!docs$|schema$)|\.well-known/|nodeinfo/)", errors.no_such_route),
]

handler400 = errors.bad_request
handler500 = errors.server_error
