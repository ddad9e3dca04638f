from accounts.models import User
from accounts.profiles.services import standings
from feeds.models import Post
from feeds.posts.services import delete_posts
from socialgraph.core import outbox

BATCH = 1_000


def settle(cursor: int | None, *, account_id: int) -> int | None:
    """Remove a batch of a deleted account's posts."""
    if standings([account_id])[account_id].state != User.State.DELETED:
        return None
    ids = list(Post.objects.filter(author_id=account_id).values_list("id", flat=True)[:BATCH])
    delete_posts(author_id=account_id, post_ids=ids)
    return (cursor or 0) + 1 if len(ids) == BATCH else None


SETTLE = outbox.Handler("feeds.settle", settle, head_start=8)
