"""The bases of the apps' models.

A `ServiceModel` is saved and deleted by a service, so that counts and caches keep in step. It
imports none: each app's `orm.py` registers its own with the two functions here.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from copy import copy
from functools import singledispatch
from typing import Any, ClassVar, Self, TypeVar

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from core.errors import Refused

M = TypeVar("M", bound=models.Model)


@singledispatch
def save_by_service(row: models.Model, **options: Any) -> None:
    """Do what `row.save(**options)` asks, or raise `Refused`."""
    raise NotImplementedError(type(row))


@singledispatch
def delete_by_service(row: models.Model) -> bool:
    """Do what `row.delete()` asks, and say if the row was still there."""
    raise NotImplementedError(type(row))


def account_name(row: models.Model, field: str) -> str:
    """The name of the account that a column points at, which may be gone."""
    try:
        return f"@{account}" if (account := getattr(row, field)) else _("nobody")
    except ObjectDoesNotExist:
        return _("a deleted account")


class Numbered(models.Model):
    """A row that has no name. In the admin it goes by its kind and its accounts, or else its id."""

    class Meta:
        abstract = True

    def __str__(self) -> str:
        accounts = [f.name for f in self._meta.fields if f.related_model is get_user_model()]
        whose = " → ".join(account_name(self, name) for name in accounts)
        kind = capfirst(self._meta.verbose_name)
        return f"{kind}: {whose}" if whose else f"{kind} {self.pk}"


class RowByRowQuerySet(models.QuerySet[M]):
    """Calls each row's own `delete`, which Django's bulk delete would skip."""

    def delete(self) -> tuple[int, dict[str, int]]:
        deleted: Counter[str] = Counter()
        for row in self.iterator(chunk_size=1_000):
            deleted.update(row.delete()[1])
        return deleted.total(), dict(deleted)

    # As on Django's own: `objects.delete()` must not exist, and templates must not call it.
    delete.alters_data = True  # type: ignore[attr-defined]  # Django reads it off the function.
    delete.queryset_only = True  # type: ignore[attr-defined]  # Likewise.


class ServiceModel(models.Model):
    """Services write it with `save_row`, `delete_row` and the manager `rows`: Django's own."""

    objects: ClassVar[models.Manager[Self]] = RowByRowQuerySet.as_manager()
    rows: ClassVar[models.Manager[Self]] = models.Manager()

    _as_loaded: dict[str, Any] = {}

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        self._prepare_related_fields_for_save("save")  # type: ignore[attr-defined]  # Not in the stubs.
        save_by_service(self, **options)
        self._remember(options.get("update_fields"))

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        return (1, {self._meta.label: 1}) if delete_by_service(self) else (0, {})

    def save_row(self, **options: Any) -> None:
        super().save(**options)

    def delete_row(self) -> None:
        super().delete()

    @classmethod
    def from_db(cls, *args: Any, **kwargs: Any) -> Self:
        row = super().from_db(*args, **kwargs)
        row._remember()
        return row

    def refresh_from_db(self, using: Any = None, fields: Any = None, **options: Any) -> None:  # type: ignore[override]  # It passes the rest on.
        super().refresh_from_db(using, fields, **options)
        self._remember(fields)

    def refuse_changes(self, *, allowed: Collection[str], update_fields: Any = None) -> None:
        """Raise `Refused` if the caller has set a field that the service would not store."""
        if changed := [
            field.name
            for field in self._fields(update_fields)
            if field.name not in allowed
            and vars(self)[field.attname] != self._as_loaded.get(field.attname, field.get_default())
        ]:
            raise Refused(_("Saving cannot set %(fields)s."), fields=", ".join(changed))

    def _remember(self, names: Iterable[str] | None = None) -> None:
        now = {field.attname: copy(vars(self)[field.attname]) for field in self._fields(names)}
        self._as_loaded = self._as_loaded | now

    def _fields(self, names: Iterable[str] | None) -> list["models.Field[Any, Any]"]:
        """Those that are loaded, and are among `names` if any are given."""
        loaded = [field for field in self._meta.fields if field.attname in vars(self)]
        wanted = None if names is None else set(names)
        return [f for f in loaded if wanted is None or wanted & {f.name, f.attname}]
