"""All that this app does on a signal, in order, inside the write that sends it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.dispatch import Signal, receiver

from accounts.counts import services as account_counts
from accounts.counts.selectors import hot_account_ids
from accounts.counts.services import Change
from accounts.signals import account_deleted, account_state_changed
from core import outbox
from feeds import signals
from feeds.cards import services as cards
from feeds.conversations import delivery
from feeds.conversations.services import leave_all
from feeds.insights.audience import request_sketches
from feeds.models import OPEN, Post
from feeds.news import PostDeleted, PostEdited, PostPublished
from feeds.notifications import jobs as notification_jobs
from feeds.notifications import silencing
from feeds.notifications.services import (
    Kind,
    Outcome,
    mark_undone,
    note_answers,
    notify,
    notify_from_site,
)
from feeds.polls.services import withdraw_votes
from feeds.posts import jobs as post_jobs
from feeds.posts.feed_settings import FEED_SETTINGS
from feeds.posts.services import counts, quotes, topics
from feeds.timelines.home import hot_posts, pull_list
from feeds.timelines.home.inboxes import Inbox
from feeds.timelines.home.jobs import fan_out

# So that its receivers run before these, whatever the order of INSTALLED_APPS: every write locks
# the counts before it notifies.
from follows import receivers as _follows_first  # noqa: F401
from follows import signals as follow_signals
from follows.models import Block, Follow, Mute
from follows.signals import FollowKey, FollowRow


@receiver(signals.post_published)
def count_and_deliver(
    *, post: Post, relays: Sequence[Post], previous_id: int, **kwargs: object
) -> None:
    _count_in([post, *relays])
    pull_list.add([post, *relays], previous_id=previous_id)
    for each in (post, *relays):
        outbox.enqueue(fan_out, post_id=each.pk, author_id=each.author_id)
        outbox.spread(PostPublished(each.pk))


def _count_in(posts: Sequence[Post]) -> None:
    """New posts, by any authors."""
    made = Counter(post.author_id for post in posts)
    latest = {post.author_id: post.created_at for post in sorted(posts, key=lambda p: p.created_at)}
    counts.add_to_targets(posts, 1)
    account_counts.add([Change(id, posts=n, posted_at=latest[id]) for id, n in made.items()])
    hot_posts.RECENT.forget(made)


@receiver(signals.post_edited)
def tell_streams_of_edit(*, post: Post, **kwargs: object) -> None:
    relays = topics.stored_relays(post.pk, post.topic_ids)
    outbox.spread(*map(PostEdited, [post.pk, *relays.values_list("pk", flat=True)]))


@receiver([signals.post_published, signals.post_edited])
def notify_of_post(*, post: Post, before: Post | None = None, **kwargs: object) -> None:
    """Tell its addressees, and the author of what it reposts or quotes. Nobody is told twice.

    An edit tells only of what it changed, since an earlier notification may have expired.
    """
    told_ids = before.addressee_ids if before else set()
    notify(Kind.MENTION, ((post.author_id, id) for id in post.addressee_ids - told_ids), post.pk)
    if post.quoted_id:
        quoted = Post.objects.filter(pk=post.quoted_id).exclude(author_id__in=post.addressee_ids)
        if before:
            quoted = quoted.filter(author_id__in=told_ids)
        notify(Kind.QUOTE, ((post.author_id, each.author_id) for each in quoted), post.pk)
    # Only of an open repost, or the notification would give away what may be hidden.
    if post.original_id and post.visibility in OPEN:
        author_id = Post.objects.values_list("author_id", flat=True).get(pk=post.original_id)
        notify(Kind.REPOST, [(post.author_id, author_id)], post.original_id)


@receiver([signals.post_published, signals.post_edited])
def renew_card(*, post: Post, **kwargs: object) -> None:
    cards.renew(post)


@receiver(signals.post_pushed)
def notify_subscribers(*, post_id: int, author_id: int, **kwargs: object) -> None:
    """Tell those who asked to hear of each post, now that other posts do not wait for this one."""
    if notification_jobs.subscribers(author_id, limit=1):
        outbox.enqueue(notification_jobs.tell_subscribers, post_id=post_id)


@receiver(signals.posts_backdated)
def count_and_outdate_inboxes(*, posts: Sequence[Post], **kwargs: object) -> None:
    """An inbox that is built anew has them in their places. A hot author's go to none."""
    _count_in(posts)
    pull_list.forget()
    author_ids = {post.author_id for post in posts}
    if hot_ids := author_ids.intersection(hot_account_ids()):
        outbox.invalidate([hot_posts.HotAuthors.key])  # No push will say that one has turned hot.
    follows = Follow.objects.filter(followee_id__in=author_ids - hot_ids)
    reader_ids = {*author_ids, *follows.values_list("follower_id", flat=True).distinct()}
    outbox.invalidate(Inbox(id).key for id in reader_ids)


@receiver(signals.posts_deleted)
def uncount_and_withdraw(*, posts: Sequence[Post], **kwargs: object) -> None:
    """Undo what publishing did. Their ids stay in the inboxes, where a read passes over them."""
    counts.add_to_targets([post for post in posts if post.is_counted], -1)
    lost = Counter(post.author_id for post in posts)
    account_counts.add([Change(id, posts=-number) for id, number in lost.items()])
    hot_posts.RECENT.forget(lost)
    pull_list.remove_deleted(posts)
    outbox.spread(*map(PostDeleted.of, posts))
    mark_undone(Kind.REPOST, [(p.author_id, p.original_id) for p in posts if p.original_id])
    if originals := [post.pk for post in posts if not post.original_id]:
        outbox.enqueue(notification_jobs.forget_posts, post_ids=originals)


@receiver(signals.quotes_revoked)
def tell_streams_of_revocation(*, posts: Sequence[Post], **kwargs: object) -> None:
    outbox.spread(*(PostEdited(post.pk) for post in posts))


@receiver(signals.scheduled_post_failed)
def notify_of_failure(*, author_id: int, **kwargs: object) -> None:
    notify_from_site(Kind.UNSENT, [author_id])


@receiver(signals.message_sent)
def deliver_message(*, post: Post, **kwargs: object) -> None:
    delivery.deliver(post)


@receiver(signals.messages_changed)
def renew_conversations(*, posts: Sequence[Post], **kwargs: object) -> None:
    delivery.note_changes(posts, "status.update")


@receiver(signals.messages_deleted)
def withdraw_messages(*, posts: Sequence[Post], **kwargs: object) -> None:
    delivery.note_changes(posts, "delete")
    outbox.enqueue(notification_jobs.forget_posts, post_ids=[post.pk for post in posts])


@receiver(signals.liked)
def notify_of_like(*, account_id: int, post_id: int, author_id: int, **kwargs: object) -> None:
    notify(Kind.LIKE, [(account_id, author_id)], post_id)


@receiver(signals.unliked)
def take_back_like(*, account_id: int, post_id: int, **kwargs: object) -> None:
    mark_undone(Kind.LIKE, [(account_id, post_id)])


@receiver([follow_signals.followed, follow_signals.unfollowed])
def drop_inboxes(*, follows: Sequence[FollowRow], **kwargs: object) -> None:
    outbox.invalidate(Inbox(row.follower_id).key for row in follows)


@receiver([follow_signals.followed, follow_signals.requested])
def notify_of_follows(
    *, signal: Signal, follows: Sequence[FollowRow], quiet: bool, **kwargs: object
) -> None:
    if not quiet:
        kind = Kind.FOLLOW if signal is follow_signals.followed else Kind.REQUEST
        notify(kind, (row.key for row in follows))


@receiver(follow_signals.requests_answered)
def notify_of_answers(*, keys: Sequence[FollowKey], approved: bool, **kwargs: object) -> None:
    """An asker hears of an approval, and never of a rejection."""
    note_answers(keys, Outcome.APPROVED if approved else Outcome.REJECTED)
    if approved:
        notify(Kind.APPROVED, ((followee_id, follower_id) for follower_id, followee_id in keys))


@receiver(follow_signals.import_finished)
def sketch_hot_accounts(**kwargs: object) -> None:
    request_sketches(hot_account_ids())


@receiver([follow_signals.blocked, follow_signals.unblocked])
def recount_replies(*, account_id: int, target_id: int, **kwargs: object) -> None:
    outbox.enqueue(post_jobs.recount_replies, account_id=target_id, answered_id=account_id)


@receiver(follow_signals.relationships_changed, sender=Block)
@receiver(follow_signals.relationships_changed, sender=Mute)
def silence_notifications(*, keys: Sequence[tuple[int, int]], **kwargs: object) -> None:
    silencing.reconsider(keys)


@receiver(follow_signals.blocked)
def revoke_quotes(*, account_id: int, target_id: int, **kwargs: object) -> None:
    """A block hides them from the one who could take them back."""
    outbox.enqueue(quotes.revoke_each, account_id=account_id, author_id=target_id)


@receiver(follow_signals.exclusive_lists_changed)
def forget_feed_settings(*, owner_ids: Iterable[int], **kwargs: object) -> None:
    FEED_SETTINGS.forget(owner_ids)


@receiver(account_state_changed)
def recount_or_delete(*, account_id: int, **kwargs: object) -> None:
    outbox.enqueue(post_jobs.apply_account_state, account_id=account_id)
    outbox.enqueue(notification_jobs.forget_account, account_id=account_id)
    outbox.enqueue(silencing.apply_account_state, account_id=account_id)


@receiver(account_deleted)
def leave_polls_and_conversations(*, account_id: int, **kwargs: object) -> None:
    outbox.enqueue(withdraw_votes, account_id=account_id)
    outbox.enqueue(leave_all, account_id=account_id)


@receiver(account_deleted)
def forget_own_feed_settings(*, account_id: int, **kwargs: object) -> None:
    FEED_SETTINGS.forget([account_id])
