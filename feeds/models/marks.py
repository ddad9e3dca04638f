"""An account's marks on posts. `feeds/orm.py` has what `save` and `delete` do for likes."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import account_reference, owning_account
from core.db.models import Numbered, ServiceModel
from feeds.models.posts import is_counted_field


class Like(ServiceModel, Numbered):
    account = account_reference(_("account"))
    post_id = models.BigIntegerField(_("post"))
    is_counted = is_counted_field()

    class Meta:
        db_table = "post_like"
        verbose_name = _("like")
        verbose_name_plural = _("likes")
        constraints = [models.UniqueConstraint(fields=["account", "post_id"], name="like_once")]
        indexes = [
            models.Index(fields=["account", "id"], name="like_by_account"),
            models.Index(fields=["post_id", "id"], name="like_by_post"),
        ]


class Bookmark(Numbered):
    account = owning_account(_("account"))
    post_id = models.BigIntegerField(_("post"), db_index=True)

    class Meta:
        db_table = "bookmark"
        verbose_name = _("bookmark")
        verbose_name_plural = _("bookmarks")
        constraints = [models.UniqueConstraint(fields=["account", "post_id"], name="bookmark_once")]
        indexes = [models.Index(fields=["account", "id"], name="bookmark_by_account")]


class ThreadMute(Numbered):
    account = owning_account(_("account"))
    thread_id = models.BigIntegerField(_("first post"))

    class Meta:
        db_table = "thread_mute"
        verbose_name = _("muted thread")
        verbose_name_plural = _("muted threads")
        constraints = [models.UniqueConstraint(fields=["account", "thread_id"], name="muted_once")]
