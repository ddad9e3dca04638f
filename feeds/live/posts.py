"""Tells listeners of posts. They are the candidates, and the other stages are a feed's own."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator

from msgspec.structs import replace

from accounts.models import Visibility
from accounts.profiles.cache import Account
from accounts.profiles.selectors import accounts_by_id
from core.batches import batched
from core.errors import NotFound
from core.live.audience import Audience
from core.live.hub import judges
from feeds.live.listeners import OpenPage, PostEvent, Reader, post_subject
from feeds.live.streams import PUBLIC, Stream, tag_subject
from feeds.news import PostDeleted, PostEdited, PostPublished
from feeds.posts.cache import POSTS, CachedPost
from feeds.posts.selectors.loading import LoadedPost, Posts, load_for_each
from feeds.posts.selectors.presenting import present_to_each
from feeds.posts.selectors.reading import apply_rules, keep, unwrap_relays
from feeds.posts.services.topics import stored_relays
from feeds.tags.selectors import tag_followers_among
from follows.index.sets import Followers
from follows.lists.selectors import lists_holding

# So many readers are loaded at once, and the first are told while the rest wait.
BATCH = 200

# By account id: its listeners, each with those of its streams that may carry a post.
Candidates = dict[int, dict[Reader, list[Stream]]]


@judges(PostPublished)
def tell_of_new_post(audience: Audience, news: PostPublished) -> None:
    if (row := POSTS.get(news.post_id)) and (author := _author(row)):
        _tell_streams("update", row, _candidates(audience, row, author))
        _nudge_pages(audience, row, row.parent_id)


@judges(PostEdited)
def tell_of_edit(audience: Audience, news: PostEdited) -> None:
    if (row := POSTS.get(news.post_id)) and (author := _author(row)):
        _tell_streams("status.update", row, _candidates(audience, row, author, row.addressee_ids))
        _nudge_pages(audience, row, row.id)


@judges(PostDeleted)
def tell_of_deletion(audience: Audience, news: PostDeleted) -> None:
    if POSTS.get((row := news.remains).id):  # It has been put back.
        return
    candidates = _candidates(audience, row, author := _author(row), row.addressee_ids)
    if author:
        # A deleted repost may have lost its original. A relay was shown as that, under its id.
        shown_id = row.original_id if row.is_relay and row.original_id else row.id
        if shown_id != row.id:
            _spare_those_who_keep(shown_id, candidates)
        _tell_streams("delete", replace(row, id=shown_id, original_id=None), candidates)
        _nudge_pages(audience, row, row.id, row.parent_id)
        for page in audience.of_accounts(OpenPage, [row.author_id, *row.addressee_ids]):
            page.nudge("bell")
    elif row.is_open:  # There is nobody left to judge it by, and its id was never a secret.
        for listeners in candidates.values():
            for listener, streams in listeners.items():
                listener.withdraw(row.id, streams)


def _spare_those_who_keep(post_id: int, candidates: Candidates) -> None:
    """Drop the streams whose feeds still have, by another way, a post that has left a topic."""
    if not (candidates and (post := POSTS.get(post_id))):
        return
    relays = stored_relays(post_id, post.topic_ids)
    for row in (post, *POSTS.get_many(list(relays.values_list("pk", flat=True))).values()):
        for loaded in _loaded_for(candidates, row) if row else ():
            for id, posts in loaded.items():
                keeping = _carrying("update", candidates[id], posts)
                for streams in candidates[id].values():
                    streams[:] = [each for each in streams if each.feed not in keeping]


def _candidates(
    audience: Audience, row: CachedPost, author: Account | None, addressee_ids: Collection[int] = ()
) -> Candidates:
    near_ids = {*_listening_followers(audience, row.author_id, author), *addressee_ids}
    if tags := row.public_tags:
        near_ids.update(tag_followers_among(tags, audience.account_ids()))
    near, subjects = audience.of_accounts(Reader, near_ids), _subjects(row)
    list_ids = [int(s.argument) for each in near for s in each.streams if s.name == "list"]
    holding = set(map(str, lists_holding(row.author_id, among=list_ids)))
    found: Candidates = defaultdict(dict)
    for listener in near | audience.of_subjects(Reader, subjects):
        for stream in listener.streams:
            if stream.subject in subjects or (
                listener in near
                and (
                    stream.argument in holding if stream.name == "list" else stream.is_from_follows
                )
            ):
                found[listener.account_id].setdefault(listener, []).append(stream)
    return found


def _tell_streams(event: PostEvent, row: CachedPost, candidates: Candidates) -> None:
    for loaded in _loaded_for(candidates, row):
        carrying = {id: _carrying(event, candidates[id], posts) for id, posts in loaded.items()}
        kept = [unwrap_relays(loaded[id])[row.id] for id in loaded if carrying[id]]
        for post in present_to_each(kept):
            assert post.viewer_id
            for listener, streams in candidates[post.viewer_id].items():
                if own := [each for each in streams if each.feed in carrying[post.viewer_id]]:
                    listener.show(event, post, own)


def _carrying(
    event: PostEvent, listeners: dict[Reader, list[Stream]], loaded: Posts
) -> set[Stream]:
    """Those of one account's feeds whose rules keep the post."""
    feeds = {stream.feed for streams in listeners.values() for stream in streams}
    return {feed for feed in feeds for post in loaded.values() if _keeps(feed, event, post)}


def _keeps(feed: Stream, event: PostEvent, post: LoadedPost) -> bool:
    assert post.viewer_id
    # Whoever has it among their notifications hears what becomes of it.
    if (
        feed.name == "user"
        and event != "update"
        and apply_rules({post.id: post}, [keep(_notifies)])
    ):
        return True
    try:
        rules = feed.rules(post.viewer_id, has_lost_images=event == "delete")
    except NotFound:
        return False
    # An app may hold what a filter would hide by now, and must hear what becomes of it.
    return bool(
        apply_rules({post.id: post}, [*rules, feed.filters] if event == "update" else rules)
    )


def _notifies(post: LoadedPost) -> bool:
    mine, id = post.relationship.mine, post.viewer_id or 0
    if not post.row.addresses(id) or mine.mutes_notifications:
        return False
    return mine.follows or not all(a.hears_only_followed for a in accounts_by_id([id]).values())


def _nudge_pages(audience: Audience, row: CachedPost, *shown_ids: int | None) -> None:
    """Those that show one of these posts, and whose reader may see this one."""
    pages = defaultdict(list)
    for page in audience.of_subjects(OpenPage, map(post_subject, filter(None, shown_ids))):
        pages[page.account_id].append(page)
    for loaded in _loaded_for(pages, row):
        for reader_id, posts in loaded.items():
            for page in pages[reader_id] if apply_rules(posts, ()) else ():
                page.nudge("posts")


def _loaded_for(reader_ids: Collection[int], row: CachedPost) -> Iterator[dict[int, Posts]]:
    return (load_for_each(batch, row) for batch in batched(reader_ids, BATCH))


def _author(row: CachedPost) -> Account | None:
    return accounts_by_id([row.author_id]).get(row.author_id)


def _listening_followers(audience: Audience, author_id: int, author: Account | None) -> set[int]:
    """With the author. It walks the shorter of the two: the followers, or the listeners."""
    if author and author.counts.followers <= len(audience):
        return {author_id, *Followers(author_id).everyone().values()}
    return {author_id, *Followers(author_id).probe(audience.account_ids()).values()}


def _subjects(row: CachedPost) -> set[Hashable]:
    if row.visibility != Visibility.PUBLIC:
        return set()
    tags = set(map(tag_subject, row.tags))
    is_in_public_feed = not row.original_id and row.parent_author_id in (None, row.author_id)
    return tags | {PUBLIC} if is_in_public_feed else tags
