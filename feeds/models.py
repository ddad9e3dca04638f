from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import account_reference
from socialgraph.core.querysets import RowByRowQuerySet, deletion_result

MAX_POST_LENGTH = 500


class Post(models.Model):
    """Feeds are ordered by id, never by time. `save` and `delete` go through the services."""

    author = account_reference(_("author"))
    text = models.CharField(_("text"), max_length=MAX_POST_LENGTH)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    awaits_push = models.BooleanField(
        _("awaits push"),
        default=False,
        editable=False,
        help_text=_("Until it is in every inbox, readers take it from the pull list."),
    )

    objects = RowByRowQuerySet["Post"].as_manager()

    class Meta:
        db_table = "post"
        verbose_name = _("post")
        verbose_name_plural = _("posts")
        indexes = [
            models.Index(fields=["author", "id"], name="post_by_author"),
            models.Index(
                fields=["id"], condition=models.Q(awaits_push=True), name="post_pull_list"
            ),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def save(self, **options: Any) -> None:
        from feeds.posts.services import saving

        self._prepare_related_fields_for_save("save")  # type: ignore[attr-defined]  # Not in the stubs.
        with saving(self):
            super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("post", args=[self.author.username, self.pk])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        from feeds.posts.services import delete_posts

        deleted = delete_posts(author_id=self.author_id, post_ids=[self.pk])
        self.pk = None
        return deletion_result(self, deleted=bool(deleted))
