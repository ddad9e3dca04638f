from django.contrib.auth.decorators import login_not_required
from django.urls import include, path

from core.web.pages import plain_page
from socialgraph.community.about import api as about_api
from socialgraph.community.about import views as about_views
from socialgraph.community.announcements import api as announcements_api
from socialgraph.community.announcements import views as announcements
from socialgraph.community.directory.api import Directory
from socialgraph.community.directory.views import directory
from socialgraph.community.invitations import views as invitations
from socialgraph.community.packs import views as packs
from socialgraph.community.sign_up import views as sign_up_views
from socialgraph.community.unread_mail.views import unsubscribe

on_pack = [
    path("edit", packs.edit, name="edit_pack"),
    path("follow", packs.follow, name="follow_pack"),
    path("leave", packs.leave, name="leave_pack"),
    path("delete", packs.delete, name="delete_pack"),
]
on_invitation = [
    path("send", invitations.send_again, name="send_invitation"),
    path("withdraw", invitations.withdraw, name="withdraw_invitation"),
]
waiting = login_not_required(plain_page("community/sign_up/waiting.html"))
urlpatterns = [
    path("api/v1/instance", about_api.Instance.as_view()),
    path("api/v2/instance", about_api.InstanceV2.as_view()),
    path("api/v1/instance/rules", about_api.Rules.as_view()),
    path("api/v1/directory", Directory.as_view()),
    path("api/v1/announcements", announcements_api.Announcements.as_view()),
    path(
        "api/v1/announcements/<id:announcement_id>/dismiss",
        announcements_api.DismissAnnouncement.as_view(),
    ),
    path(".well-known/nodeinfo", about_api.NodeInfoLinks.as_view()),
    path("nodeinfo/2.0", about_api.NodeInfo.as_view()),
    path("about", about_views.about, name="about"),
    path("manifest.json", about_views.manifest, name="manifest"),
    path("favicon.ico", about_views.favicon),
    path("robots.txt", about_views.robots),
    path("welcome", sign_up_views.first_steps, name="first_steps"),
    path("welcome/waiting", waiting, name="awaiting_approval"),
    path("invite/<str:code>", invitations.invitation, name="invitation"),
    path("invitations", invitations.invitations, name="invitations"),
    path("invitations/<id:invitation_id>/", include(on_invitation)),
    path("", include("socialgraph.community.groups.urls")),
    path("members", directory, name="directory"),
    path("packs", packs.packs, name="packs"),
    path("packs/new", packs.edit, name="new_pack"),
    path("packs/<id:pack_id>", packs.pack, name="pack"),
    path("packs/<id:pack_id>/", include(on_pack)),
    path("announcements", announcements.announcements, name="announcements"),
    path(
        "announcements/<id:announcement_id>/dismiss",
        announcements.dismiss,
        name="dismiss_announcement",
    ),
    path("unsubscribe/<str:signed_id>", unsubscribe, name="unsubscribe"),
]
