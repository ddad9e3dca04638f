from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin
from core.web.admin import ReadOnlyAdmin
from feeds.models import (
    Bookmark,
    DailyFigures,
    DeletedReply,
    FollowerSketch,
    Hashtag,
    Image,
    Like,
    Marker,
    MutualsDeletion,
    Notification,
    Post,
    PostTally,
    ViewBucket,
)


@admin.register(Post)
class PostAdmin(AccountRowsAdmin[Post]):
    list_display = ["id", "author", "opening", "visibility", "created_at"]
    raw_id_fields = ["author"]

    @admin.display(description=_("text"))
    def opening(self, post: Post) -> str:
        if post.original_id:
            return _("Repost of #%(id)d") % {"id": post.original_id}
        return Truncator(post.text).chars(80)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "text":
            kwargs["strip"] = False  # The service trims it, and keeps the first line's indent.
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: Post | None = None) -> list[str]:
        fixed = ["author", "visibility", "parent_id", "original_id", "created_at", "edited_at"]
        return [*fixed, "reply_count", "repost_count", "like_count", "awaits_push"] if obj else []


@admin.register(Like)
class LikeAdmin(AccountRowsAdmin[Like]):
    list_display = ["id", "account", "post_id"]
    raw_id_fields = ["account"]

    def has_change_permission(self, request: HttpRequest, obj: Like | None = None) -> bool:
        return False


@admin.register(Image)
class ImageAdmin(AccountRowsAdmin[Image], ReadOnlyAdmin[Image]):
    """An image goes with its post."""

    list_display = ["id", "owner", "post_id", "width", "height", "created_at"]
    raw_id_fields = ["owner"]


@admin.register(Notification)
class NotificationAdmin(AccountRowsAdmin[Notification], ReadOnlyAdmin[Notification]):
    list_display = ["id", "recipient", "kind", "actor", "post_id", "created_at"]
    raw_id_fields = ["recipient", "actor"]


@admin.register(Marker)
class MarkerAdmin(AccountRowsAdmin[Marker], ReadOnlyAdmin[Marker]):
    list_display = ["account", "timeline", "last_read_id", "updated_at"]
    raw_id_fields = ["account"]


@admin.register(PostTally)
class PostTallyAdmin(AccountRowsAdmin[PostTally], ReadOnlyAdmin[PostTally]):
    list_display = ["author", "day", "posts", "places"]
    raw_id_fields = ["author"]


@admin.register(DeletedReply)
class DeletedReplyAdmin(ReadOnlyAdmin[DeletedReply]):
    list_display = ["id", "parent_id"]
    fields = ["id", "parent_id"]


@admin.register(MutualsDeletion)
class MutualsDeletionAdmin(AccountRowsAdmin[MutualsDeletion], ReadOnlyAdmin[MutualsDeletion]):
    list_display = ["author", "deleted_at"]
    raw_id_fields = ["author"]


@admin.register(Hashtag)
class HashtagAdmin(ReadOnlyAdmin[Hashtag]):
    list_display = ["name", "post_id"]


@admin.register(DailyFigures)
class DailyFiguresAdmin(AccountRowsAdmin[DailyFigures], ReadOnlyAdmin[DailyFigures]):
    list_display = ["account", "day", "followers", "views"]
    raw_id_fields = ["account"]


@admin.register(FollowerSketch)
class FollowerSketchAdmin(AccountRowsAdmin[FollowerSketch], ReadOnlyAdmin[FollowerSketch]):
    list_display = ["account", "last_follow_id", "built_at"]
    raw_id_fields = ["account"]


@admin.register(ViewBucket)
class ViewBucketAdmin(ReadOnlyAdmin[ViewBucket]):
    list_display = ["slot", "last_batch"]


@admin.register(Bookmark)
class BookmarkAdmin(AccountRowsAdmin[Bookmark], ReadOnlyAdmin[Bookmark]):
    list_display = ["id", "account", "post_id"]
    raw_id_fields = ["account"]
