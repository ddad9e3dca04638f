"""`save` and `delete` go through the services, so counts and caches keep in step."""

from typing import Any, ClassVar

from django.core.validators import MaxValueValidator
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.models import User, account_reference
from socialgraph.core import locks
from socialgraph.core.errors import Refused
from socialgraph.core.fields import LineField
from socialgraph.core.querysets import RowByRowQuerySet, deletion_result

SELF_FOLLOW = _("An account cannot follow itself.")
MAX_DAILY_CAP = 1_000
MAX_TITLE_LENGTH = 100


def _once_and_not_self(name: str, one: str, other: str, refusal: Any) -> list[Any]:
    return [
        models.UniqueConstraint(fields=[one, other], name=f"{name}_once"),
        models.CheckConstraint(
            condition=~models.Q(**{one: models.F(other)}),
            name=f"{name}_not_self",
            violation_error_message=refusal,
        ),
    ]


def _paged_by(name: str, *ends: str) -> list[models.Index]:
    return [models.Index(fields=[end, "id"], name=f"{name}_by_{end}") for end in ends]


class Relation(models.Model):
    """A row from one account to another, of which a pair has one at most in each direction."""

    ENDS: ClassVar[tuple[str, str]]
    IMPOSSIBLE = _("An account cannot do this to itself.")

    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    objects = RowByRowQuerySet[Any].as_manager()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return "#{} → #{}".format(*self.ends.values())

    @transaction.atomic
    def save(self, **options: Any) -> None:
        self._prepare_related_fields_for_save("save")  # type: ignore[attr-defined]  # Not in the stubs.
        if not self._is_stored() and self.pk:
            raise Refused(_("This cannot be moved or revived. Delete it and make another."))
        if (update_fields := options.get("update_fields")) is not None:
            names = [each.name for each in self._meta.fields if not each.is_relation]
            self.refresh_from_db(fields=[name for name in names if name not in update_fields])
        self._write()
        if not self._stored().update(created_at=self.created_at):
            raise Refused(self.IMPOSSIBLE)
        self.pk = self._stored().get().pk
        self._state.adding, self._state.db = False, self._stored().db

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        deleted = self._is_stored() and self._remove()
        self.pk = None
        return deletion_result(self, deleted=deleted)

    def _is_stored(self) -> bool:
        """Under the locks that the service will take, so that the answer still holds there."""
        one, other = self.ends.values()
        locks.acquire(shared=[one, other], quotas=[one], pairs=[(one, other)])
        return self.pk is not None and self._stored().filter(pk=self.pk).exists()

    @property
    def ends(self) -> dict[str, int]:
        return {column: getattr(self, column) for column in self.ENDS}

    def _stored(self) -> models.QuerySet[Any]:
        return type(self)._default_manager.filter(**self.ends)

    def _write(self) -> None:
        raise Refused(_("Only the site makes these."))

    def _remove(self) -> bool:
        raise Refused(_("Only the site removes these."))


class Tie(Relation):
    """A follow at some stage. It is in one of three tables, and keeps its options as it moves."""

    ENDS = ("follower_id", "followee_id")

    follower = account_reference(_("follower"))
    followee = account_reference(_("followee"))
    shows_reposts = models.BooleanField(_("shows reposts"), default=True, db_default=True)
    notifies = models.BooleanField(_("notifies of posts"), default=False, db_default=False)
    daily_cap = models.PositiveSmallIntegerField(
        _("daily cap"),
        default=0,
        db_default=0,
        validators=[MaxValueValidator(MAX_DAILY_CAP)],
        help_text=_("How many of each day's posts reach the follower's home. 0 means all."),
    )

    class Meta:
        abstract = True

    def _follow(self, *, approved: bool) -> None:
        from follows.relations.services import follow

        follow(
            follower_id=self.follower_id,
            followee_id=self.followee_id,
            shows_reposts=self.shows_reposts,
            notifies=self.notifies,
            daily_cap=self.daily_cap,
            approved=approved,
            rationed=False,
        )

    def _remove(self) -> bool:
        from follows.relations.services import unfollow

        return unfollow(follower_id=self.follower_id, followee_id=self.followee_id)


class Follow(Tie):
    """One account follows another. Every row counts, and its id orders the two lists it is in.

    Saving one is an operator's act: it needs no approval, and no part of the daily limit.
    """

    class Meta:
        db_table = "follow"
        verbose_name = _("follow")
        verbose_name_plural = _("follows")
        constraints = _once_and_not_self("follow", "follower", "followee", SELF_FOLLOW)
        indexes = [
            models.Index(fields=["follower", "id"], include=["followee"], name="follow_following"),
            models.Index(fields=["followee", "id"], include=["follower"], name="follow_followers"),
            models.Index(
                fields=["followee", "id"], condition=models.Q(notifies=True), name="follow_notifies"
            ),
        ]

    def _write(self) -> None:
        self._follow(approved=True)


class FollowRequest(Tie):
    """A follow that waits for a locked account's approval."""

    IMPOSSIBLE = _("Only a locked account can be asked, and only by one that does not follow it.")

    class Meta:
        db_table = "follow_request"
        verbose_name = _("follow request")
        verbose_name_plural = _("follow requests")
        constraints = _once_and_not_self("request", "follower", "followee", SELF_FOLLOW)
        indexes = _paged_by("request", "follower", "followee")

    def _write(self) -> None:
        self._follow(approved=False)


class DormantFollow(Tie):
    """A follow with a suspended account at either end. It keeps its id, and so its place."""

    class Meta:
        db_table = "dormant_follow"
        verbose_name = _("dormant follow")
        verbose_name_plural = _("dormant follows")
        constraints = _once_and_not_self("dormant", "follower", "followee", SELF_FOLLOW)
        indexes = _paged_by("dormant", "follower", "followee")


class Restriction(Relation):
    ENDS = ("account_id", "target_id")

    account = account_reference(_("account"))
    target = account_reference(_("target"))

    class Meta:
        abstract = True


class Block(Restriction):
    class Meta:
        db_table = "block"
        verbose_name = _("block")
        verbose_name_plural = _("blocks")
        constraints = _once_and_not_self(
            "block", "account", "target", _("An account cannot block itself.")
        )
        indexes = _paged_by("block", "account", "target")

    def _write(self) -> None:
        from follows.restrictions.services import block

        block(account_id=self.account_id, target_id=self.target_id)

    def _remove(self) -> bool:
        from follows.restrictions.services import unblock

        return unblock(account_id=self.account_id, target_id=self.target_id)


class Mute(Restriction):
    hides_notifications = models.BooleanField(_("hides notifications"), default=True)
    expires_at = models.DateTimeField(_("ends"), null=True, blank=True)

    class Meta:
        db_table = "mute"
        verbose_name = _("mute")
        verbose_name_plural = _("mutes")
        constraints = _once_and_not_self(
            "mute", "account", "target", _("An account cannot mute itself.")
        )
        indexes = _paged_by("mute", "account", "target")

    def _write(self) -> None:
        from follows.restrictions.services import mute

        mute(
            account_id=self.account_id,
            target_id=self.target_id,
            hides_notifications=self.hides_notifications,
            expires_at=self.expires_at,
        )

    def _remove(self) -> bool:
        from follows.restrictions.services import unmute

        return unmute(account_id=self.account_id, target_id=self.target_id)


class Dismissal(models.Model):
    """A suggestion that is never to be made again."""

    account = models.ForeignKey(
        User, models.CASCADE, db_index=False, related_name="+", verbose_name=_("account")
    )
    target = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("target"))

    class Meta:
        db_table = "dismissal"
        verbose_name = _("dismissed suggestion")
        verbose_name_plural = _("dismissed suggestions")
        constraints = [models.UniqueConstraint(fields=["account", "target"], name="dismissed_once")]

    def __str__(self) -> str:
        return f"#{self.account_id} → #{self.target_id}"


class FollowTally(models.Model):
    """How many follows an account began on the last UTC day that it began any."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+", verbose_name=_("account"))
    day = models.DateField(_("day"))
    follows = models.PositiveIntegerField(_("follows begun"))

    class Meta:
        db_table = "follow_tally"
        verbose_name = _("daily tally")
        verbose_name_plural = _("daily tallies")

    def __str__(self) -> str:
        return f"#{self.user_id}"


class FollowList(models.Model):
    """A named group of its owner's follows, with a feed of its own."""

    class Replies(models.TextChoices):
        FOLLOWED = "followed", _("to anyone I follow")
        LIST = "list", _("to members of the list")
        NONE = "none", _("none")

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("owner"))
    title = LineField(_("title"), max_length=MAX_TITLE_LENGTH)
    replies_policy = models.CharField(
        _("replies shown"), max_length=10, choices=Replies, default=Replies.LIST
    )

    class Meta:
        db_table = "follow_list"
        verbose_name = _("list")
        verbose_name_plural = _("lists")

    def __str__(self) -> str:
        return self.title


class ListMember(models.Model):
    follow_list = models.ForeignKey(
        FollowList, models.CASCADE, db_index=False, related_name="members", verbose_name=_("list")
    )
    account = account_reference(_("account"))

    class Meta:
        db_table = "list_member"
        verbose_name = _("list member")
        verbose_name_plural = _("list members")
        constraints = [
            models.UniqueConstraint(fields=["follow_list", "account"], name="listed_once")
        ]
        indexes = _paged_by("member", "follow_list")

    def __str__(self) -> str:
        return f"#{self.account_id}"


class Import(models.Model):
    """An uploaded file of people. It changes nothing until its owner has seen it and starts it."""

    class Kind(models.TextChoices):
        FOLLOWS = "follows", _("Follows")
        BLOCKS = "blocks", _("Blocks")
        MUTES = "mutes", _("Mutes")
        LISTS = "lists", _("Lists")

    account = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("account"))
    file_name = models.CharField(_("file name"), max_length=100, blank=True)
    kind = models.CharField(
        _("kind"), max_length=10, choices=Kind, blank=True, help_text=_("Blank until it is known.")
    )
    language = models.CharField(_("language"), max_length=10, default=get_language)
    overwrites = models.BooleanField(_("overwrites"), default=False)
    removed = models.PositiveIntegerField(_("removed"), default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)
    started_at = models.DateTimeField(_("started"), null=True)
    finished_at = models.DateTimeField(_("finished"), null=True)

    class Meta:
        db_table = "people_import"
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return f"#{self.pk}"


class ImportRow(models.Model):
    class Outcome(models.TextChoices):
        WAITING = "", _("Waiting")
        DONE = "done", _("Done")
        UNCHANGED = "unchanged", _("Already so")
        REQUESTED = "requested", _("Requested: the account approves its followers")
        MALFORMED = "malformed", _("Not a username or an address")
        BAD_OPTION = "bad_option", _("A value after the address cannot be read")
        BAD_TITLE = "bad_title", _("The list's title is missing, too long or not UTF-8")
        UNKNOWN = "unknown", _("No account here has this name")
        YOURSELF = "yourself", _("That is you")
        DUPLICATE = "duplicate", _("The same as an earlier row")
        UNCONFIRMED = "unconfirmed", _("From another site, and not confirmed as the same person")
        UNLISTED = "unlisted", _("Follow requested. Add it to the list once it has approved.")
        REFUSED = "refused", _("Refused")

    upload = models.ForeignKey(
        Import, models.CASCADE, db_index=False, related_name="rows", verbose_name=_("import")
    )
    line = models.PositiveIntegerField(_("line"))
    address = models.CharField(_("address"), max_length=300)
    is_foreign = models.BooleanField(_("from another site"), default=False)
    target_id = models.BigIntegerField(_("account id"), null=True)
    title = LineField(_("list"), max_length=MAX_TITLE_LENGTH, blank=True)
    options = models.JSONField(_("options"), default=dict)
    outcome = models.CharField(_("outcome"), max_length=20, choices=Outcome, blank=True)
    detail = models.TextField(_("detail"), blank=True)

    class Meta:
        db_table = "people_import_row"
        verbose_name = _("import row")
        verbose_name_plural = _("import rows")
        indexes = [
            models.Index(fields=["upload", "outcome", "id"], name="import_row_by_outcome"),
            models.Index(fields=["upload", "target_id"], name="import_row_by_target"),
        ]

    def __str__(self) -> str:
        return self.address

    @property
    def reason(self) -> str:
        return self.detail or self.get_outcome_display()
