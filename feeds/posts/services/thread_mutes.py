"""Nothing in a muted thread, or conversation, notifies. Each raises `NotFound`."""

from accounts.states import lock_own_account
from core import outbox
from feeds.models import Post, ThreadMute
from feeds.posts.cache import POSTS
from feeds.posts.selectors.visibility import visible_original


def mute_thread(*, account_id: int, post_id: int) -> None:
    with outbox.atomic(account_id):
        lock_own_account(account_id)
        thread_id = visible_original(account_id, post_id).row.thread
        ThreadMute.objects.get_or_create(account_id=account_id, thread_id=thread_id)
        if Post.objects.filter(pk=thread_id, was_muted=False).update(was_muted=True):
            POSTS.forget([thread_id])


def unmute_thread(*, account_id: int, post_id: int) -> None:
    thread_id = visible_original(account_id, post_id).row.thread
    ThreadMute.objects.filter(account_id=account_id, thread_id=thread_id).delete()
