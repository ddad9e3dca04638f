from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import account_reference
from socialgraph.core.errors import Refused
from socialgraph.core.querysets import RowByRowQuerySet, deletion_result

SELF_FOLLOW = _("An account cannot follow itself.")


class Follow(models.Model):
    """One account follows another. `save` and `delete` go through the services.

    Every row counts, and its id orders the two lists that it is in.
    """

    follower = account_reference(_("follower"))
    followee = account_reference(_("followee"))
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    objects = RowByRowQuerySet["Follow"].as_manager()

    class Meta:
        db_table = "follow"
        verbose_name = _("follow")
        verbose_name_plural = _("follows")
        constraints = [
            models.UniqueConstraint(fields=["follower", "followee"], name="follow_once"),
            models.CheckConstraint(
                condition=~models.Q(follower=models.F("followee")),
                name="follow_not_self",
                violation_error_message=SELF_FOLLOW,
            ),
        ]
        indexes = [
            models.Index(fields=["follower", "id"], include=["followee"], name="follow_following"),
            models.Index(fields=["followee", "id"], include=["follower"], name="follow_followers"),
        ]

    def __str__(self) -> str:
        return f"#{self.follower_id} → #{self.followee_id}"

    def save(self, **options: Any) -> None:
        from follows.relations.services import follow

        self._prepare_related_fields_for_save("save")  # type: ignore[attr-defined]  # Not in the stubs.
        ends = {"follower_id": self.follower_id, "followee_id": self.followee_id}
        stored = Follow.objects.filter(**ends)
        if self.pk is None:
            follow(**ends, created_at=self.created_at)
            self.pk, self.created_at = stored.values_list("pk", "created_at").get()
            self._state.adding, self._state.db = False, stored.db
        elif not stored.filter(pk=self.pk).update(created_at=self.created_at):
            raise Refused(_("A follow cannot be moved or revived. Delete it and make another."))

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        from follows.relations.services import unfollow

        deleted = unfollow(follower_id=self.follower_id, followee_id=self.followee_id)
        self.pk = None
        return deletion_result(self, deleted=deleted)
