from rest_framework.request import Request

from core.api.views import operation
from feeds.posts.api.base import StatusView
from feeds.posts.entities import StatusEntity
from feeds.posts.parameters import Policies
from feeds.posts.services import editing, quotes


class InteractionPolicy(StatusView):
    @operation("write:statuses", takes=Policies)
    def put(self, request: Request, post_id: int) -> StatusEntity:
        """Say who may quote a post of mine from now on, and who may reply to it."""
        editing.set_policies(author_id=self.user_id, post_id=post_id, **self.params)
        return self.status(post_id)


class RevokeQuote(StatusView):
    @operation("write:statuses")
    def post(self, request: Request, post_id: int, quote_id: int) -> StatusEntity:
        """Take a post of mine out of one that quotes it, which is the answer."""
        quotes.revoke(account_id=self.user_id, quote_id=quote_id, quoted_id=post_id)
        return self.undone(quote_id, changed=True)
