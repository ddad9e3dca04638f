from collections.abc import Collection, Iterator, Sequence
from functools import partial

from django.conf import settings

from accounts.counts.selectors import read_counts
from core import outbox
from core.cache import sets
from core.differences import Difference, wrong_key
from core.models import Outbox
from core.outbox.invalidations import pending_keys
from feeds.models import Post
from feeds.timelines.home.hot_posts import HotAuthors
from feeds.timelines.home.inboxes import Inbox
from feeds.timelines.home.jobs import fan_out


def wrong_inboxes(account_ids: Sequence[int]) -> Iterator[Difference]:
    """Inboxes that lack a post. A stray one is no fault: the rules keep it off the page."""
    for inbox in sets.filled([Inbox(id) for id in account_ids]):
        ids = inbox.newest_ids(settings.SOCIALGRAPH_INBOX_SIZE)
        newest = Post.objects.filter(pk__in=ids, awaits_push=False)
        authors = dict(newest.values_list("id", "author_id"))
        pulled = _pulled(set(authors.values()) - {inbox.reader_id})
        pushed = {id for id, author_id in authors.items() if author_id not in pulled}
        # Read again, after SQL, so that a push which ended in between is in it.
        held = inbox.held()
        if held != sorted(set(held), reverse=True):
            yield wrong_key(inbox.reader_id, inbox.key, "it is out of order")
        elif held and (missing := [id for id in pushed - set(held) if id >= held[-1]]):
            detail = f"{len(missing)} missing, up to post {max(missing)}"
            yield wrong_key(inbox.reader_id, inbox.key, detail)


def _pulled(author_ids: Collection[int]) -> set[int]:
    """Those of these authors whose posts readers fetch for themselves."""
    hot = {id for id, counts in read_counts(list(author_ids)).items() if counts.is_hot}
    if hot and HotAuthors.key not in pending_keys():
        for _, known in sets.stored([HotAuthors()]):
            return {id for id in hot if str(id) in known}
    return hot


def stranded_posts(first_id: int, last_id: int) -> Iterator[Difference]:
    """Posts that would stay on the pull list for good, since their job is gone."""
    waiting = Post.objects.filter(pk__range=(first_id, last_id), awaits_push=True)
    if not (suspects := set(waiting.values_list("id", flat=True))):
        return
    # The jobs between two looks at the rows: a job ends together with its post's wait.
    pushing = Outbox.objects.filter(handler=fan_out.name).values_list("payload__post_id", flat=True)
    stranded = waiting.filter(pk__in=suspects - set(pushing))
    for id, author_id in stranded.values_list("id", "author_id"):
        repair = partial(outbox.enqueue, fan_out, post_id=id, author_id=author_id)
        yield Difference(author_id, f"post {id}", "it awaits a push that no job will make", repair)
