from django.urls import path

from core.web.pages import plain_page
from socialgraph.community.about import api as about_api
from socialgraph.community.about import views as about_views
from socialgraph.community.digest.views import unsubscribe
from socialgraph.community.sign_up import views as sign_up_views

urlpatterns = [
    path("api/v1/instance", about_api.Instance.as_view()),
    path("api/v2/instance", about_api.InstanceV2.as_view()),
    path("api/v1/instance/rules", about_api.Rules.as_view()),
    path(".well-known/nodeinfo", about_api.NodeInfoLinks.as_view()),
    path("nodeinfo/2.0", about_api.NodeInfo.as_view()),
    path("about", about_views.about, name="about"),
    path("manifest.json", about_views.manifest, name="manifest"),
    path("favicon.ico", about_views.favicon),
    path("robots.txt", about_views.robots),
    path("welcome", sign_up_views.first_steps, name="first_steps"),
    path("welcome/waiting", plain_page("community/sign_up/waiting.html"), name="awaiting_approval"),
    path("invite/<str:code>", sign_up_views.accept_invitation, name="invitation"),
    path("unsubscribe/<str:signed_id>", unsubscribe, name="unsubscribe"),
]
