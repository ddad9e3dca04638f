from rest_framework.request import Request

from core.api.views import operation
from core.parameters import PageParameters
from feeds.posts.api.base import StatusView
from feeds.posts.entities import StatusEntity
from feeds.posts.parameters import NewRepost
from feeds.posts.selectors.reactions import likers, reposters
from feeds.posts.selectors.visibility import original_id
from feeds.posts.services import bookmarks, deletion, likes, pins, publishing, thread_mutes
from follows.relations.api import AccountListView
from follows.relations.entities import ListedAccountEntity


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


class Pin(StatusView):
    @operation("write:accounts")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Put a post of mine at the top of my profile."""
        pins.pin(author_id=self.user_id, post_id=post_id)
        return self.status(post_id)


class Unpin(StatusView):
    @operation("write:accounts")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Take it from there."""
        pins.unpin(author_id=self.user_id, post_id=post_id)
        return self.status(post_id)


class MuteThread(StatusView):
    @operation("write:mutes")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Have nothing in a post's thread, or in a message's conversation, notify me."""
        thread_mutes.mute_thread(account_id=self.user_id, post_id=post_id)
        return self.status(original_id(self.user_id, post_id))


class UnmuteThread(StatusView):
    @operation("write:mutes")
    def post(self, request: Request, post_id: int) -> StatusEntity:
        """Have it notify me again."""
        thread_mutes.unmute_thread(account_id=self.user_id, post_id=post_id)
        return self.status(original_id(self.user_id, post_id))


class Likers(AccountListView):
    @operation("read:statuses", "read:accounts", anonymous=True, takes=PageParameters)
    def get(self, request: Request, post_id: int) -> list[ListedAccountEntity]:
        """Who liked a post, latest first."""
        return self.listed(likers(self.viewer_id, post_id, self.cursor))


class Reposters(AccountListView):
    @operation("read:statuses", "read:accounts", anonymous=True, takes=PageParameters)
    def get(self, request: Request, post_id: int) -> list[ListedAccountEntity]:
        """Who reposted a post, latest first."""
        return self.listed(reposters(self.viewer_id, post_id, self.cursor))
