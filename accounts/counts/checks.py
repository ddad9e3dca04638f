"""Compares stored counts with the rows that they count."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from django.db.models import Count, QuerySet

from accounts.counts import services
from accounts.counts.selectors import Counts, read_counts
from socialgraph.core.differences import Difference


def wrong_counts(
    account_ids: Sequence[int],
    counter: services.CounterName,
    rows: QuerySet[Any],
    owner_column: str,
) -> Iterator[Difference]:
    owned = rows.filter(**{f"{owner_column}__in": account_ids})
    actual = dict(owned.values_list(owner_column).annotate(rows=Count("*")))
    stored = read_counts(account_ids)
    for id in account_ids:
        has, should = getattr(stored.get(id, Counts()), counter), actual.get(id, 0)
        if has != should:
            detail = f"the count is {has}, and there are {should} rows"
            repair = partial(services.correct, id, counter, should)
            yield Difference(id, f"{counter} count of {id}", detail, repair)
