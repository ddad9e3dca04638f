"""Reads a whole archive into rows that wait, which is what its preview shows."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, starmap

import msgspec
from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.models import FEED_VISIBILITIES
from core.batches import batched
from core.errors import Refused
from socialgraph.portability.archives import entries, mastodon
from socialgraph.portability.archives.container import OUTBOX, Container, naming_damage
from socialgraph.portability.archives.documents import converted, parts_of, unreadable
from socialgraph.portability.export.everything import DOCUMENT
from socialgraph.portability.models import ArchiveImport, ArchiveItem

MAX_ENTRIES = 200_000
MEMBERS_AT_ONCE, KEYWORDS_AT_ONCE = 500, 200
# As it is stored, and a batch holds some hundreds.
MAX_ENTRY_LENGTH = 64 * 1024
YEARS = range(1970, 9_000)


def check(job: ArchiveImport, archive: Container) -> None:
    """Raises `Refused`, so call it in a transaction."""
    archive.require_whole()
    found = mastodon.read(archive) if archive.document == OUTBOX else _read_ours(archive)
    with naming_damage():
        for rows in batched(_items(job, archive, found), 200):
            ArchiveItem.objects.bulk_create(rows)
    if job.items.filter(kind=entries.PROFILE).count() != 1:
        raise unreadable(archive.document, _("it must have one profile"))


def _read_ours(archive: Container) -> Iterator[tuple[str, entries.Entry]]:
    paths = {kind if kind == entries.PROFILE else f"{kind}.item": kind for kind in entries.KINDS}
    numbers: Counter[str] = Counter()
    for path, value in parts_of(archive.open(DOCUMENT), DOCUMENT, paths):
        numbers[kind := paths[path]] += 1
        yield kind, converted(value, entries.KINDS[kind], f"{DOCUMENT}, {kind}, {numbers[kind]}")


def _split(kind: str, entry: entries.Entry) -> Iterator[tuple[str, entries.Entry]]:
    """A long list comes in stretches, since adding a member takes a lock.

    A long filter becomes several, since an entry's length is limited.
    """
    if isinstance(entry, entries.Filter) and entry.keywords:
        for some in batched(entry.keywords, KEYWORDS_AT_ONCE):
            yield kind, replace(entry, keywords=list(some))
        return
    if kind != "lists" or not isinstance(entry, entries.AccountList):
        yield kind, entry
        return
    for start in range(0, len(entry.members) or 1, MEMBERS_AT_ONCE):
        part = slice(start, start + MEMBERS_AT_ONCE)
        yield kind, replace(entry, members=entry.members[part], member_ids=entry.member_ids[part])


def _items(
    job: ArchiveImport, archive: Container, found: Iterator[tuple[str, entries.Entry]]
) -> Iterator[ArchiveItem]:
    for number, (kind, entry) in enumerate(chain.from_iterable(starmap(_split, found)), 1):
        if number > MAX_ENTRIES:
            limit = f"{MAX_ENTRIES:,}"
            raise Refused(_("An archive can have %(limit)s entries at most."), limit=limit)
        yield _item(job, archive, kind, entry)


def _item(job: ArchiveImport, archive: Container, kind: str, entry: entries.Entry) -> ArchiveItem:
    rank, at = list(entries.KINDS).index(kind), datetime.fromtimestamp(0, UTC)
    item = ArchiveItem(upload=job, kind=kind, rank=rank, at=at)
    if isinstance(entry, entries.Post):
        if entry.created_at.year not in YEARS or (entry.edited_at or at).year not in YEARS:
            raise unreadable(archive.document, _("a post has an impossible date"))
        if obstacle := _obstacle(entry):
            item.outcome, item.detail = ArchiveItem.Outcome.SKIPPED, obstacle
            entry = entries.Post(entry.id, entry.created_at, entry.visibility)
        item.source_id, item.at = str(entry.id), entry.created_at
        item.images = sum(bool(archive.size_of(each.file)) for each in entry.images)
    # One that was made from Mastodon's has not been held to its own limits yet.
    converted(msgspec.to_builtins(entry), type(entry), archive.document)
    item.entry = msgspec.json.encode(entry).decode()
    if len(item.entry) > MAX_ENTRY_LENGTH:
        raise unreadable(archive.document, _("one entry is far too long"))
    return item


def _obstacle(post: entries.Post) -> str:
    if post.visibility not in FEED_VISIBILITIES:
        return _("A direct message, which is not sent again.")
    is_too_long = len(msgspec.json.encode(post)) > MAX_ENTRY_LENGTH
    return _("A post that is far too long.") if is_too_long else ""
