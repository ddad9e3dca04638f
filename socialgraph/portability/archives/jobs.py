"""A worker checks an uploaded archive and, once its owner has seen the preview, imports it."""

import msgspec
from django.db import transaction
from django.utils import translation

from accounts.models import User
from core import outbox
from core.errors import Refused
from socialgraph.portability import parts
from socialgraph.portability.archives import account, entries
from socialgraph.portability.archives.checking import check
from socialgraph.portability.archives.container import Container
from socialgraph.portability.archives.posts import import_posts
from socialgraph.portability.archives.source import Source
from socialgraph.portability.models import ArchiveImport, ArchiveItem

State, Outcome = ArchiveImport.State, ArchiveItem.Outcome

# A step ends at this many posts, or at the one that brings it to this many images.
POSTS, IMAGES = 500, 4


@outbox.handler("site.check_archive")
def check_archive(progress: None, *, account_id: int, import_id: int) -> None:
    if (job := ArchiveImport.objects.select_for_update().filter(pk=import_id).first()) is None:
        return
    try:
        with transaction.atomic(), translation.override(job.language):
            check(job, Container(parts.opened(job.stored_as, job.size)))
        job.state = State.READY
    except Refused as refusal:
        if refusal.status != Refused.status:  # The storage is down, so the job tries again.
            raise
        job.refusal = str(refusal)
        _end(job, State.REFUSED)
    job.save()


@outbox.handler("site.import_archive")
def import_archive(progress: int | None, *, account_id: int, import_id: int) -> int | None:
    """But for posts, each transaction makes one change, as in an import of people."""
    if (job := ArchiveImport.objects.select_for_update().filter(pk=import_id).first()) is None:
        return None
    waiting = job.items.filter(outcome=Outcome.WAITING).order_by("rank", "at", "pk")
    first = waiting.first()
    if first is None or not User.objects.present().filter(pk=account_id).exists():
        _end(job, State.STOPPED if first else State.FINISHED)
        job.save()
        return None
    with translation.override(job.language):
        if first.kind == "posts":
            items = _within_budget(list(waiting.filter(rank=first.rank)[:POSTS]))
            import_posts(Source.of(job), items)
        else:
            _apply(Source.of(job), *(items := [first]))
    ArchiveItem.objects.bulk_create(
        items,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["outcome", "detail", "post_id"],
    )
    job.save()
    return outbox.AGAIN


def _within_budget(items: list[ArchiveItem]) -> list[ArchiveItem]:
    images = 0
    for count, item in enumerate(items, 1):
        if (images := images + item.images) >= IMAGES:
            return items[:count]
    return items


def _apply(source: Source, item: ArchiveItem) -> None:
    entry: entries.Entry = msgspec.json.decode(item.entry, type=entries.KINDS[item.kind])
    try:
        with transaction.atomic():
            is_changed = account.apply(source, item.kind, entry)
        item.outcome = Outcome.DONE if is_changed else Outcome.UNCHANGED
    except Refused as refusal:
        item.outcome, item.detail = Outcome.SKIPPED, str(refusal)


def _end(job: ArchiveImport, state: ArchiveImport.State) -> None:
    parts.discard(job.stored_as, job.size)
    job.state, job.size = state, 0
