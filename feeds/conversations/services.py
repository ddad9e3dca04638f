"""What a member does with a conversation. Nobody else learns of any of it but a message."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Greatest, Least

from accounts.models import Visibility
from core import outbox
from core.db.paging import MAX_ID, Cursor
from feeds.conversations.selectors import membership_with, messages_in, no_such_conversation
from feeds.models import Conversation, Membership, Notification
from feeds.news import UnreadChanged
from feeds.posts.services.publishing import publish

BATCH = 500


def send(*, author_id: int, to: Collection[int], **terms: Any) -> int:
    """A message to exactly these accounts. It answers the last, so that apps show a thread."""
    membership = membership_with(author_id, to)
    last = messages_in(membership, Cursor(1)).items if membership else []
    return publish(
        author_id=author_id,
        visibility=Visibility.DIRECT,
        to=set(to) - {author_id},
        parent_id=last[0].id if last else None,
        **terms,
    )


def mark_read(*, account_id: int, conversation_id: int, up_to: int = MAX_ID) -> None:
    """Once the last message is read, its notification has done its work, and goes."""
    with outbox.atomic(account_id):
        own = _own(account_id, conversation_id)
        if (membership := own.get()).last_message_id <= up_to:
            _dismiss_notification(membership)
        own.update(read_id=Greatest("read_id", Least("last_message_id", up_to)))


def mark_unread(*, account_id: int, conversation_id: int) -> None:
    with outbox.atomic(account_id):
        _own(account_id, conversation_id).update(read_id=Least("read_id", F("last_message_id") - 1))


def accept(*, account_id: int, conversation_id: int) -> None:
    """Let a request through, and all its later messages."""
    with outbox.atomic(account_id):
        _own(account_id, conversation_id).update(is_request=False)


def clear(*, account_id: int, conversation_id: int, up_to: int = MAX_ID) -> None:
    """Delete it for this member alone. A later message brings it back, without the earlier ones."""
    with outbox.atomic(account_id):
        mark_read(account_id=account_id, conversation_id=conversation_id, up_to=up_to)
        last_id = Least("last_message_id", up_to)
        _own(account_id, conversation_id).update(cleared_id=Greatest("cleared_id", last_id))


@outbox.handler("feeds.leave_conversations", inline_batches=1)
def leave_all(progress: int | None, *, account_id: int) -> int | None:
    """Take a deleted account out of a batch of conversations. Each goes with its last member."""
    own = Membership.objects.filter(account_id=account_id)
    batch = Conversation.objects.filter(pk__in=own.values("conversation_id")[:BATCH])
    ids = list(batch.order_by("pk").select_for_update().values_list("pk", flat=True))
    own.filter(conversation_id__in=ids).delete()
    has_members = Exists(Membership.objects.filter(conversation=OuterRef("pk")))
    Conversation.objects.filter(~has_members, pk__in=ids).delete()
    return outbox.AGAIN if len(ids) == BATCH else None


def _own(account_id: int, conversation_id: int) -> QuerySet[Membership]:
    """The one row, which is about to change. Raises `NotFound`."""
    own = Membership.objects.filter(account_id=account_id, conversation_id=conversation_id)
    if not own.select_for_update().exists():
        raise no_such_conversation()
    outbox.spread(UnreadChanged(account_id))
    return own


def _dismiss_notification(membership: Membership) -> None:
    """A conversation has one: that of its last message."""
    Notification.objects.filter(
        recipient_id=membership.account_id,
        kind=Notification.Kind.MENTION,
        post_id=membership.last_message_id,
    ).update(is_dismissed=True)
