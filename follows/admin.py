from typing import TypeVar

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin
from follows.models import (
    Block,
    Dismissal,
    DormantFollow,
    Follow,
    FollowList,
    FollowRequest,
    FollowTally,
    Import,
    ImportRow,
    ListMember,
    Mute,
    Relation,
)
from follows.relations.services import approve
from socialgraph.core.admin_base import ReadOnlyAdmin

R = TypeVar("R", bound=Relation)


class RelationAdmin(AccountRowsAdmin[R]):
    def get_readonly_fields(self, request: HttpRequest, obj: R | None = None) -> list[str]:
        return [*self.raw_id_fields, "created_at"] if obj else []


class TieAdmin(RelationAdmin[R]):
    list_display = ["id", "follower", "followee", "created_at"]
    raw_id_fields = ["follower", "followee"]


admin.site.register(Follow, TieAdmin)


@admin.register(FollowRequest)
class FollowRequestAdmin(TieAdmin[FollowRequest]):
    """Deleting a request rejects it."""

    actions = ["approve_selected"]

    @admin.action(description=_("Approve the selected requests"), permissions=["change"])
    def approve_selected(self, request: HttpRequest, rows: QuerySet[FollowRequest]) -> None:
        approved = sum(approve(**row.ends) for row in rows)
        self.message_user(request, _("Requests approved: %(count)d.") % {"count": approved})


@admin.register(DormantFollow)
class DormantFollowAdmin(TieAdmin[DormantFollow]):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: DormantFollow | None = None) -> bool:
        return False


@admin.register(Block)
class BlockAdmin(RelationAdmin[Block]):
    list_display = ["id", "account", "target", "created_at"]
    raw_id_fields = ["account", "target"]


@admin.register(Mute)
class MuteAdmin(RelationAdmin[Mute]):
    list_display = ["id", "account", "target", "hides_notifications", "expires_at"]
    raw_id_fields = ["account", "target"]


@admin.register(Dismissal)
class DismissalAdmin(AccountRowsAdmin[Dismissal]):
    list_display = ["id", "account", "target"]
    raw_id_fields = ["account", "target"]


@admin.register(FollowTally)
class FollowTallyAdmin(AccountRowsAdmin[FollowTally], ReadOnlyAdmin[FollowTally]):
    list_display = ["user", "day", "follows"]
    raw_id_fields = ["user"]


@admin.register(FollowList)
class FollowListAdmin(AccountRowsAdmin[FollowList]):
    list_display = ["id", "owner", "title"]
    raw_id_fields = ["owner"]
    readonly_fields = ["owner"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(ListMember)
class ListMemberAdmin(AccountRowsAdmin[ListMember]):
    list_display = ["id", "follow_list_id", "account"]
    raw_id_fields = ["account"]
    readonly_fields = ["follow_list", "account"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Import)
class ImportAdmin(AccountRowsAdmin[Import], ReadOnlyAdmin[Import]):
    list_display = ["id", "account", "kind", "overwrites", "started_at", "finished_at"]
    raw_id_fields = ["account"]


@admin.register(ImportRow)
class ImportRowAdmin(ReadOnlyAdmin[ImportRow]):
    list_display = ["upload_id", "line", "address", "outcome"]
