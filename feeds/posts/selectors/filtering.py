"""What a viewer's own filters make of a post. None of this fetches anything."""

from functools import partial
from itertools import islice

from django.utils.translation import gettext as _
from msgspec.structs import replace

from feeds.models import Filter
from feeds.posts import words
from feeds.posts.feed_settings import CachedFilter, CachedKeyword, Catch, FeedSettings
from feeds.posts.selectors.loading import LoadedPost, Posts
from feeds.posts.selectors.quotes import quote_in
from feeds.posts.selectors.reading import Rule


def catches_of(post: LoadedPost) -> list[Catch]:
    """In any context. What it reposts or quotes counts, but nothing that the viewer wrote."""
    if post.catches is not None:
        return post.catches
    shown = post.original or post
    if not post.settings.filters or shown.row.author_id == post.viewer_id:
        return []
    rows = [shown.row]
    if (quote := quote_in(shown)) and quote.post and quote.post.row.author_id != post.viewer_id:
        rows.append(quote.post.row)
    texts = [" ".join(each.split()) for row in rows for each in row.texts]
    return _catches(post.settings, "\n".join(texts), [row.id for row in rows])


def hides_text(settings: FeedSettings, context: str, text: str) -> bool:
    return _any_hides(_holding(_catches(settings, text, []), context))


def filtered(context: str, *, may_hide: bool = True) -> Rule:
    """The rule that leaves out what filters hide in a context, and notes what they fold.

    Without `may_hide`, as for what the viewer came to see, it folds that too.
    """
    return partial(_filter, context, may_hide)


def is_hidden(post: LoadedPost) -> bool:
    """Whether it is folded only because its list may not hide it."""
    return _any_hides(post.folded_by)


def fold_label(post: LoadedPost, *, of_media: bool = False) -> str:
    """What stands in place of a post that is folded or, `of_media`, of its images and clips."""
    titles = [f.title for f in post.folded_by if (f.action == Filter.Action.FOLD_MEDIA) == of_media]
    return _("Filtered: %(titles)s") % {"titles": ", ".join(titles)} if titles else ""


def _filter(context: str, may_hide: bool, posts: Posts) -> Posts:
    if not any(post.settings.filters for post in islice(posts.values(), 1)):  # One viewer's.
        return posts
    kept = {}
    for id, post in posts.items():
        holding = _holding(catches, context) if (catches := catches_of(post)) else ()
        if not (may_hide and holding and _any_hides(holding)):
            kept[id] = replace(post, catches=catches, folded_by=holding)
    return kept


def _holding(catches: list[Catch], context: str) -> tuple[CachedFilter, ...]:
    return tuple(each.filter for each in catches if context in each.filter.contexts)


def _any_hides(filters: tuple[CachedFilter, ...]) -> bool:
    return any(each.action == Filter.Action.HIDE for each in filters)


def _catches(settings: FeedSettings, text: str, post_ids: list[int]) -> list[Catch]:
    text, by_keyword = words.plain(text), settings.indexes_by_keyword
    indexes = {n for keyword in filter(text.__contains__, by_keyword) for n in by_keyword[keyword]}
    indexes.update(n for id in post_ids for n in settings.indexes_by_post.get(id, ()))
    found = []
    for own in map(settings.filters.__getitem__, sorted(indexes)):
        keywords = [keyword.text for keyword in own.keywords if _is_in(text, keyword)]
        own_ids = [id for id in post_ids if id in own.entry_ids]
        if (keywords or own_ids) and not own.has_ended:
            found.append(Catch(own, keywords, own_ids))
    return found


def _is_in(text: str, keyword: CachedKeyword) -> bool:
    return words.has_whole(text, keyword.plain) if keyword.is_whole_word else keyword.plain in text
