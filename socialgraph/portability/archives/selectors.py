from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import msgspec
from django.db.models import Count, Max, Min, Sum
from django.utils.translation import gettext as _

from core.errors import NotFound
from socialgraph.portability.models import ArchiveImport, ArchiveItem

Outcome = ArchiveItem.Outcome

REASONS_SHOWN = 30


@dataclass(frozen=True)
class Summary:
    counts: list[tuple[str, str, int]]
    """Each a kind, an outcome, and how many items have both."""
    reasons: list[tuple[str, int]]
    """Why something is left out, and how often."""
    images: int
    oldest: datetime | None
    newest: datetime | None

    def count(self, *kinds: str, outcome: str | None = None) -> int:
        return sum(
            number
            for kind, its_outcome, number in self.counts
            if (not kinds or kind in kinds) and outcome in (None, its_outcome)
        )


def own_import(account_id: int, import_id: int) -> ArchiveImport:
    """Raises `NotFound`."""
    if found := ArchiveImport.objects.filter(account_id=account_id, pk=import_id).first():
        return found
    raise NotFound(_("You have no such import."))


def summary_of(job: ArchiveImport) -> Summary:
    reasons = job.items.exclude(detail="").values_list("detail").annotate(times=Count("pk"))
    posts = job.items.filter(kind="posts")
    return Summary(
        list(job.items.values_list("kind", "outcome").annotate(Count("pk"))),
        list(reasons.order_by("-times")[:REASONS_SHOWN]),
        **posts.aggregate(images=Sum("images", default=0), oldest=Min("at"), newest=Max("at")),
    )


def left_out(job: ArchiveImport) -> Iterator[list[str]]:
    """The rows of a table of all that did not arrive whole."""
    for item in job.items.exclude(detail="").order_by("pk").iterator():
        entry = msgspec.json.decode(item.entry)
        what = next(filter(None, map(entry.get, ["username", "title", "post_id", "id"])), "")
        yield [item.kind, str(what), entry.get("created_at", ""), item.detail]
