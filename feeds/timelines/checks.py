from collections.abc import Iterator, Sequence

from feeds.models import Post
from feeds.timelines.inboxes import Inbox
from socialgraph.core.cache import sets
from socialgraph.core.differences import Difference, wrong_key


def wrong_inboxes(account_ids: Sequence[int]) -> Iterator[Difference]:
    """Only a missing post is a fault: the rules keep a stray one off the page."""
    for inbox, _ in sets.stored([Inbox(id) for id in account_ids]):
        newest = Post.objects.filter(pk__in=list(inbox.load()), awaits_push=False)
        pushed = set(newest.values_list("id", flat=True))
        # Read again, after SQL, so that a push which ended in between is in it.
        for _, held in sets.stored([inbox]):
            floor = -max(held.values())
            if missing := sorted(id for id in pushed if id >= floor and held.get(str(id)) != -id):
                detail = f"{len(missing)} missing, up to post {missing[-1]}"
                yield wrong_key(inbox.reader_id, inbox.key, detail)
