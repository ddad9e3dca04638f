from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.models import User
from core.web.admin import LargeTableAdmin, ReadOnlyAdmin

M = TypeVar("M", bound=Model)


class UsernameField(forms.ModelChoiceField[User]):
    """An account, typed and shown by its username."""

    widget = forms.TextInput(attrs={"autocapitalize": "none", "class": "vTextField"})

    def prepare_value(self, value: Any) -> Any:
        """What was typed stays as it is. An id, as a stored row has it, becomes the name."""
        return User.objects.filter(pk=value).first() if isinstance(value, int) else value

    def to_python(self, value: Any) -> User | None:
        if not (name := str(value or "").strip()):
            return None
        if user := _named(name):
            return user
        raise ValidationError(_("No account is called %(name)s."), params={"name": name[:50]})


def _named(typed: str) -> User | None:
    name = typed.strip().removeprefix("@")
    return User.objects.filter(username__iexact=name).first() if names.is_valid(name) else None


class AccountRowsAdmin(LargeTableAdmin[M]):
    """For rows that belong to accounts. They are found by username, and never joined to `User`."""

    search_fields = ["pk"]  # Only turns the search box on.
    search_help_text = _("An exact username.")
    list_select_related = []

    @property
    def account_fields(self) -> list[str]:
        """The columns that point at accounts."""
        return [field.name for field in self.opts.fields if field.related_model is User]

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return super().get_queryset(request).prefetch_related(*self.account_fields)

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.related_model is User:
            kwargs |= {"form_class": UsernameField, "help_text": _("A username.")}
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        if not search_term.strip():
            return queryset, False
        if (user := _named(search_term)) is None:
            return queryset.none(), False
        owned = Q(*[(field, user) for field in self.account_fields], _connector=Q.OR)
        return queryset.filter(owned), False


class ReadOnlyRowsAdmin(AccountRowsAdmin[M], ReadOnlyAdmin[M]):
    """The same, for rows that the system keeps by itself."""
