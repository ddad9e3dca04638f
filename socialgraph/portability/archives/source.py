"""Where an archive is from, which decides what its names and ids mean here."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Self

import msgspec
from django.utils.translation import gettext as _

from accounts.profiles.selectors import match_names, usernames_by_id
from core.clips.limits import MAX_BYTES
from core.errors import Refused
from socialgraph.community.about.selectors import this_site
from socialgraph.portability.archives.container import Container
from socialgraph.portability.archives.entries import PROFILE, Profile, SourceId
from socialgraph.portability.export.everything import site_mark
from socialgraph.portability.files import ARCHIVE_FILES
from socialgraph.portability.models import ArchiveImport


@dataclass
class Source:
    job: ArchiveImport
    profile: Profile

    @classmethod
    def of(cls, job: ArchiveImport) -> Self:
        entry = job.items.filter(source_id="", kind=PROFILE).values_list("entry", flat=True).get()
        return cls(job, msgspec.json.decode(entry, type=Profile))

    @cached_property
    def is_here(self) -> bool:
        """Whether its ids are this database's. Every write is still judged as its owner's."""
        return self.profile.site_mark == site_mark()

    @property
    def would_widen(self) -> bool:
        """Whether what was public there would now reach visitors, as it did not."""
        return self.profile.is_for_members and not this_site().is_for_members

    def account_ids(self, people: Mapping[str, int | None]) -> dict[str, int]:
        """The accounts here for these names, each given with the id that it had."""
        if self.is_here:
            here = usernames_by_id([id for id in people.values() if id])
            found = {name: id for name, id in people.items() if id and id in here}
        else:
            ids = match_names(people) if self.job.trusts_names else {}
            found = {name: ids[name.lower()] for name in people if name.lower() in ids}
        own = (name for name in people if name.lower() == self.profile.username.lower())
        return found | dict.fromkeys(own, self.job.account_id)

    def post_ids(self, source_ids: set[SourceId | None]) -> dict[str, int]:
        """The posts here for these: those imported, and others of this site. Some may be gone."""
        wanted = [str(id) for id in source_ids if id is not None]
        done = self.job.items.filter(source_id__in=wanted)
        own = {str(id): id for id in source_ids if self.is_here and isinstance(id, int)}
        return own | {old: id for old, id in done.values_list("source_id", "post_id") if id}

    def image(self, name: str) -> IO[bytes]:
        """Raises `Refused`."""
        if not (size := self._archive.size_of(name)):
            raise Refused(_("An image's file is not in the archive."))
        if size > MAX_BYTES:
            raise Refused(_("A file can have %(limit)d MB at most."), limit=MAX_BYTES >> 20)
        return self._archive.open(name)

    @cached_property
    def _archive(self) -> Container:
        return Container(ARCHIVE_FILES.opened(self.job.stored_as, self.job.size))
