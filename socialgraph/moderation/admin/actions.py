"""The admin's actions on accounts, for any list that names them. Each asks first, and why."""

from collections.abc import Callable, Collection
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from core.web.pages import signed_in_id
from socialgraph.moderation import services
from socialgraph.moderation.forms import GroundsForm, ReasonForm

NAMED = 30


class Moderating:
    """For actions with `permissions=["moderate"]`."""

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.may_moderate

    def report_changes(self, request: HttpRequest, count: int) -> None:
        messages.success(request, _("Accounts changed: %(count)d.") % {"count": count})

    def reason_form(
        self, request: HttpRequest, kind: type[ReasonForm], rows: QuerySet[Any]
    ) -> ReasonForm:
        return kind(request.POST if "confirmed" in request.POST else None)


def ask(
    request: HttpRequest, form: ReasonForm, action: StrOrPromise, subjects: Collection[object]
) -> HttpResponse:
    """The same action once more, with the form and a button that confirms it."""
    names = [str(each) for each, _place in zip(subjects, range(NAMED), strict=False)]
    asked = {
        "title": action,
        "form": form,
        "names": names,
        "unnamed": len(subjects) - len(names),
        "kept": [
            (name, value)
            for name in ("action", "_selected_action", "select_across", "index")
            for value in request.POST.getlist(name)
        ],
    }
    return render(request, "admin/confirmation.html", admin.site.each_context(request) | asked)


class AccountActions(Moderating):
    """For a list whose rows are accounts, or name them."""

    ACCOUNT_COLUMN: str

    @admin.action(description=_("Warn the accounts"), permissions=["moderate"])
    def warn(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        return self._decide(request, rows, services.warn, _("Warn"))

    @admin.action(description=_("Suspend the accounts"), permissions=["moderate"])
    def suspend(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        return self._decide(request, rows, services.suspend, _("Suspend"))

    @admin.action(description=_("Restore the accounts"), permissions=["moderate"])
    def restore(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        return self._decide(request, rows, services.restore, _("Restore"), ReasonForm)

    @admin.action(
        description=_("Clear as spam: suspend, and delete all posts"), permissions=["moderate"]
    )
    def clear_spam(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        action = _("Suspend, and delete all their posts for good")
        return self._decide(request, rows, services.clear_spam, action, ReasonForm)

    def _decide(
        self,
        request: HttpRequest,
        rows: QuerySet[Any],
        service: Callable[..., Collection[int]],
        action: StrOrPromise,
        kind: type[ReasonForm] = GroundsForm,
    ) -> HttpResponse | None:
        named = User.objects.filter(pk__in=list(rows.values_list(self.ACCOUNT_COLUMN, flat=True)))
        members = named.exclude(state__in=[User.State.DELETED, User.State.PENDING]).in_bulk()
        chosen = {"moderator_id": signed_in_id(request), "account_ids": list(members)}
        services.require_moderator(moderator_id=signed_in_id(request), account_ids=members)
        if not (form := self.reason_form(request, kind, rows)).is_valid():
            return ask(request, form, action, [f"@{user}" for user in members.values()])
        self.report_changes(request, len(service(**chosen, grounds=form.grounds)))
        return None
