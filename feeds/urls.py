from django.urls import URLPattern, URLResolver, include, path, re_path

from feeds.catch_up import api as catch_up_api
from feeds.catch_up import views as catch_up_views
from feeds.conversations import api as conversations_api
from feeds.conversations import policy_api, requests_api
from feeds.conversations import views as conversations_views
from feeds.filters import api as filters_api
from feeds.filters import api_v1
from feeds.filters import views as filters_views
from feeds.insights import api as insights_api
from feeds.insights.views import insights
from feeds.live import api as live_api
from feeds.media import api as media_api
from feeds.notifications import api as notifications_api
from feeds.notifications import views as notifications_views
from feeds.polls import api as polls_api
from feeds.polls.views import vote
from feeds.posts.api import quotes, reactions, statuses
from feeds.posts.scheduled import api as scheduled_api
from feeds.posts.scheduled import views as scheduled_views
from feeds.posts.selectors.reactions import likers, reposters
from feeds.posts.views import composer, posts
from feeds.posts.views.images import image_file
from feeds.tags import api as tags_api
from feeds.tags import views as tags_views
from feeds.timelines import api as timelines_api
from feeds.timelines import views as timelines_views
from feeds.timelines.markers import api as markers_api
from feeds.trends import api as trends_api
from feeds.trends.views import rising

status_api = [
    path("source", statuses.Source.as_view()),
    path("history", statuses.History.as_view()),
    path("bookmark", reactions.Bookmark.as_view()),
    path("unbookmark", reactions.Unbookmark.as_view()),
    path("context", statuses.Context.as_view()),
    path("replies", timelines_api.Replies.as_view()),
    path("reblog", reactions.Repost.as_view()),
    path("unreblog", reactions.UndoRepost.as_view()),
    path("reblogged_by", reactions.Reposters.as_view()),
    path("favourite", reactions.Like.as_view()),
    path("unfavourite", reactions.Unlike.as_view()),
    path("favourited_by", reactions.Likers.as_view()),
    path("pin", reactions.Pin.as_view()),
    path("unpin", reactions.Unpin.as_view()),
    path("mute", reactions.MuteThread.as_view()),
    path("unmute", reactions.UnmuteThread.as_view()),
    path("interaction_policy", quotes.InteractionPolicy.as_view()),
    path("quotes", timelines_api.Quotes.as_view()),
    path("quotes/<id:quote_id>/revoke", quotes.RevokeQuote.as_view()),
]
request_routes = [
    path("merged", requests_api.Merged.as_view()),
    path("accept", requests_api.AcceptSeveral.as_view()),
    path("dismiss", requests_api.DismissSeveral.as_view()),
    path("<id:conversation_id>", requests_api.RequestDetail.as_view()),
    path("<id:conversation_id>/accept", requests_api.AcceptRequest.as_view()),
    path("<id:conversation_id>/dismiss", requests_api.DismissRequest.as_view()),
]
api_routes: list[URLPattern | URLResolver] = [
    path("streaming/health", live_api.Health.as_view()),
    path("streaming", live_api.Streaming.as_view()),
    path("streaming/<path:name>", live_api.Streaming.as_view()),
    path("timelines/home", timelines_api.Home.as_view()),
    path("timelines/catch_up", catch_up_api.CatchUp.as_view()),
    path("timelines/mutuals", timelines_api.MutualsFeed.as_view()),
    path("timelines/public", timelines_api.PublicFeed.as_view()),
    path("timelines/tag/<str:tag>", timelines_api.TagFeed.as_view()),
    path("timelines/list/<id:list_id>", timelines_api.ListFeed.as_view()),
    path("accounts/<account:account_id>/statuses", timelines_api.AccountStatuses.as_view()),
    path("favourites", timelines_api.Favourites.as_view()),
    path("filters", api_v1.Phrases.as_view()),
    path("filters/<id:keyword_id>", api_v1.PhraseDetail.as_view()),
    path("followed_tags", tags_api.FollowedTags.as_view()),
    path("tags/<str:name>", tags_api.TagDetail.as_view()),
    path("tags/<str:name>/follow", tags_api.FollowTag.as_view()),
    path("tags/<str:name>/unfollow", tags_api.UnfollowTag.as_view()),
    path("trends", trends_api.Trends.as_view()),
    path("trends/tags", trends_api.RisingTags.as_view()),
    path("trends/statuses", trends_api.RisingPosts.as_view()),
    path("audience", insights_api.Audience.as_view()),
    path("insights", insights_api.OwnInsights.as_view()),
    path("bookmarks", timelines_api.Bookmarks.as_view()),
    path("markers", markers_api.Markers.as_view()),
    path("statuses", statuses.Statuses.as_view()),
    path("statuses/<id:post_id>", statuses.StatusDetail.as_view()),
    path("statuses/<id:post_id>/", include(status_api)),
    path("media", media_api.Media.as_view()),
    path("media/<id:image_id>", media_api.MediaDetail.as_view()),
    path("notifications", notifications_api.Notifications.as_view()),
    path("notifications/unread_count", notifications_api.UnreadCount.as_view()),
    path("notifications/clear", notifications_api.Clear.as_view()),
    path("notifications/<id:notification_id>", notifications_api.NotificationDetail.as_view()),
    path("notifications/<id:notification_id>/dismiss", notifications_api.Dismiss.as_view()),
    path("notifications/requests", requests_api.Requests.as_view()),
    path("notifications/requests/", include(request_routes)),
    path("conversations", conversations_api.Conversations.as_view()),
    path("conversations/<id:conversation_id>", conversations_api.ConversationDetail.as_view()),
    path("conversations/<id:conversation_id>/read", conversations_api.Read.as_view()),
    path("conversations/<id:conversation_id>/unread", conversations_api.Unread.as_view()),
    path("polls/<id:poll_id>", polls_api.PollDetail.as_view()),
    path("polls/<id:poll_id>/votes", polls_api.Votes.as_view()),
    path("scheduled_statuses", scheduled_api.ScheduledStatuses.as_view()),
    path("scheduled_statuses/<id:scheduled_id>", scheduled_api.ScheduledStatusDetail.as_view()),
]
message_pages = [
    path("requests", conversations_views.inbox, {"requests": True}, name="message_requests"),
    path("find/<id:post_id>", conversations_views.find_message, name="find_message"),
    path("<ids:other_ids>", conversations_views.chat, name="chat"),
    path("<ids:other_ids>/send", conversations_views.send, name="send_message"),
]
conversation_buttons = [
    path("accept", conversations_views.accept, name="accept_conversation"),
    path("<id:up_to>/clear", conversations_views.clear, name="clear_conversation"),
]
post_pages = [
    path("edit", composer.edit, name="edit_post"),
    path("delete", posts.delete, name="delete_post"),
    *(path(name, posts.press, {"button": name}, name=name) for name in posts.BUTTONS),
    *(path(name, posts.switch, {"button": name}, name=name) for name in posts.SWITCHES),
    path("revoke_quote", posts.revoke_quote, name="revoke_quote"),
    path("revoke_quotes", posts.revoke_quotes, name="revoke_quotes"),
    path("history", posts.history, name="post_history"),
    path("quotes", timelines_views.quotes, name="quotes"),
    path("replies", posts.replies, name="replies_to"),
    path("likes", posts.people, {"select": likers}, name="likers"),
    path("reposts", posts.people, {"select": reposters}, name="reposters"),
]
groups_api = [
    path("unread_count", notifications_api.UnreadGroupCount.as_view()),
    path("clear", notifications_api.ClearGroups.as_view()),
    path("policy", policy_api.NotificationPolicy.as_view()),
    path("<str:group_key>", notifications_api.GroupDetail.as_view()),
    path("<str:group_key>/accounts", notifications_api.GroupAccounts.as_view()),
    path("<str:group_key>/dismiss", notifications_api.DismissGroup.as_view()),
]
filter_routes = [
    path("<id:filter_id>", filters_api.FilterDetail.as_view()),
    path("<id:filter_id>/keywords", filters_api.Keywords.as_view()),
    path("<id:filter_id>/statuses", filters_api.FilteredPosts.as_view()),
    path("keywords/<id:keyword_id>", filters_api.KeywordDetail.as_view()),
    path("statuses/<id:entry_id>", filters_api.FilteredPostDetail.as_view()),
]
filter_pages = [
    path("new", filters_views.edit, name="new_filter"),
    path("<id:filter_id>", filters_views.edit, name="edit_filter"),
    path("<id:filter_id>/delete", filters_views.delete, name="delete_filter"),
]
tag_buttons = [
    path("follow", tags_views.set_followed, {"is_followed": True}, name="follow_tag"),
    path("unfollow", tags_views.set_followed, {"is_followed": False}, name="unfollow_tag"),
]
urlpatterns = [
    path("api/v2/filters", filters_api.Filters.as_view()),
    path("api/v2/filters/", include(filter_routes)),
    path("api/v2/notifications", notifications_api.Groups.as_view()),
    path("api/v2/notifications/", include(groups_api)),
    path("api/v2/media", media_api.MediaV2.as_view()),
    path("@<str:username>/<id:post_id>", posts.post_page, name="post"),
    path("posts/<id:post_id>/", include(post_pages)),
    path("insights", insights, name="insights"),
    path("compose", composer.compose, name="compose"),
    path("compose/images", composer.images, name="draft_images"),
    path("compose/images/<id:image_id>", composer.thumbnail, name="draft_image"),
    path("polls/<id:poll_id>/vote", vote, name="vote"),
    path("scheduled", scheduled_views.scheduled, name="scheduled"),
    path("scheduled/<id:scheduled_id>/time", scheduled_views.reschedule, name="reschedule"),
    path("scheduled/<id:scheduled_id>/cancel", scheduled_views.cancel, name="cancel_scheduled"),
    path("messages", conversations_views.inbox, name="messages"),
    path("messages/", include(message_pages)),
    path("conversations/<id:conversation_id>/", include(conversation_buttons)),
    path("mutuals", timelines_views.mutuals, name="mutuals_feed"),
    path("public", timelines_views.public, name="public_feed"),
    path("likes", timelines_views.likes, name="likes_feed"),
    path("bookmarks", timelines_views.bookmarks, name="bookmarks"),
    path("jump", timelines_views.jump, name="jump"),
    path("catch_up", catch_up_views.catch_up, name="catch_up"),
    path("catch_up/<id:post_id>/finish", catch_up_views.finish, name="finish_catching_up"),
    path("rising", rising, name="rising"),
    path("tags", tags_views.followed, name="followed_tags"),
    path("tags/<str:name>", tags_views.feed, name="tag_feed"),
    path("tags/<str:name>/", include(tag_buttons)),
    path("settings/filters", filters_views.filters, name="filters"),
    path("settings/filters/", include(filter_pages)),
    path("lists/<id:list_id>", timelines_views.follow_list, name="list_feed"),
    path("notifications", notifications_views.notifications, name="notifications"),
    path("notifications/mentions", notifications_views.mentions, name="mentions"),
    path("notifications/<id:up_to>/read", notifications_views.mark_read, name="read_notifications"),
    path("notifications/<id:up_to>/clear", notifications_views.clear, name="clear_notifications"),
    re_path(r"^media/(?P<size>full|preview)/(?P<name>[0-9a-f]{32}\.(?:jpeg|png))$", image_file),
    re_path(r"^media/(?P<size>clip)/(?P<name>[0-9a-f]{32}\.(?:mp4|m4a))$", image_file),
]
