from collections import Counter
from typing import TypeVar

from django.db import models

M = TypeVar("M", bound=models.Model)


class RowByRowQuerySet(models.QuerySet[M]):
    """For models whose `delete` goes through a service, which Django's bulk delete would skip."""

    def delete(self) -> tuple[int, dict[str, int]]:
        deleted: Counter[str] = Counter()
        for row in self.iterator(chunk_size=1_000):
            deleted.update(row.delete()[1])
        return deleted.total(), dict(deleted)

    # As on Django's own: `objects.delete()` must not exist, and templates must not call it.
    delete.alters_data = True  # type: ignore[attr-defined]  # Django reads it off the function.
    delete.queryset_only = True  # type: ignore[attr-defined]  # Likewise.


def deletion_result(row: models.Model, *, deleted: bool) -> tuple[int, dict[str, int]]:
    """What `Model.delete` returns."""
    return (1, {row._meta.label: 1}) if deleted else (0, {})
