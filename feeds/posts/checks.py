from collections.abc import Iterator, Sequence

from accounts.counts.checks import wrong_counts
from feeds.models import Post
from socialgraph.core.differences import Difference


def wrong_post_counts(account_ids: Sequence[int]) -> Iterator[Difference]:
    return wrong_counts(account_ids, "posts", Post.objects.all(), "author_id")
