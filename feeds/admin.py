from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin, ReadOnlyRowsAdmin
from core.web.admin import ReadOnlyAdmin
from feeds import models


@admin.register(models.Post)
class PostAdmin(AccountRowsAdmin[models.Post]):
    list_display = ["id", "author", "opening", "visibility", "created_at"]

    @admin.display(description=_("text"))
    def opening(self, post: models.Post) -> str:
        if post.original_id:
            return str(_("A repost"))
        return Truncator(post.text).chars(80)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "text":
            kwargs["strip"] = False  # The service trims it, and keeps the first line's indent.
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_readonly_fields(
        self, request: HttpRequest, obj: models.Post | None = None
    ) -> list[str]:
        fixed = ["author", "visibility", "parent_id", "original_id", "created_at", "edited_at"]
        return [*fixed, "reply_count", "repost_count", "like_count", "awaits_push"] if obj else []


@admin.register(models.Image)
class ImageAdmin(ReadOnlyRowsAdmin[models.Image]):
    """An image goes with its post."""

    list_display = ["id", "owner", "post_id", "width", "height", "created_at"]


admin.site.register(
    models.Like, AccountRowsAdmin, withheld=("change",), list_display=["id", "account", "post_id"]
)
admin.site.register(
    models.Notification,
    ReadOnlyRowsAdmin,
    list_display=["id", "recipient", "kind", "actor", "post_id", "created_at"],
)
admin.site.register(
    models.Marker,
    ReadOnlyRowsAdmin,
    list_display=["account", "timeline", "last_read_id", "updated_at"],
)
admin.site.register(
    models.PostTally, ReadOnlyRowsAdmin, list_display=["author", "day", "posts", "places"]
)
admin.site.register(
    models.DeletedReply, ReadOnlyAdmin, list_display=["id", "parent_id"], fields=["id", "parent_id"]
)
admin.site.register(
    models.MutualsDeletion, ReadOnlyRowsAdmin, list_display=["author", "deleted_at"]
)
admin.site.register(models.Hashtag, ReadOnlyAdmin, list_display=["name", "post_id"])
admin.site.register(
    models.DailyFigures, ReadOnlyRowsAdmin, list_display=["account", "day", "followers", "views"]
)
admin.site.register(
    models.FollowerSketch, ReadOnlyRowsAdmin, list_display=["account", "last_follow_id", "built_at"]
)
admin.site.register(models.ViewBucket, ReadOnlyAdmin, list_display=["slot", "last_batch"])
admin.site.register(models.Bookmark, ReadOnlyRowsAdmin, list_display=["id", "account", "post_id"])
