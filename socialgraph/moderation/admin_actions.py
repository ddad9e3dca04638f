"""The admin's actions on accounts, for any list that names them."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from core.web.pages import signed_in_id
from socialgraph.moderation.services import clear_spam, moderate


class Moderating:
    """For actions with `permissions=["moderate"]`."""

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.may_moderate

    def report_changes(self, request: HttpRequest, count: int) -> None:
        messages.success(request, _("Accounts changed: %(count)d.") % {"count": count})


def ask_to_confirm(request: HttpRequest, question: StrOrPromise, count: int) -> HttpResponse:
    """The same action once more, with a button that confirms it."""
    asked = {"title": _("Are you sure?"), "question": question % count}
    return render(request, "admin/confirmation.html", admin.site.each_context(request) | asked)


class AccountActions(Moderating):
    """For a list whose rows are accounts, or name them."""

    ACCOUNT_COLUMN: str

    @admin.action(description=_("Suspend the accounts"), permissions=["moderate"])
    def suspend(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        changed = moderate(**self._chosen(request, rows), state=User.State.SUSPENDED)
        self.report_changes(request, len(changed))

    @admin.action(description=_("Restore the accounts"), permissions=["moderate"])
    def restore(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        changed = moderate(**self._chosen(request, rows), state=User.State.PRESENT)
        self.report_changes(request, len(changed))

    @admin.action(
        description=_("Clear as spam: suspend, and delete all posts"), permissions=["moderate"]
    )
    def clear_spam(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        chosen = self._chosen(request, rows)
        count = len(chosen["account_ids"])
        if "confirmed" not in request.POST:
            return ask_to_confirm(request, _("Accounts that will lose all their posts: %d."), count)
        clear_spam(**chosen)
        self.report_changes(request, count)
        return None

    def _chosen(self, request: HttpRequest, rows: QuerySet[Any]) -> dict[str, Any]:
        named = User.objects.filter(pk__in=list(rows.values_list(self.ACCOUNT_COLUMN, flat=True)))
        members = named.exclude(state__in=[User.State.DELETED, User.State.PENDING])
        return {"moderator_id": signed_in_id(request), "account_ids": [user.pk for user in members]}
