from django.urls import URLPattern, URLResolver, include, path

from follows.circles import views as circles_views
from follows.discovery import api as discovery_api
from follows.discovery import views as discovery_views
from follows.index import api as index_api
from follows.lists import api as lists_api
from follows.lists import views as lists_views
from follows.relations import api, views

account_api = [
    path("follow", api.Follow.as_view()),
    path("unfollow", api.Unfollow.as_view()),
    path("remove_from_followers", api.RemoveFollower.as_view()),
    path("block", api.Block.as_view()),
    path("unblock", api.Unblock.as_view()),
    path("mute", api.Mute.as_view()),
    path("unmute", api.Unmute.as_view()),
    path("note", api.Note.as_view()),
    path("followers", index_api.Followers.as_view()),
    path("following", index_api.Following.as_view()),
    path("mutuals", index_api.Mutuals.as_view()),
    path("common_following", index_api.CommonFollowing.as_view()),
    path("followers_you_know", index_api.FollowersYouKnow.as_view()),
    path("new_to_you", index_api.NewToYou.as_view()),
    path("lists", lists_api.ListsHolding.as_view()),
    path("all_following", index_api.AllFollowing.as_view()),
    path("path", discovery_api.ShortestPath.as_view()),
]
api_routes: list[URLPattern | URLResolver] = [
    path("accounts/relationships", api.Relationships.as_view()),
    path("accounts/<account:account_id>/", include(account_api)),
    path("accounts/familiar_followers", index_api.FamiliarFollowers.as_view()),
    path("accounts/unfollow", api.UnfollowMany.as_view()),
    path("accounts/remove_from_followers", api.RemoveFollowers.as_view()),
    path("follow_requests", api.ReceivedRequests.as_view()),
    path("follow_requests/sent", api.SentRequests.as_view()),
    path("follow_requests/<account:account_id>/authorize", api.Approve.as_view()),
    path("follow_requests/<account:account_id>/reject", api.Reject.as_view()),
    path("lists", lists_api.Lists.as_view()),
    path("lists/<id:list_id>", lists_api.ListDetail.as_view()),
    path("lists/<id:list_id>/accounts", lists_api.Members.as_view()),
    path("blocks", api.Blocks.as_view()),
    path("mutes", api.Mutes.as_view()),
    path("suggestions", discovery_api.SuggestedAccounts.as_view()),
    path("suggestions/<account:account_id>", discovery_api.DismissSuggestion.as_view()),
]
on_account = [
    *(path(name, views.press, {"button": name}, name=name) for name in views.BUTTONS),
    path("dismiss", discovery_views.set_dismissed, {"dismissed": True}, name="dismiss"),
    path("undismiss", discovery_views.set_dismissed, {"dismissed": False}, name="undismiss"),
    path("note", views.note, name="note"),
    path("lists", lists_views.overview, name="lists_holding"),
]
on_list = [
    path("members", lists_views.members, name="list_members"),
    path("delete", lists_views.delete, name="delete_list"),
    path("add/<id:account_id>", lists_views.set_member, {"is_member": True}, name="enlist"),
    path("remove/<id:account_id>", lists_views.set_member, {"is_member": False}, name="unlist"),
]
urlpatterns = [
    path("explore", discovery_views.explore, name="explore"),
    path("api/v2/suggestions", discovery_api.SuggestionList.as_view()),
    path("insights/circles", circles_views.circles, name="circles"),
    path("insights/circles/list", circles_views.make_list, name="circle_list"),
    path("lists", lists_views.overview, name="lists"),
    path("lists/<id:list_id>/", include(on_list)),
    path("people/<id:account_id>/", include(on_account)),
    path("people/suggested", discovery_views.card, name="suggestions_card"),
    path("people/unfollow", views.end_selected, {"side": "following"}, name="end_following"),
    path("people/remove", views.end_selected, {"side": "followers"}, name="end_followers"),
]
