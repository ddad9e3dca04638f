"""Draws the demo's images, and stores them as a person's uploads are stored."""

from collections.abc import Iterator
from contextlib import contextmanager

from accounts.models import User
from accounts.profiles.services import PROFILE_IMAGES, update_profile
from core import outbox
from core.images import public_images, storage
from core.text import tokens
from feeds.cards import services as cards
from feeds.cards.pages import Summary
from feeds.media.files import names_of
from feeds.media.services import upload
from feeds.models import Image, Post
from socialgraph.operations.seeding.drawing.pictures import PICTURES
from socialgraph.operations.seeding.drawing.portraits import portrait
from socialgraph.operations.seeding.script import Card, Person

PAN = "pan of "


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

    def add_to_group(self, group_id: int, picture: str) -> None:
        update_profile(account_id=group_id, avatar=PICTURES[picture]().as_file())
        self._profile_names.append(User.objects.get(pk=group_id).avatar)

    def add_picture(self, owner_id: int, name: str, description: str) -> int:
        """With `pan of` before its name, it is a clip."""
        canvas = PICTURES[name.removeprefix(PAN)]()
        file = canvas.as_pan() if name.startswith(PAN) else canvas.as_file()
        image = upload(owner_id=owner_id, file=file, converts_clip=True, description=description)
        self._storage_names += names_of(Image.objects.get(pk=image.id))
        return image.id

    def add_card(self, post_id: int, card: Card) -> None:
        """As if its page had been fetched, which it then never is."""
        post = Post.objects.get(pk=post_id)
        summary = Summary(card.title, card.description, PICTURES[card.picture]().as_file().read())
        cards.store(post, tokens.values("link", post.text)[0], summary)
        self._storage_names += names_of(Image.objects.get(post_id=post_id))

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
