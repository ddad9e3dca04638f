"""Admin pages that stay quick at millions of rows, and that write through the services."""

from collections.abc import Collection
from typing import Any, TypeVar, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.paginator import Paginator
from django.db.models import DateTimeField, Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from core.db import sql
from core.errors import Refused

M = TypeVar("M", bound=Model)

COUNT_LIMIT = 10_000
SELECTION_LIMIT = 1_000
_REFUSAL, _TICKED = "admin_refusal", "admin_ticked"


def estimated_count(rows: QuerySet[Any]) -> int:
    """Counts to `COUNT_LIMIT` at most. Past that, a whole table's size is the planner's figure."""
    counted = rows.order_by().values("pk")[:COUNT_LIMIT].count()
    if counted < COUNT_LIMIT or rows.query.has_filters():
        return counted
    return max(counted, sql.estimated_rows(rows.model._meta.db_table))


class EstimatingPaginator(Paginator[Any]):
    object_list: QuerySet[Any]

    @cached_property
    def count(self) -> int:
        return estimated_count(self.object_list)


class LargeTableAdmin(admin.ModelAdmin[M]):
    withheld: Collection[str] = ()
    """Of add, change and delete, what not even a superuser may do."""

    paginator = EstimatingPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ["-pk"]
    sortable_by = []
    # One field, since the halves of Django's date and time pair have no labels.
    formfield_overrides = {
        DateTimeField: {
            "form_class": forms.DateTimeField,
            "widget": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        }
    }

    def has_add_permission(self, request: HttpRequest) -> bool:
        return "add" not in self.withheld and super().has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return "change" not in self.withheld and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return "delete" not in self.withheld and super().has_delete_permission(request, obj)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        """A filter on an excluded column would give it away, a letter at a time."""
        is_excluded = lookup.partition("__")[0] in (self.exclude or ())
        return not is_excluded and super().lookup_allowed(lookup, value, request)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refused as refusal:  # Once more, with a form that fails, and so keeps what it holds.
            vars(request)[_REFUSAL] = str(refusal)
            return super().changeform_view(request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().delete_view(request, *args, **kwargs)
        except Refused as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
            return HttpResponseRedirect(request.path)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        if (refusal := vars(request).get(_REFUSAL)) is None:
            return form
        return type(form.__name__, (form,), {"clean": lambda self: self.add_error(None, refusal)})

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changelist_view(request, *args, **kwargs)
        except Refused as refusal:  # The list again, with the same rows ticked.
            self.message_user(request, str(refusal), messages.ERROR)
            ticked, request.method = request.POST.getlist(ACTION_CHECKBOX_NAME), "GET"
            response: Any = super().changelist_view(request, *args, **kwargs)
            for row in response.context_data["cl"].result_list:
                vars(row)[_TICKED] = str(row.pk) in ticked
            return cast(HttpResponse, response)

    def action_checkbox(self, obj: M) -> SafeString:
        box = super().action_checkbox(obj)
        return SafeString(box.replace(">", " checked>")) if vars(obj).get(_TICKED) else box

    def response_action(
        self, request: HttpRequest, queryset: QuerySet[M], *args: Any, **kwargs: Any
    ) -> HttpResponse | None:
        if request.POST.get("select_across") == "1" and queryset[SELECTION_LIMIT:].exists():
            raise Refused(_("Select %(limit)d rows at most."), limit=SELECTION_LIMIT)
        return super().response_action(request, queryset, *args, **kwargs)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[M]) -> None:
        for row in queryset.iterator(chunk_size=1_000):
            self.delete_model(request, row)


class ReadOnlyAdmin(LargeTableAdmin[M]):
    """For rows that the system keeps by itself."""

    withheld = ("add", "change", "delete")
