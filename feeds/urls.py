from django.urls import URLPattern, URLResolver, include, path, re_path

from feeds.insights import api as insights_api
from feeds.insights.views import insights
from feeds.live import api as live_api
from feeds.media import api as media_api
from feeds.notifications import api as notifications_api
from feeds.notifications import views as notifications_views
from feeds.posts import api
from feeds.posts.selectors import threads
from feeds.posts.views import composer, posts
from feeds.posts.views.images import image_file
from feeds.timelines import api as timelines_api
from feeds.timelines import views as timelines_views
from feeds.timelines.markers import api as markers_api

status_api = [
    path("source", api.Source.as_view()),
    path("history", api.History.as_view()),
    path("bookmark", api.Bookmark.as_view()),
    path("unbookmark", api.Unbookmark.as_view()),
    path("context", api.Context.as_view()),
    path("replies", timelines_api.Replies.as_view()),
    path("reblog", api.Repost.as_view()),
    path("unreblog", api.UndoRepost.as_view()),
    path("reblogged_by", api.Reposters.as_view()),
    path("favourite", api.Like.as_view()),
    path("unfavourite", api.Unlike.as_view()),
    path("favourited_by", api.Likers.as_view()),
]
api_routes: list[URLPattern | URLResolver] = [
    path("streaming/health", live_api.Health.as_view()),
    path("streaming", live_api.Streaming.as_view()),
    path("streaming/<path:name>", live_api.Streaming.as_view()),
    path("timelines/home", timelines_api.Home.as_view()),
    path("timelines/mutuals", timelines_api.MutualsFeed.as_view()),
    path("timelines/public", timelines_api.PublicFeed.as_view()),
    path("timelines/tag/<str:tag>", timelines_api.TagFeed.as_view()),
    path("timelines/list/<id:list_id>", timelines_api.ListFeed.as_view()),
    path("accounts/<id:account_id>/statuses", timelines_api.AccountStatuses.as_view()),
    path("favourites", timelines_api.Favourites.as_view()),
    path("audience", insights_api.Audience.as_view()),
    path("insights", insights_api.OwnInsights.as_view()),
    path("bookmarks", timelines_api.Bookmarks.as_view()),
    path("markers", markers_api.Markers.as_view()),
    path("statuses", api.Statuses.as_view()),
    path("statuses/<id:post_id>", api.StatusDetail.as_view()),
    path("statuses/<id:post_id>/", include(status_api)),
    path("media", media_api.Media.as_view()),
    path("media/<id:image_id>", media_api.MediaDetail.as_view()),
    path("notifications", notifications_api.Notifications.as_view()),
    path("notifications/unread_count", notifications_api.UnreadCount.as_view()),
    path("notifications/clear", notifications_api.Clear.as_view()),
    path("notifications/<id:notification_id>", notifications_api.NotificationDetail.as_view()),
    path("notifications/<id:notification_id>/dismiss", notifications_api.Dismiss.as_view()),
]
post_pages = [
    path("edit", composer.edit, name="edit_post"),
    path("delete", posts.delete, name="delete_post"),
    *(path(name, posts.press, {"button": name}, name=name) for name in posts.BUTTONS),
    path("replies", posts.replies, name="replies_to"),
    path("likes", posts.people, {"select": threads.likers}, name="likers"),
    path("reposts", posts.people, {"select": threads.reposters}, name="reposters"),
]
groups_api = [
    path("unread_count", notifications_api.UnreadGroupCount.as_view()),
    path("clear", notifications_api.ClearGroups.as_view()),
    path("policy", notifications_api.NotificationPolicy.as_view()),
    path("<str:group_key>", notifications_api.GroupDetail.as_view()),
    path("<str:group_key>/accounts", notifications_api.GroupAccounts.as_view()),
    path("<str:group_key>/dismiss", notifications_api.DismissGroup.as_view()),
]
urlpatterns = [
    path("api/v2/notifications", notifications_api.Groups.as_view()),
    path("api/v2/notifications/", include(groups_api)),
    path("api/v2/media", media_api.MediaV2.as_view()),
    path("@<str:username>/<id:post_id>", posts.post_page, name="post"),
    path("posts/<id:post_id>/", include(post_pages)),
    path("insights", insights, name="insights"),
    path("compose", composer.compose, name="compose"),
    path("compose/images", composer.images, name="draft_images"),
    path("mutuals", timelines_views.mutuals, name="mutuals_feed"),
    path("public", timelines_views.public, name="public_feed"),
    path("likes", timelines_views.likes, name="likes_feed"),
    path("bookmarks", timelines_views.bookmarks, name="bookmarks"),
    path("tags/<str:name>", timelines_views.tag, name="tag_feed"),
    path("lists/<id:list_id>", timelines_views.follow_list, name="list_feed"),
    path("notifications", notifications_views.notifications, name="notifications"),
    path("notifications/mentions", notifications_views.mentions, name="mentions"),
    path("notifications/<id:up_to>/read", notifications_views.mark_read, name="read_notifications"),
    path("notifications/<id:up_to>/clear", notifications_views.clear, name="clear_notifications"),
    re_path(r"^media/(?P<size>full|preview)/(?P<name>[0-9a-f]{32}\.(?:jpeg|png))$", image_file),
]
