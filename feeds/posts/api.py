from typing import Any

import msgspec
from django.utils.translation import gettext as _
from rest_framework.request import Request

from core.api.views import ApiView, operation
from core.errors import NotFound, Refused
from core.parameters import PageParameters
from feeds.media.entities import MediaAttachmentEntity
from feeds.posts.entities import ContextEntity, StatusEditEntity, StatusEntity, StatusSourceEntity
from feeds.posts.parameters import (
    MAX_KEY_LENGTH,
    Deletion,
    NewRepost,
    NewStatus,
    StatusChanges,
    StatusIds,
)
from feeds.posts.selectors import threads
from feeds.posts.selectors.reading import read_post, read_posts
from feeds.posts.selectors.visibility import (
    no_such_post,
    original_id,
    post_for_undo,
    visible_original,
    visible_post,
)
from feeds.posts.services import app_visibility, bookmarks, deletion, likes, publishing
from feeds.posts.view_counts import record_views
from follows.relations.api import AccountListView
from follows.relations.entities import ListedAccountEntity

# As in Mastodon, whose apps leave out what the person has removed.
CLEARED = {"warning": "", "sensitive": False, "image_ids": ()}


class StatusView(ApiView):
    def as_meant(self) -> dict[str, Any]:
        """The parameters of a new post, with the visibility that the caller means."""
        given = dict(self.params)
        given["visibility"] = given.pop("audience", None) or app_visibility.meant_visibility(
            self.user_id, given.get("visibility"), given.get("parent_id")
        )
        return given

    def status(self, post_id: int) -> StatusEntity:
        return StatusEntity.of(read_post(self.viewer_id, post_id), self.origin)

    def undone(self, post_id: int, *, changed: bool) -> StatusEntity:
        """One can always undo, but the answer must not show what is now out of sight."""
        try:
            return self.status(post_id)
        except NotFound:
            if not changed:
                raise
            return StatusEntity.of(post_for_undo(self.user_id, post_id), self.origin)


class Statuses(StatusView):
    @operation("read:statuses", anonymous=True, takes=StatusIds)
    def get(self, request: Request) -> list[StatusEntity]:
        """Those of these posts that I may see."""
        posts = read_posts(self.viewer_id, self.params["id"]).values()
        record_views(self.viewer_id, posts)
        return [StatusEntity.of(post, self.origin) for post in posts]

    @operation("write:statuses", takes=NewStatus)
    def post(self, request: Request) -> StatusEntity:
        """Publish a post. For an hour, a repeat with the same `Idempotency-Key` gives the first."""
        if len(key := request.headers.get("Idempotency-Key", "")) > MAX_KEY_LENGTH:
            message = _("Idempotency-Key can have %(limit)d characters at most.")
            raise Refused(message, limit=MAX_KEY_LENGTH)
        id = publishing.publish(author_id=self.user_id, request_key=key, **self.as_meant())
        return self.status(id)


class StatusDetail(StatusView):
    @operation("read:statuses", anonymous=True)
    def get(self, request: Request, post_id: int) -> StatusEntity:
        """A post."""
        post = read_post(self.viewer_id, post_id)
        record_views(self.viewer_id, [post])
        return StatusEntity.of(post, self.origin)

    @operation("write:statuses", takes=StatusChanges)
    def put(self, request: Request, post_id: int) -> StatusEntity:
        """Edit a post of mine. Its visibility and its parent stay.

        With `status`, the images, warning and `sensitive` are cleared unless they are sent too.
        """
        changes = CLEARED | self.params if "text" in self.params else self.params
        publishing.edit(author_id=self.user_id, post_id=post_id, **changes)
        return self.status(post_id)

    @operation("write:statuses", takes=Deletion)
    def delete(self, request: Request, post_id: int) -> StatusEntity:
        """Delete a post of mine. The answer holds its text and images, for a new draft."""
        post = post_for_undo(self.user_id, post_id)
        keep = not self.params["delete_media"]
        if not deletion.delete_posts(author_id=self.user_id, post_ids=[post_id], keep_images=keep):
            raise no_such_post()
        status = StatusEntity.of(post, self.origin)
        status.text = post.row.text
        status.media_attachments = [
            MediaAttachmentEntity.of(image, self.origin, self.user_id) for image in post.row.images
        ]
        return status


class Source(ApiView):
    @operation("read:statuses")
    def get(self, request: Request, post_id: int) -> StatusSourceEntity:
        """A post's plain text, for an edit."""
        row = visible_original(self.user_id, post_id).row
        return StatusSourceEntity(str(row.id), row.text, row.warning)


class History(ApiView):
    @operation("read:statuses", anonymous=True)
    def get(self, request: Request, post_id: int) -> list[StatusEditEntity]:
        """The present version alone: an edit keeps nothing of what it replaces."""
        status = StatusEntity.of(visible_original(self.viewer_id, post_id), self.origin)
        status.created_at = status.edited_at or status.created_at
        return [msgspec.convert(status, StatusEditEntity, from_attributes=True)]


class Context(ApiView):
    @operation("read:statuses", anonymous=True)
    def get(self, request: Request, post_id: int) -> ContextEntity:
        """A post's thread: up to 100 posts above it and 500 below. `replies` pages any number."""
        thread = threads.thread(self.viewer_id, visible_post(self.viewer_id, post_id))
        descendants = [StatusEntity.of(each, self.origin) for each in thread.descendants]
        # Apps drop a reply whose parent is not in the list.
        for status in descendants:
            if parent := thread.stand_ins.get(int(status.id)):
                status.in_reply_to_id = str(parent.id)
                status.in_reply_to_account_id = str(parent.row.author_id)
        ancestors = [StatusEntity.of(each, self.origin) for each in thread.ancestors]
        return ContextEntity(ancestors, descendants)


class Repost(StatusView):
    @operation("write:statuses", takes=NewRepost)
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Repost a public or unlisted post. The answer is the repost."""
        id = publishing.repost(author_id=self.user_id, post_id=post_id, **self.as_meant())
        return self.status(id)


class UndoRepost(StatusView):
    @operation("write:statuses")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Take back my repost. The answer is the original."""
        post_id = original_id(self.user_id, post_id)
        changed = deletion.undo_repost(author_id=self.user_id, post_id=post_id)
        return self.undone(post_id, changed=changed)


class Like(StatusView):
    @operation("write:favourites")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Like a post."""
        likes.like(account_id=self.user_id, post_id=post_id)
        return self.status(original_id(self.user_id, post_id))


class Unlike(StatusView):
    @operation("write:favourites")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Take back my like."""
        changed = likes.unlike(account_id=self.user_id, post_id=post_id)
        return self.undone(original_id(self.user_id, post_id), changed=changed)


class Bookmark(StatusView):
    @operation("write:bookmarks")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Bookmark a post. Nobody else is told."""
        bookmarks.bookmark(account_id=self.user_id, post_id=post_id)
        return self.status(original_id(self.user_id, post_id))


class Unbookmark(StatusView):
    @operation("write:bookmarks")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Remove my bookmark."""
        changed = bookmarks.unbookmark(account_id=self.user_id, post_id=post_id)
        return self.undone(original_id(self.user_id, post_id), changed=changed)


class Likers(AccountListView):
    @operation("read:statuses", "read:accounts", anonymous=True, takes=PageParameters)
    def get(self, request: Request, post_id: int) -> list[ListedAccountEntity]:
        """Who liked a post, latest first."""
        return self.listed(threads.likers(self.viewer_id, post_id, self.cursor))


class Reposters(AccountListView):
    @operation("read:statuses", "read:accounts", anonymous=True, takes=PageParameters)
    def get(self, request: Request, post_id: int) -> list[ListedAccountEntity]:
        """Who reposted a post, latest first."""
        return self.listed(threads.reposters(self.viewer_id, post_id, self.cursor))
