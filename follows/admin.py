from typing import TypeVar

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin
from core.web.admin import ReadOnlyAdmin
from follows.models import (
    Block,
    DirectedRow,
    Dismissal,
    DormantFollow,
    Follow,
    FollowList,
    FollowRequest,
    FollowTally,
    GraphBuild,
    ListMember,
    Mute,
)
from follows.relations.services import approve

R = TypeVar("R", bound=DirectedRow)


class DirectedRowAdmin(AccountRowsAdmin[R]):
    def get_readonly_fields(self, request: HttpRequest, obj: R | None = None) -> list[str]:
        return [*self.raw_id_fields, "created_at"] if obj else []


class AbstractFollowAdmin(DirectedRowAdmin[R]):
    list_display = ["id", "follower", "followee", "created_at"]
    raw_id_fields = ["follower", "followee"]


admin.site.register(Follow, AbstractFollowAdmin)


@admin.register(FollowRequest)
class FollowRequestAdmin(AbstractFollowAdmin[FollowRequest]):
    """Deleting a request rejects it."""

    actions = ["approve_selected"]

    @admin.action(description=_("Approve the selected requests"), permissions=["change"])
    def approve_selected(self, request: HttpRequest, rows: QuerySet[FollowRequest]) -> None:
        approved = sum(
            approve(follower_id=row.follower_id, followee_id=row.followee_id) for row in rows
        )
        self.message_user(request, _("Requests approved: %(count)d.") % {"count": approved})


@admin.register(DormantFollow)
class DormantFollowAdmin(AbstractFollowAdmin[DormantFollow]):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: DormantFollow | None = None) -> bool:
        return False


@admin.register(Block)
class BlockAdmin(DirectedRowAdmin[Block]):
    list_display = ["id", "account", "target", "created_at"]
    raw_id_fields = ["account", "target"]


@admin.register(Mute)
class MuteAdmin(DirectedRowAdmin[Mute]):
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


@admin.register(GraphBuild)
class GraphBuildAdmin(ReadOnlyAdmin[GraphBuild]):
    list_display = ["token", "started_at"]
