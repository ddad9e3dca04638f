"""A vote and its poll's counts change together, under the lock of the poll's row."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.states import lock_confirmed_account
from core import outbox
from core.db.paging import Window
from core.errors import Refused
from feeds.models import Poll, Vote
from feeds.polls.selectors import no_such_poll, post_of_poll
from feeds.posts.services import polls

BATCH = 500


class AlreadyVoted(Refused):
    def __init__(self, *, is_repeat: bool) -> None:
        super().__init__(_("You have already voted in this poll."))
        self.is_repeat = is_repeat


@transaction.atomic
def vote(*, account_id: int, poll_id: int, choices: Collection[int]) -> None:
    """`choices` are places among its options, from 0. Raises `Refused`."""
    lock_confirmed_account(account_id)
    if post_of_poll(account_id, poll_id).author.id == account_id:
        raise Refused(_("You cannot vote in your own poll."))
    chosen = sorted(set(choices))
    if earlier := Vote.objects.filter(account_id=account_id, poll_id=poll_id).first():
        raise AlreadyVoted(is_repeat=earlier.choices == chosen)
    if (poll := polls.lock([poll_id]).get(poll_id)) is None:
        raise no_such_poll()
    if poll.has_ended:
        raise Refused(_("This poll has ended."))
    if not chosen or not set(chosen) <= set(range(len(poll.options))):
        raise Refused(_("Choose among the poll's options."), parameter="choices")
    if len(chosen) > 1 and not poll.is_multiple:
        raise Refused(_("This poll takes only one choice."), parameter="choices")
    Vote.objects.create(account_id=account_id, poll_id=poll_id, choices=chosen)
    _count(poll, chosen, 1)


@outbox.handler("feeds.withdraw_votes", inline_batches=1)
def withdraw_votes(progress: int | None, *, account_id: int) -> int | None:
    """Take a batch of a deleted account's votes out of their polls."""
    votes = list(Window(BATCH).select(Vote.objects.all(), account_id=account_id))
    locked = polls.lock([each.poll_id for each in votes])
    for each in votes:
        if each.delete()[0] and each.poll_id in locked:
            _count(locked[each.poll_id], each.choices, -1)
    return outbox.AGAIN if len(votes) == BATCH else None


def _count(poll: Poll, choices: Collection[int], sign: int) -> None:
    poll.votes = [total + sign * (place in choices) for place, total in enumerate(poll.votes)]
    poll.voters += sign
    poll.save(update_fields=["votes", "voters"])
