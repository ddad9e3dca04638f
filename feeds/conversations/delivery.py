"""What a message does to its conversation, inside its write."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.conf import settings
from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import MessagePolicy
from accounts.profiles.cache import Account
from accounts.states import AccountState, account_states
from core import outbox
from core.errors import Forbidden, Refused, TooMany
from feeds.models import IS_MESSAGE, Conversation, Membership, Notification, Post
from feeds.news import MessageChanged, MessageEvent
from feeds.notifications.services import Kind, notify
from feeds.posts.services.ids import first_id_at
from follows.relations.selectors import Relationship, relationships_by_id


def deliver(message: Post) -> None:
    """Raises `Refused` if it would reach none of those whom it is meant for, or a group."""
    me, other_ids = message.author_id, message.addressee_ids - {message.author_id}
    others, states = _unblocked(me, other_ids), account_states([me, *other_ids])
    refuse_groups(other.account for other in others.values())
    if other_ids and not others:
        raise Forbidden(_("This would reach nobody: there is a block, or the account is gone."))
    conversation = _conversation(message, [me, *other_ids], states[me])
    message.thread_id = conversation.pk
    Post.objects.filter(pk=message.pk).update(thread_id=conversation.pk)

    members = Membership.objects.filter(conversation=conversation)
    Membership.objects.bulk_create(
        [
            Membership(account_id=id, conversation=conversation, is_request=True, last_message_id=0)
            for id in [me, *others]
        ],
        ignore_conflicts=True,
    )
    # A conversation has one notification: that of its last message.
    earlier_ids = set(members.values_list("last_message_id", flat=True)) - {0}
    earlier = Notification.objects.filter(kind=Kind.MENTION, post_id__in=earlier_ids, post_id__gt=0)
    earlier.filter(recipient_id__in=others).update(is_dismissed=True)
    members.filter(account_id__in=[me, *others]).update(last_message_id=message.pk)
    members.filter(account_id=me).update(is_request=False, read_id=message.pk)
    admitting = [id for id, other in others.items() if _admits(states[id], other, states[me])]
    members.filter(account_id__in=admitting, is_request=True).update(is_request=False)

    open_to_it = members.filter(account_id__in=others, is_request=False)
    notify(Kind.MENTION, ((me, each.account_id) for each in open_to_it), message.pk)
    outbox.spread(
        *(MessageChanged(id, conversation.pk, message.pk, "conversation") for id in [me, *others])
    )


def refuse_groups(recipients: Iterable[Account]) -> None:
    """Nobody signs in as a group, so nobody would read a message to one."""
    for account in recipients:
        if account.owner_id:
            message = _("%(name)s is a group, and takes no messages. Post in it, or ask its owner.")
            raise Refused(message, name=account.full_name)


def note_changes(messages: Sequence[Post], event: MessageEvent) -> None:
    """After messages are edited, deleted or put back.

    Each conversation has a job, and is locked only briefly: a message waits for that lock, and
    every other post for the message.
    """
    ids = defaultdict(list)
    for message in messages:
        ids[message.author_id, message.thread_id].append(message.pk)
    for (author_id, id), own in ids.items():
        outbox.enqueue(
            renew_conversation, account_id=author_id, conversation_id=id, ids=own, event=event
        )


@outbox.handler("feeds.renew_conversation", inline_batches=1)
def renew_conversation(
    progress: None, *, account_id: int, conversation_id: int, ids: list[int], event: MessageEvent
) -> None:
    with outbox.atomic(account_id):
        for conversation in Conversation.objects.filter(pk=conversation_id).select_for_update():
            left = Post.objects.filter(IS_MESSAGE, thread_id=conversation_id)
            last_id = left.aggregate(id=Max("pk", default=0))["id"]
            reached = {account_id, *_unblocked(account_id, conversation.member_ids)}
            is_behind = Q(account_id__in=reached, last_message_id__lt=max(ids))
            members = Membership.objects.filter(conversation=conversation)
            members.filter(is_behind | Q(last_message_id__in=ids)).update(last_message_id=last_id)
            outbox.spread(
                *(MessageChanged(to, conversation_id, id, event) for to in reached for id in ids)
            )


def _unblocked(author_id: int, account_ids: Collection[int]) -> dict[int, Relationship]:
    found = relationships_by_id(author_id, account_ids)
    return {id: other for id, other in found.items() if not other.is_blocked}


def _conversation(message: Post, member_ids: list[int], author: AccountState) -> Conversation:
    """Locked. No two can be made at once, since one post at a time takes an id and commits."""
    if found := Conversation.objects.select_for_update().filter(member_ids=sorted(member_ids)):
        return found[0]
    if settings.SOCIALGRAPH_RATE_LIMITS and author.is_new:
        midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
        today = Membership.objects.filter(
            account_id=message.author_id, conversation__gte=first_id_at(midnight)
        )
        limit = settings.SOCIALGRAPH_NEW_DAILY_POSTS
        if today.filter(conversation__starter_id=message.author_id).count() >= limit:
            raise TooMany(_("A new account can start %(limit)d conversations a day."), limit=limit)
    return Conversation.objects.create(
        pk=message.pk, member_ids=sorted(member_ids), starter_id=message.author_id
    )


def _admits(account: AccountState, seen_by_author: Relationship, author: AccountState) -> bool:
    """Whether the author's messages come straight through to an account."""
    if author.is_staff or account.message_policy == MessagePolicy.EVERYONE:
        return True
    is_followed_back = (
        seen_by_author.mine.follows or account.message_policy != MessagePolicy.MUTUALS
    )
    return seen_by_author.theirs.follows and is_followed_back
