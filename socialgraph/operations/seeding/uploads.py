"""Draws the demo's images, and stores them as a person's uploads are stored."""

from collections.abc import Iterator
from contextlib import contextmanager

from accounts.models import User
from accounts.profiles.services import PROFILE_IMAGES, update_profile
from core import outbox
from core.images import public_images, storage
from feeds.media.images import SIZES, storage_name
from feeds.media.services import upload
from socialgraph.operations.seeding.drawing.pictures import PICTURES
from socialgraph.operations.seeding.drawing.portraits import portrait
from socialgraph.operations.seeding.script import Person


class Uploads:
    def __init__(self) -> None:
        self._profile_names: list[str] = []
        self._storage_names: list[str] = []

    def add_to_profile(self, account_id: int, person: Person) -> None:
        files = {"avatar": portrait(person.look).as_file()}
        if person.header:
            files["header"] = PICTURES[person.header]().as_file()
        update_profile(account_id=account_id, **files)
        self._profile_names += User.objects.values_list(*PROFILE_IMAGES).get(pk=account_id)

    def add_picture(self, owner_id: int, name: str, description: str) -> int:
        image = upload(owner_id=owner_id, file=PICTURES[name]().as_file(), description=description)
        self._storage_names += (storage_name(size, image.name) for size in SIZES)
        return image.id

    @contextmanager
    def discarded_on_failure(self) -> Iterator[None]:
        """Put this round the transaction, whose rollback takes the rows but not the files."""
        try:
            yield
        except BaseException:
            with outbox.atomic(outbox.SITE):
                public_images.discard(self._profile_names)
                storage.discard(self._storage_names)
            raise
