"""Tells listeners of posts. They are the candidates, and the other stages are a feed's own."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence

from msgspec.structs import replace

from accounts.profiles.selectors import accounts_by_id
from core.batches import batched
from core.errors import NotFound
from core.live.audience import Audience
from core.live.hub import judges
from core.text.tokens import hashtags
from feeds.live.listeners import OpenPage, PostEvent, Reader, post_topic
from feeds.live.streams import PUBLIC, Stream, tag_topic
from feeds.news import PostDeleted, PostEdited, PostPublished
from feeds.posts.cache import POSTS, CachedPost
from feeds.posts.selectors.loading import Posts, load_for_each
from feeds.posts.selectors.marks import present
from feeds.posts.selectors.reading import Rule, apply_rules
from follows.index.sets import Followers

# So many readers are loaded at once, and the first are told while the rest wait.
BATCH = 200


@judges(PostPublished)
def tell_of_new_post(audience: Audience, news: PostPublished) -> None:
    if row := POSTS.get(news.post_id):
        _tell_streams(audience, "update", row)
        _nudge_pages(audience, row, [row.parent_id])


@judges(PostEdited)
def tell_of_edit(audience: Audience, news: PostEdited) -> None:
    if row := POSTS.get(news.post_id):
        _tell_streams(audience, "status.update", row)
        _nudge_pages(audience, row, [row.id])


@judges(PostDeleted)
def tell_of_deletion(audience: Audience, news: PostDeleted) -> None:
    if POSTS.get((row := news.remains).id):  # It has been put back.
        return
    _tell_streams(audience, "delete", row)
    _nudge_pages(audience, row, [row.id, row.parent_id])
    for page in audience.of_accounts(OpenPage, [row.author_id, *_addressees(row)]):
        page.nudge("bell")


def _tell_streams(audience: Audience, event: PostEvent, row: CachedPost) -> None:
    topics, follower_ids = _topics(row), _listening_followers(audience, row.author_id)
    # Whoever had it among their notifications hears what became of it.
    addressee_ids = set() if event == "update" else _addressees(row)
    readers = audience.of_accounts(Reader, follower_ids | addressee_ids)
    wanted: defaultdict[int, list[tuple[Reader, Stream]]] = defaultdict(list)
    for reader in readers | audience.of_topics(Reader, topics):
        for stream in reader.streams:
            if stream.topic in topics or (stream.is_from_follows and reader in readers):
                wanted[reader.account_id].append((reader, stream))
    # A deleted repost may have lost its original, and a deleted post has lost its images.
    judged = replace(row, original_id=None) if event == "delete" else row
    for reader_id, loaded in _loaded_for(wanted, judged):
        verdicts: dict[Stream, Posts] = {}
        for reader, stream in wanted[reader_id]:
            if stream not in verdicts:
                is_addressed = stream.name == "user" and reader_id in addressee_ids
                rules = () if is_addressed else _rules(stream, reader_id, event)
                verdicts[stream] = present(reader_id, apply_rules(loaded, rules))
            for post in verdicts[stream].values():
                reader.show(event, stream, post)


def _rules(stream: Stream, reader_id: int, event: PostEvent) -> Sequence[Rule]:
    if event == "delete":
        stream = stream._replace(name=stream.name.removesuffix(":media"))
    try:
        return stream.rules(reader_id)
    except NotFound:
        return [lambda posts: {}]


def _nudge_pages(audience: Audience, row: CachedPost, shown_ids: Collection[int | None]) -> None:
    """Those that show one of these posts, and whose reader may see this one."""
    pages = defaultdict(list)
    for page in audience.of_topics(OpenPage, map(post_topic, filter(None, shown_ids))):
        pages[page.account_id].append(page)
    for reader_id, loaded in _loaded_for(pages, row):
        for page in pages[reader_id] if apply_rules(loaded, ()) else ():
            page.nudge("posts")


def _loaded_for(reader_ids: Collection[int], row: CachedPost) -> Iterator[tuple[int, Posts]]:
    for batch in batched(reader_ids, BATCH):
        yield from load_for_each(batch, row).items()


def _listening_followers(audience: Audience, author_id: int) -> set[int]:
    """With the author. It walks the shorter of the two: the followers, or the listeners."""
    if (author := accounts_by_id([author_id]).get(author_id)) is None:
        return set()
    followers = Followers(author_id)
    if author.counts.followers <= len(audience):
        return {author_id, *followers.everyone().values()}
    return {author_id, *followers.probe(audience.account_ids()).values()}


def _topics(row: CachedPost) -> set[Hashable]:
    if row.visibility != "public":
        return set()
    tags = set(map(tag_topic, hashtags(row.text)))
    is_in_public_feed = not row.original_id and row.parent_author_id in (None, row.author_id)
    return tags | {PUBLIC} if is_in_public_feed else tags


def _addressees(row: CachedPost) -> set[int]:
    return {*row.mentions.values(), *filter(None, [row.parent_author_id])}
