"""A poll ends by the clock, with no write. This tells its author and its voters."""

from django.utils import timezone

from core import outbox
from core.db.paging import Window
from core.models import Queue
from feeds.models import Poll, Post, Vote
from feeds.news import PostEdited
from feeds.notifications.services import BATCH, Kind, notify


def start_due() -> None:
    ended = Poll.objects.filter(is_end_told=False, ends_at__lte=timezone.now())
    with outbox.atomic(outbox.SITE):
        # The lock is free only once the last vote has committed.
        ids = list(ended.select_for_update(skip_locked=True).values_list("pk", flat=True)[:BATCH])
        Poll.objects.filter(pk__in=ids).update(is_end_told=True)
        for id in ids:
            outbox.enqueue(tell_of_end, poll_id=id)


@outbox.handler("feeds.tell_of_poll_end", Queue.FANOUT)
def tell_of_end(progress: int | None, *, poll_id: int) -> int | None:
    """`progress` is the last voter's id that is done."""
    if (post := Post.objects.filter(poll_id=poll_id).first()) is None:
        return None
    voters = Vote.objects.values_list("account_id", flat=True)
    window = Window(BATCH, above=progress or 0, ascending=True)
    voter_ids = list(window.select(voters, by="account_id", poll_id=poll_id))
    with outbox.atomic(post.author_id):
        told_ids = voter_ids if progress else [post.author_id, *voter_ids]
        notify(Kind.POLL, ((post.author_id, id) for id in told_ids), post.pk)
        if not (progress or post.is_message):
            outbox.spread(PostEdited(post.pk))
    return voter_ids[-1] if len(voter_ids) == BATCH else None
