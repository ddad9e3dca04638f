import re
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from accounts.profiles.cache import Account
from accounts.profiles.selectors import accounts_by_id
from core.errors import NotFound
from follows.models import Block, Follow, FollowList, FollowRequest, ListMember, Mute
from socialgraph.portability.models import Import, ImportRow

Kind, Outcome = Import.Kind, ImportRow.Outcome

SUCCESSES = (Outcome.DONE, Outcome.UNCHANGED, Outcome.REQUESTED)
# How many rows of each sort a page lists. One form can carry 1,000 ticks.
SHOWN = 500
_HINTS = {Kind.BLOCKS: "block", Kind.MUTES: "mut(e|ing)", Kind.FOLLOWS: "follow(?!er)|friends"}


@dataclass(frozen=True)
class Progress:
    counts: dict[str, int]
    """Of rows, by outcome."""
    skipped_rows: list[ImportRow]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def waiting(self) -> int:
        return self.counts.get(Outcome.WAITING, 0)

    @property
    def handled(self) -> int:
        return self.total - self.waiting

    @property
    def skipped(self) -> int:
        return self.handled - sum(self.counts.get(each, 0) for each in SUCCESSES)


@dataclass(frozen=True)
class Matches:
    count: int
    shown: list[tuple[ImportRow, Account]]


def own_import(account_id: int, import_id: int) -> Import:
    """Raises `NotFound`."""
    if found := Import.objects.filter(account_id=account_id, pk=import_id).first():
        return found
    raise NotFound(_("You have no such import."))


def imports_of(account_id: int) -> list[Import]:
    return list(Import.objects.filter(account_id=account_id).order_by("-pk"))


def kind_by_file_name(job: Import) -> str:
    hinted = (kind for kind, hint in _HINTS.items() if re.search(hint, job.file_name.lower()))
    return next(hinted, "")


def skipped_rows(job: Import) -> QuerySet[ImportRow]:
    return job.rows.exclude(outcome__in=[Outcome.WAITING, *SUCCESSES]).order_by("pk")


def progress_of(job: Import) -> Progress:
    counts = dict(job.rows.values_list("outcome").annotate(Count("id")))
    return Progress(counts, list(skipped_rows(job)[:SHOWN]))


def matches_of(job: Import, *, foreign: bool, limit: int = SHOWN) -> Matches:
    rows = job.rows.filter(outcome=Outcome.WAITING, is_foreign=foreign).order_by("pk")
    first = list(rows[:limit])
    accounts = accounts_by_id(
        [row.target_id for row in first if row.target_id], with_suspended=True
    )
    shown = [(row, accounts[row.target_id]) for row in first if row.target_id in accounts]
    return Matches(rows.count(), shown)


def surplus(job: Import, kind: str) -> list[QuerySet[Any]]:
    """What overwriting removes. Whoever the file names stays, even if their row is skipped."""
    named_ids = job.rows.exclude(target_id=None).values("target_id")
    if kind == Kind.LISTS:
        lists = FollowList.objects.filter(owner_id=job.account_id)
        same = job.rows.filter(
            title=OuterRef("follow_list__title"), target_id=OuterRef("account_id")
        )
        members = ListMember.objects.filter(follow_list__in=lists).exclude(Exists(same))
        return [members, lists.exclude(title__in=job.rows.values("title"))]
    if kind == Kind.FOLLOWS:
        follows = (Follow.objects.all(), FollowRequest.objects.all())
        return [
            t.filter(follower_id=job.account_id).exclude(followee_id__in=named_ids) for t in follows
        ]
    model = Block if kind == Kind.BLOCKS else Mute
    return [model.objects.filter(account_id=job.account_id).exclude(target_id__in=named_ids)]
