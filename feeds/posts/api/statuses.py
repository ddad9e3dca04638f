from django.utils.translation import gettext as _
from rest_framework.request import Request

from core.api.views import ApiView, operation
from core.errors import Refused
from feeds.media.entities import MediaAttachmentEntity
from feeds.posts.api.base import StatusView
from feeds.posts.entities import ContextEntity, StatusEditEntity, StatusEntity, StatusSourceEntity
from feeds.posts.parameters import MAX_KEY_LENGTH, ActivityChanges, Deletion, NewActivity, StatusIds
from feeds.posts.scheduled import services as scheduled
from feeds.posts.scheduled.entities import ScheduledStatusEntity
from feeds.posts.scheduled.selectors import loaded
from feeds.posts.selectors import threads
from feeds.posts.selectors.presenting import present
from feeds.posts.selectors.reading import read_post, read_posts
from feeds.posts.selectors.versions import versions
from feeds.posts.selectors.visibility import (
    no_such_post,
    post_for_undo,
    visible_original,
    visible_post,
)
from feeds.posts.services import deletion, publishing
from feeds.posts.view_counts import record_views


class Statuses(StatusView):
    @operation("read:statuses", anonymous=True, takes=StatusIds)
    def get(self, request: Request) -> list[StatusEntity]:
        """Those of these posts that I may see."""
        posts = read_posts(self.viewer_id, self.params["id"]).values()
        record_views(self.viewer_id, posts)
        return [StatusEntity.of(post, self.origin) for post in posts]

    @operation("write:statuses", takes=NewActivity)
    def post(self, request: Request) -> StatusEntity | ScheduledStatusEntity:
        """Publish a post, send a message or, with `scheduled_at`, schedule either.

        A repeat with the same `ref` gives the first, as for an hour does one with the same
        `Idempotency-Key`.
        """
        if len(key := request.headers.get("Idempotency-Key", "")) > MAX_KEY_LENGTH:
            message = _("Idempotency-Key can have %(limit)d characters at most.")
            raise Refused(message, limit=MAX_KEY_LENGTH)
        self.require_key_for("data", "created_at")
        terms = self.as_meant()
        terms |= {"author_id": self.user_id, "request_key": key}
        if "topic_ids" in terms:
            terms["by_key"] = self.token.is_service_key
        if "due_at" in terms:
            return ScheduledStatusEntity.of(loaded([scheduled.schedule(**terms)])[0], self.origin)
        return self.status(publishing.publish(**terms))


class StatusDetail(StatusView):
    @operation("read:statuses", anonymous=True)
    def get(self, request: Request, post_id: int) -> StatusEntity:
        """A post."""
        post = read_post(self.viewer_id, post_id)
        record_views(self.viewer_id, [post])
        return StatusEntity.of(post, self.origin)

    @operation("write:statuses", takes=ActivityChanges)
    def put(self, request: Request, post_id: int) -> StatusEntity:
        """Edit a post of mine. Its visibility, its parent and what it quotes stay.

        With `status`, its images, poll, warning and `sensitive` go unless they are sent too.
        """
        return self.edited(post_id)

    @operation("write:statuses", takes=Deletion)
    def delete(self, request: Request, post_id: int) -> StatusEntity:
        """Delete a post of mine. The answer holds its text and images, for a new draft."""
        post = present(self.user_id, {post_id: post_for_undo(self.user_id, post_id)})[post_id]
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
        """Its versions, oldest first: the first, and the latest 50."""
        return [
            StatusEditEntity.of(each, self.origin) for each in versions(self.viewer_id, post_id)
        ]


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
