from rest_framework.request import Request

from core.api.views import ApiView, operation
from feeds.polls.parameters import Ballot
from feeds.polls.selectors import post_of_poll
from feeds.polls.services import vote
from feeds.posts.entities import PollEntity


class PollDetail(ApiView):
    @operation("read:statuses", anonymous=True)
    def get(self, request: Request, poll_id: int) -> PollEntity:
        """A poll, with its counts as they now are."""
        return PollEntity.of(post_of_poll(self.viewer_id, poll_id))


class Votes(ApiView):
    @operation("write:statuses", takes=Ballot)
    def post(self, request: Request, poll_id: int) -> PollEntity:
        """Vote, once and for good."""
        vote(account_id=self.user_id, poll_id=poll_id, **self.params)
        return PollEntity.of(post_of_poll(self.user_id, poll_id))
