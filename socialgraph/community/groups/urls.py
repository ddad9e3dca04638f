from django.urls import URLPattern, URLResolver, include, path

from socialgraph.community.groups import api, views

group_api = [
    path("requests", api.JoinRequests.as_view()),
    path("blocks", api.Barred.as_view()),
    path("authorize", api.AdmitMember.as_view()),
    path("reject", api.RejectMember.as_view()),
    path("remove", api.RemoveMember.as_view()),
    path("block", api.Bar.as_view()),
    path("unblock", api.LiftBar.as_view()),
    path("statuses/<id:post_id>", api.RemovePost.as_view()),
]
on_member = [
    path(name, views.press, {"name": name}, name=f"{name}_member") for name in views.BUTTONS
]
on_group: list[URLPattern | URLResolver] = [
    path("edit", views.edit, name="edit_group"),
    path("delete", views.delete, name="delete_group"),
    *(path(kind, views.people, {"kind": kind}, name=f"group_{kind}") for kind in views.LISTS),
    path("people/<id:account_id>/", include(on_member)),
    path("posts/<id:post_id>/remove", views.remove_post, name="remove_from_group"),
]
urlpatterns = [
    path("api/v1/groups", api.OwnGroups.as_view()),
    path("api/v1/groups/<account:account_id>", api.GroupDetail.as_view()),
    path("api/v1/groups/<account:account_id>/", include(group_api)),
    path("groups", views.groups, name="groups"),
    path("groups/joined", views.joined, name="joined_groups"),
    path("groups/new", views.new, name="new_group"),
    path("groups/<id:group_id>/", include(on_group)),
]
