"""Nothing here gives a message away: each list that could has only what belongs to other posts."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin, ReadOnlyRowsAdmin
from accounts.models import FEED_VISIBILITIES, Visibility
from core.web.admin import ReadOnlyAdmin
from feeds import models


class WithoutMessages(AccountRowsAdmin[Any]):
    shown: Any

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(self.shown)


def _of_post(**link: str) -> Exists:
    """Each of `link` is a column of a post, and that of the row which has the same value."""
    same = {name: OuterRef(column) for name, column in link.items()}
    return Exists(models.Post.objects.filter(~models.IS_MESSAGE, **same))


def _register(model: Any, shown: Any, columns: str, **options: Any) -> None:
    options = {"withheld": ReadOnlyAdmin.withheld, "list_display": columns.split()} | options
    admin.site.register(model, WithoutMessages, shown=shown, **options)


@admin.register(models.Post)
class PostAdmin(WithoutMessages):
    shown = ~models.IS_MESSAGE
    list_display = ["id", "author", "opening", "visibility", "created_at"]

    @admin.display(description=_("text"))
    def opening(self, post: models.Post) -> str:
        if post.original_id:
            return str(_("A repost"))
        return Truncator(post.text).chars(80)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "text":
            kwargs["strip"] = False  # The service trims it, and keeps the first line's indent.
        if db_field.name == "visibility":
            kwargs["choices"] = FEED_VISIBILITIES.items()
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """What an admin takes out must not stay in the post's history."""
        super().save_model(request, obj, form, change)
        if change and {"text", "warning"}.intersection(form.changed_data):
            models.PostVersion.objects.filter(post_id=obj.pk).delete()

    def get_readonly_fields(
        self, request: HttpRequest, obj: models.Post | None = None
    ) -> list[str]:
        fixed = """
            author visibility parent_id original_id quoted_id poll_id quote_policy reply_policy
            created_at edited_at pinned_at reply_count repost_count quote_count like_count
            awaits_push
        """
        return fixed.split() if obj else []


_OF_ITS_POST = _of_post(pk="post_id")
_register(models.Image, _OF_ITS_POST, "id owner kind post_id width height created_at")
_register(models.Like, _OF_ITS_POST, "id account post_id", withheld=("change",))
_register(models.Bookmark, _OF_ITS_POST, "id account post_id")
_register(
    models.Notification, Q(post_id=0) | _OF_ITS_POST, "id recipient kind actor post_id created_at"
)
_register(models.PostVersion, _OF_ITS_POST, "id post_id created_at", search_fields=[])
_register(models.ThreadMute, _of_post(pk="thread_id"), "id account thread_id")
# Its totals may be hidden, and its votes are secret.
_register(
    models.Poll,
    _of_post(poll_id="pk"),
    "id options voters ends_at",
    search_fields=[],
    exclude=["votes"],
)
_register(models.ScheduledPost, ~Q(terms__visibility=Visibility.DIRECT), "id author due_at fault")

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
    models.NarrowDeletion, ReadOnlyRowsAdmin, list_display=["author", "visibility", "deleted_at"]
)
admin.site.register(models.Hashtag, ReadOnlyAdmin, list_display=["name", "post_id"])
admin.site.register(
    models.DailyFigures, ReadOnlyRowsAdmin, list_display=["account", "day", "followers", "views"]
)
admin.site.register(
    models.FollowerSketch, ReadOnlyRowsAdmin, list_display=["account", "last_follow_id", "built_at"]
)
admin.site.register(models.ViewBucket, ReadOnlyAdmin, list_display=["slot", "last_batch"])
admin.site.register(
    models.SearchEntry,
    WithoutMessages,
    shown=~models.IS_MESSAGE,
    withheld=ReadOnlyAdmin.withheld,
    list_display=["id", "visibility", "created_at"],
    search_fields=[],
)
admin.site.register(models.FollowedTag, ReadOnlyRowsAdmin, list_display=["account", "name"])
admin.site.register(models.TagTrend, ReadOnlyAdmin, list_display=["name", "people", "score"])
admin.site.register(models.PostTrend, ReadOnlyAdmin, list_display=["id", "people", "score"])
# What a person filters is theirs alone.
admin.site.register(
    models.Filter,
    ReadOnlyRowsAdmin,
    list_display=["id", "account", "action", "expires_at"],
    exclude=["title"],
)
admin.site.register(models.FilterKeyword, ReadOnlyAdmin, list_display=["id"], exclude=["text"])
admin.site.register(models.FilteredPost, ReadOnlyAdmin, list_display=["id"], exclude=["post_id"])
