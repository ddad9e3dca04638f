from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.entities import AccountSerializer
from feeds.insights.viewing import record_views
from feeds.media.entities import MediaAttachmentSerializer, attachment_json
from feeds.posts import bookmarks, deletion, echoes, likes, services, threads
from feeds.posts.entities import StatusSerializer, status_json
from feeds.posts.marks import marked_entry
from feeds.posts.parameters import MAX_KEY_LENGTH, Deletion, NewRepost, NewStatus, StatusChanges
from feeds.posts.selectors import entry_for_undo, no_such_post, original_id, visible_entry
from follows.relations.api import ACCOUNT_LIST, AccountListView
from socialgraph.core.api.parameters import PageParameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.errors import NotFound, Refused

# As in Mastodon, whose apps leave out what the person has removed.
CLEARED = {"warning": "", "sensitive": False, "image_ids": ()}


class StatusView(ApiView):
    def as_meant(self) -> dict[str, Any]:
        """The parameters of a new entry, with the visibility that the caller means."""
        given = dict(self.params)
        given["visibility"] = given.pop("audience", None) or echoes.meant_visibility(
            self.user_id, given.get("visibility"), given.get("parent_id")
        )
        return given

    def status(self, post_id: int) -> Response:
        return Response(status_json(marked_entry(self.viewer_id, post_id), self.origin))

    def undone(self, post_id: int, *, changed: bool) -> Response:
        """One can always undo, but the answer must not show what is now out of sight."""
        try:
            return self.status(post_id)
        except NotFound:
            if not changed:
                raise
            return Response(status_json(entry_for_undo(self.user_id, post_id), self.origin))


class Statuses(StatusView):
    @operation("write:statuses", takes=NewStatus, gives=StatusSerializer)
    def post(self, request: Request) -> Response:
        """Publish a post. For an hour, a repeat with the same `Idempotency-Key` gives the first."""
        if len(key := request.headers.get("Idempotency-Key", "")) > MAX_KEY_LENGTH:
            message = _("Idempotency-Key can have %(limit)d characters at most.")
            raise Refused(message % {"limit": MAX_KEY_LENGTH})
        id = services.publish(author_id=self.user_id, request_key=key, **self.as_meant())
        return self.status(id)


class StatusDetail(StatusView):
    @operation("read:statuses", anonymous=True, gives=StatusSerializer)
    def get(self, request: Request, post_id: int) -> Response:
        """A post."""
        entry = marked_entry(self.viewer_id, post_id)
        record_views(self.viewer_id, [entry])
        return Response(status_json(entry, self.origin))

    @operation("write:statuses", takes=StatusChanges, gives=StatusSerializer)
    def put(self, request: Request, post_id: int) -> Response:
        """Edit a post of mine. Its visibility and its parent stay.

        With `status`, the images, warning and `sensitive` are cleared unless they are sent too.
        """
        changes = CLEARED | self.params if "text" in self.params else self.params
        services.edit(author_id=self.user_id, post_id=post_id, **changes)
        return self.status(post_id)

    @operation("write:statuses", takes=Deletion, gives=StatusSerializer)
    def delete(self, request: Request, post_id: int) -> Response:
        """Delete a post of mine. The answer holds its text and images, for a new draft."""
        entry = entry_for_undo(self.user_id, post_id)
        keep = not self.params["delete_media"]
        if not deletion.delete_posts(author_id=self.user_id, post_ids=[post_id], keep_images=keep):
            raise no_such_post()
        images = [attachment_json(each, self.origin, self.user_id) for each in entry.post.pictures]
        draft = {"text": entry.post.text, "media_attachments": images}
        return Response(status_json(entry, self.origin) | draft)


class StatusSourceSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    text = serializers.CharField(allow_blank=True)
    spoiler_text = serializers.CharField(allow_blank=True)


class Source(ApiView):
    @operation("read:statuses", gives=StatusSourceSerializer)
    def get(self, request: Request, post_id: int) -> Response:
        """A post's plain text, for an edit."""
        post = visible_entry(self.user_id, post_id).shown.post
        return Response({"id": str(post.id), "text": post.text, "spoiler_text": post.warning})


class StatusEditSerializer(serializers.Serializer[Any]):
    content = serializers.CharField(allow_blank=True)
    spoiler_text = serializers.CharField(allow_blank=True)
    sensitive = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    account = AccountSerializer()
    media_attachments = MediaAttachmentSerializer(many=True)
    emojis = serializers.ListField()


class History(ApiView):
    @operation("read:statuses", anonymous=True, gives=StatusEditSerializer(many=True))
    def get(self, request: Request, post_id: int) -> Response:
        """The present version alone: an edit keeps nothing of what it replaces."""
        status = status_json(visible_entry(self.viewer_id, post_id).shown, self.origin)
        status["created_at"] = status["edited_at"] or status["created_at"]
        return Response([{name: status[name] for name in StatusEditSerializer().get_fields()}])


class ContextSerializer(serializers.Serializer[Any]):
    ancestors = StatusSerializer(many=True)
    descendants = StatusSerializer(many=True)


class Context(ApiView):
    @operation("read:statuses", anonymous=True, gives=ContextSerializer)
    def get(self, request: Request, post_id: int) -> Response:
        """A post's thread: up to 100 posts above it and 500 below. `replies` pages any number."""
        thread = threads.thread(self.viewer_id, visible_entry(self.viewer_id, post_id))
        descendants = [status_json(each, self.origin) for each in thread.descendants if each]
        # Apps drop a reply whose parent is not in the list.
        for status in descendants:
            if parent := thread.stand_ins.get(int(status["id"])):
                status["in_reply_to_id"] = str(parent.post.id)
                status["in_reply_to_account_id"] = str(parent.post.author_id)
        ancestors = [status_json(each, self.origin) for each in thread.ancestors if each]
        return Response({"ancestors": ancestors, "descendants": descendants})


class Repost(StatusView):
    @operation("write:statuses", takes=NewRepost, gives=StatusSerializer)
    def post(self, request: Request, post_id: int) -> Response:
        """Repost a public or unlisted post. The answer is the repost."""
        id = services.repost(author_id=self.user_id, post_id=post_id, **self.as_meant())
        return self.status(id)


class UndoRepost(StatusView):
    @operation("write:statuses", gives=StatusSerializer)
    def post(self, request: Request, post_id: int) -> Response:
        """Take back my repost. The answer is the original."""
        post_id = original_id(self.user_id, post_id)
        changed = deletion.undo_repost(author_id=self.user_id, post_id=post_id)
        return self.undone(post_id, changed=changed)


class Like(StatusView):
    @operation("write:favourites", gives=StatusSerializer)
    def post(self, request: Request, post_id: int) -> Response:
        """Like a post."""
        likes.like(account_id=self.user_id, post_id=post_id)
        return self.status(original_id(self.user_id, post_id))


class Unlike(StatusView):
    @operation("write:favourites", gives=StatusSerializer)
    def post(self, request: Request, post_id: int) -> Response:
        """Take back my like."""
        changed = likes.unlike(account_id=self.user_id, post_id=post_id)
        return self.undone(original_id(self.user_id, post_id), changed=changed)


class Bookmark(StatusView):
    @operation("write:bookmarks", gives=StatusSerializer)
    def post(self, request: Request, post_id: int) -> Response:
        """Bookmark a post. Nobody else is told."""
        bookmarks.bookmark(account_id=self.user_id, post_id=post_id)
        return self.status(original_id(self.user_id, post_id))


class Unbookmark(StatusView):
    @operation("write:bookmarks", gives=StatusSerializer)
    def post(self, request: Request, post_id: int) -> Response:
        """Remove my bookmark."""
        changed = bookmarks.unbookmark(account_id=self.user_id, post_id=post_id)
        return self.undone(original_id(self.user_id, post_id), changed=changed)


class Likers(AccountListView):
    @operation(
        "read:statuses", "read:accounts", anonymous=True, takes=PageParameters, gives=ACCOUNT_LIST
    )
    def get(self, request: Request, post_id: int) -> Response:
        """Who liked a post, latest first."""
        return self.listed(threads.likers(self.viewer_id, post_id, self.page))


class Reposters(AccountListView):
    @operation(
        "read:statuses", "read:accounts", anonymous=True, takes=PageParameters, gives=ACCOUNT_LIST
    )
    def get(self, request: Request, post_id: int) -> Response:
        """Who reposted a post, latest first."""
        return self.listed(threads.reposters(self.viewer_id, post_id, self.page))
