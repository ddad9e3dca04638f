from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.models import User
from core.web.admin import LargeTableAdmin, ReadOnlyAdmin

M = TypeVar("M", bound=Model)


class AccountRowsAdmin(LargeTableAdmin[M]):
    """For rows that belong to accounts. They are found by username, and never joined to `User`."""

    search_fields = ["pk"]  # Only turns the search box on.
    search_help_text = _("An exact username.")
    list_select_related = []

    @property
    def raw_id_fields(self) -> list[str]:  # type: ignore[override]  # Django only reads it.
        """The columns that point at accounts."""
        return [field.name for field in self.opts.fields if field.related_model is User]

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return super().get_queryset(request).prefetch_related(*self.raw_id_fields)

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.related_model is User:
            kwargs["help_text"] = _("An account's id. The magnifying glass finds one by name.")
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        if not (name := search_term.strip().removeprefix("@")):
            return queryset, False
        if not (
            names.is_valid(name) and (user := User.objects.filter(username__iexact=name).first())
        ):
            return queryset.none(), False
        owned = Q(*[(field, user) for field in self.raw_id_fields], _connector=Q.OR)
        return queryset.filter(owned), False


class ReadOnlyRowsAdmin(AccountRowsAdmin[M], ReadOnlyAdmin[M]):
    """The same, for rows that the system keeps by itself."""
