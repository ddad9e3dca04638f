"""The posts and messages in an account's export."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from core.api.entities import Json
from core.db.paging import Cursor, walk
from core.images.passes import with_pass
from feeds.conversations.selectors import messages_in
from feeds.media.images import CachedImage
from feeds.models import OPEN, Image, Membership, Post, PostVersion, ScheduledPost
from feeds.posts.scheduled.selectors import loaded
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.polls import LoadedPoll, polls_for_each
from socialgraph.portability.export.rows import FOLDER, fields_of

POST = """
    id created_at edited_at text warning sensitive language visibility parent_id original_id
    quoted_id quote_policy reply_policy pinned_at mentions admits_addressees topic_ids ref
"""
MESSAGE = "id created_at edited_at text warning sensitive language parent_id thread_id"
POLL = "id options is_multiple hides_totals ends_at totals voters"
VERSION = "created_at text warning sensitive poll_options"
BATCH = 200


@dataclass
class PostsOf:
    account_id: int
    origin: str
    is_for_members: bool

    def posts(self) -> Iterator[Json]:
        """With the messages that it sent."""
        me = self.account_id
        for posts in walk(Post.objects.all(), author_id=me):
            images = Image.objects.in_bulk([id for post in posts for id in post.image_ids])
            polls = polls_for_each([me], [post.poll_id for post in posts if post.poll_id])[me]
            versions = defaultdict(list)
            edited = PostVersion.objects.filter(post_id__in=[p.pk for p in posts if p.edited_at])
            for version in edited.order_by("pk"):
                versions[version.post_id].append(fields_of(version, VERSION))
            for post in posts:
                own = (CachedImage.of(images[id]) for id in post.image_ids if id in images)
                yield fields_of(post, POST) | {
                    "data": msgspec.json.decode(post.data) if post.data else None,
                    "images": self._described(
                        own, is_open=post.visibility in OPEN and not post.topic_ids
                    ),
                    "poll": _poll(polls.get(post.poll_id or 0)),
                    "earlier_versions": versions[post.pk],
                }

    def scheduled(self) -> Iterator[Json]:
        for rows in walk(ScheduledPost.objects.all(), author_id=self.account_id):
            for row, images in loaded(rows):
                yield row.terms | {"due_at": row.due_at, "images": self._described(images)}

    def received_messages(self) -> Iterator[Json]:
        for message in received_by(self.account_id):
            yield fields_of(message.row, MESSAGE) | {
                "from": message.author.username,
                "images": self._described(message.row.images),
                "poll": _poll(message.poll),
            }

    def _described(self, images: Iterable[CachedImage], *, is_open: bool = False) -> list[Json]:
        holder_id = None if is_open and not self.is_for_members else self.account_id
        return [
            {
                "url": self.origin + with_pass(image.address, holder_id),
                "file": FOLDER + image.file_name,
                "kind": image.kind,
                "description": image.description,
                "focus": image.focus or None,
            }
            for image in images
        ]


def received_by(account_id: int) -> Iterator[LoadedPost]:
    """The messages of others that an account can read now, and has not deleted."""
    for memberships in walk(Membership.objects.all(), account_id=account_id):
        for membership in memberships:
            cursor: Cursor | None = Cursor(BATCH)
            while cursor:
                page = messages_in(membership, cursor)
                yield from (message for message in page if message.author.id != account_id)
                cursor = Cursor(BATCH, max_id=page.next_id) if page.next_id else None


def _poll(poll: LoadedPoll | None) -> Json | None:
    return fields_of(poll, POLL) if poll else None
