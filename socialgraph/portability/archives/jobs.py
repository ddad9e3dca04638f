"""A worker checks an uploaded archive and, once its owner has seen the preview, imports it."""

import msgspec
from django.db import transaction
from django.utils import translation

from accounts.models import User
from core import outbox
from core.db import sql
from core.errors import Refused, TooMany
from core.images.backends import Unavailable
from core.models import Queue
from socialgraph.portability.archives import account, entries
from socialgraph.portability.archives.checking import check
from socialgraph.portability.archives.container import Container
from socialgraph.portability.archives.posts import import_posts
from socialgraph.portability.archives.source import Source
from socialgraph.portability.files import ARCHIVE_FILES
from socialgraph.portability.models import ArchiveImport, ArchiveItem

State, Outcome = ArchiveImport.State, ArchiveItem.Outcome

# A step ends at this many posts, or at the one that brings it to this many images.
POSTS, IMAGES = 200, 4
_SETTLE = """
    UPDATE archive_item SET outcome = new.outcome, detail = new.detail, post_id = new.post_id
    FROM unnest(%s::bigint[], %s::text[], %s::text[], %s::bigint[])
    AS new (id, outcome, detail, post_id) WHERE archive_item.id = new.id
"""


@outbox.handler("site.check_archive", Queue.ARCHIVES)
def check_archive(progress: None, *, account_id: int, import_id: int) -> None:
    """It takes the row's lock last, so that its owner can discard it meanwhile."""
    stored = ArchiveImport.objects.filter(pk=import_id)
    if (job := stored.first()) is None:
        return
    try:
        with transaction.atomic(), translation.override(job.language):
            check(job, Container(ARCHIVE_FILES.opened(job.stored_as, job.size)))
            transaction.set_rollback(not stored.update(state=State.READY))
    except Unavailable:  # The site's own trouble, so the job tries again.
        raise
    except Refused as refusal:
        stored.update(state=State.REFUSED, refusal=str(refusal), size=0)
        ARCHIVE_FILES.discard(job.stored_as, job.size)


@outbox.handler("site.import_archive", Queue.ARCHIVES)
def import_archive(progress: int | None, *, account_id: int, import_id: int) -> int | None:
    """But for posts, each transaction makes one change, as in an import of people."""
    if (job := ArchiveImport.objects.select_for_update().filter(pk=import_id).first()) is None:
        return None
    waiting = job.items.filter(outcome=Outcome.WAITING).order_by("rank", "at", "pk")
    first = waiting.first()
    if first is None or not User.objects.present().filter(pk=account_id).exists():
        ARCHIVE_FILES.discard(job.stored_as, job.size)
        job.state, job.size = State.STOPPED if first else State.FINISHED, 0
        job.save()
        return None
    with translation.override(job.language):
        if first.kind == "posts":
            items = _within_budget(list(waiting.filter(rank=first.rank)[:POSTS]))
            import_posts(Source.of(job), items)
        else:
            _apply(Source.of(job), *(items := [first]))
    sql.execute(_SETTLE, sql.columns((i.pk, str(i.outcome), i.detail, i.post_id) for i in items))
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
            is_changed = account.apply(source, item, entry)
        item.outcome = Outcome.DONE if is_changed else Outcome.UNCHANGED
    except (Unavailable, TooMany):
        raise
    except Refused as refusal:
        item.outcome, item.detail = Outcome.SKIPPED, str(refusal)
