"""Paging by id, for every list and feed. A page runs from high ids to low; bounds are exclusive."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

from django.db.models import F, Model, QuerySet

from core.db import sql

T = TypeVar("T")
M = TypeVar("M", bound=Model)

MAX_ID = 2**63 - 1
# A page that has looked at this many candidates is sent short, with a cursor to go on from.
CANDIDATE_BUDGET = 1_000
LARGEST_ROUND = 200


@dataclass(frozen=True)
class Window:
    """The first `size` ids between two bounds, from the top down or from the bottom up."""

    size: int
    above: int = 0
    below: int = MAX_ID
    ascending: bool = False

    def after(self, id: int) -> Self:
        return replace(self, above=id) if self.ascending else replace(self, below=id)

    def until(self, id: int) -> Self:
        """The window that ends with this id."""
        return replace(self, below=id + 1) if self.ascending else replace(self, above=id - 1)

    def mirrored(self) -> Self:
        """The same window on a list whose every id `n` is `MAX_ID - n`."""
        return type(self)(self.size, MAX_ID - self.below, MAX_ID - self.above, not self.ascending)

    def as_arguments(self) -> tuple[int, int, int, int]:
        """For a Lua script."""
        return self.above, self.below, int(self.ascending), self.size

    def of_ids(self, ids: Iterable[int]) -> list[int]:
        inside = {id for id in ids if self.above < id < self.below}
        return sorted(inside, reverse=not self.ascending)[: self.size]

    def select(
        self, rows: QuerySet[M, Any], *, by: str = "id", **owner: int | str
    ) -> QuerySet[M, Any]:
        """The window on the rows of one owner, such as `author_id=7`, or on all of them.

        The table needs an index on that column and `by`. Given a plain `=`, the planner may walk
        the primary key instead, past any number of other owners' rows. `ANY` rules that out.
        """
        return self._ordered(rows, by, owner)[: self.size]

    def of_rows(self, rows: QuerySet[M, Any], column: str, **owner: int | str) -> dict[int, int]:
        """As `select`, as candidates: each row's id, with its value in `column`."""
        ordered = self._ordered(rows.values_list("id", column), "id", owner)
        return dict(sql.first(ordered, self.size))

    def _ordered(
        self, rows: QuerySet[M, Any], by: str, owner: Mapping[str, int | str]
    ) -> QuerySet[M, Any]:
        owned = rows.filter(*(sql.AnyOf(F(column), [value]) for column, value in owner.items()))
        inside = owned.filter(**{f"{by}__gt": self.above, f"{by}__lt": self.below})
        sign = "" if self.ascending else "-"
        return inside.order_by(*(sign + column for column in (*owner, by)))


def walk(rows: QuerySet[M], **owner: int) -> Iterator[list[M]]:
    """All the rows of one owner, oldest first, a batch at a time."""
    window = Window(1_000, ascending=True)
    while batch := list(window.select(rows, by="id", **owner)):
        yield batch
        window = window.after(batch[-1].pk)


@dataclass(frozen=True)
class Cursor:
    """Which page is wanted, in Mastodon's terms."""

    limit: int = 20
    max_id: int | None = None
    since_id: int | None = None
    min_id: int | None = None

    @property
    def window(self) -> Window:
        ascending = self.min_id is not None
        return Window(
            size=self.limit + 1,  # The extra one tells whether the list goes on.
            above=(self.min_id if ascending else self.since_id) or 0,
            below=MAX_ID if self.max_id is None else self.max_id,
            ascending=ascending,
        )

    def page(
        self, items: list[T], *, top: int | None, bottom: int | None, stopped_at: int | None
    ) -> "Page[T]":
        """A page from the id `top` down to `bottom`. `stopped_at` is `None` if the list ended."""
        if self.min_id is not None:
            return Page(items, next_id=bottom, previous_id=stopped_at or top)
        # A page that ends at `since_id` has not reached the end of the list.
        next_id = stopped_at or (bottom if self.since_id else None)
        return Page(items, next_id=next_id, previous_id=top)


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    next_id: int | None = None
    """The `max_id` of the page below, unless the list is known to end."""
    previous_id: int | None = None
    """The `min_id` of the page above."""
    total: int | None = None

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)


class Pager(Generic[T]):
    """Fills one page in rounds, since the rules may leave out any number of candidates.

    While there is a `window`, find the candidates in it, and `add` them. Then take the `page`.
    """

    def __init__(self, cursor: Cursor, spare: int = 0) -> None:
        """The first round takes `spare` more, where that is likely to save a second."""
        self.window: Window | None = cursor.window
        if spare:
            self.window = replace(cursor.window, size=cursor.window.size + spare)
        self._cursor = cursor
        self._kept: dict[int, T] = {}
        self._seen = 0
        self._stopped_at: int | None = None

    def add(self, candidates: Mapping[int, int], kept: Mapping[int, T]) -> None:
        """`candidates` maps the window's ids, in its order, to the ids of what they stand for.

        Fewer than asked for means that the list has ended. `kept` has those that may be shown.
        """
        window, self.window = self.window, None
        assert window is not None
        self._kept |= {id: kept[item_id] for id, item_id in candidates.items() if item_id in kept}
        self._seen += len(candidates)
        if len(self._kept) > self._cursor.limit:
            self._stopped_at = list(self._kept)[self._cursor.limit - 1]
        elif len(candidates) >= window.size:
            last = list(candidates)[-1]
            if self._seen >= CANDIDATE_BUDGET:
                self._stopped_at = last
            else:
                self.window = replace(window.after(last), size=min(2 * window.size, LARGEST_ROUND))

    @property
    def page(self) -> Page[T]:
        ids = sorted(list(self._kept)[: self._cursor.limit], reverse=True)
        items = [self._kept[id] for id in ids]
        top, bottom = (ids[0], ids[-1]) if ids else (None, None)
        return self._cursor.page(items, top=top, bottom=bottom, stopped_at=self._stopped_at)
