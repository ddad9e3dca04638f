"""Deletes stored files that no row names, as a crash between the two may leave."""

import re
from datetime import datetime, timedelta
from typing import Any

from django.core.files.storage import default_storage
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Min
from django.db.models.functions import Left
from django.utils import timezone

from accounts.models import User
from core import outbox
from core.images import storage
from core.models import Queue
from feeds.models import Image
from socialgraph.community.models import SiteProfile
from socialgraph.portability.models import ArchiveImport, Export

KEPT_FOR = timedelta(days=7)
# Each of the storage's folders, with the columns that name its files.
NAMED_BY: dict[str, list[tuple[Any, str]]] = {
    "full": [(Image, "name")],
    "preview": [(Image, "name")],
    "clips": [(Image, "stored_as")],
    "pictures": [(User, "avatar"), (User, "header"), (SiteProfile, "logo")],
    "archives": [(Export, "stored_as"), (ArchiveImport, "stored_as")],
}
# A folder is divided by the first two of these digits.
_DIGITS = 32
_STEM = re.compile(rf"\w+/[0-9a-f]{{2}}/([0-9a-f]{{{_DIGITS}}})(_[0-9]+)?\.\w+")


def start_sweeping(due_at: datetime) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(discard_orphans)


@outbox.handler("site.discard_orphans", Queue.ARCHIVES)
def discard_orphans(progress: int | None) -> int | None:
    """`progress` is how many of the 256 divisions are done."""
    division = f"{progress or 0:02x}"
    # Files from before this database are another's, which a wrong setting has put beside it.
    begun = MigrationRecorder.Migration.objects.aggregate(at=Min("applied"))["at"]
    for folder, columns in NAMED_BY.items():
        written = default_storage.written_in(f"{folder}/{division}")  # type: ignore[attr-defined]  # Both backends have it.
        stems = {
            name: found[1]
            for name, at in written.items()
            if begun < at < timezone.now() - KEPT_FOR and (found := _STEM.fullmatch(name))
        }
        named = _stems_in(columns, division) if stems else set()
        with outbox.atomic(outbox.SITE):
            storage.discard(name for name, stem in stems.items() if stem not in named)
    return None if division == "ff" else (progress or 0) + 1


def _stems_in(columns: list[tuple[Any, str]], division: str) -> set[str]:
    return {
        stem
        for model, column in columns
        for stem in model.objects.filter(**{f"{column}__startswith": division}).values_list(
            Left(column, _DIGITS), flat=True
        )
    }
