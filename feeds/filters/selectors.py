"""Each `own_` look-up raises `NotFound`, for what is another's too."""

from django.utils.translation import gettext as _

from core.errors import NotFound
from feeds.posts.feed_settings import CachedFilter, CachedKeyword, settings_of


def filters_of(account_id: int) -> tuple[CachedFilter, ...]:
    """Oldest first, with those that have ended."""
    return settings_of(account_id).filters


def own_filter(account_id: int, filter_id: int) -> CachedFilter:
    for each in filters_of(account_id):
        if each.id == filter_id:
            return each
    raise no_such_filter()


def own_keyword(account_id: int, keyword_id: int) -> tuple[CachedFilter, CachedKeyword]:
    for each in filters_of(account_id):
        for keyword in each.keywords:
            if keyword.id == keyword_id:
                return each, keyword
    raise no_such_keyword()


def own_filtered_post_id(account_id: int, entry_id: int) -> int:
    for each in filters_of(account_id):
        for post_id, id in each.entry_ids.items():
            if id == entry_id:
                return post_id
    raise no_such_entry()


def no_such_filter() -> NotFound:
    return NotFound(_("You have no such filter."))


def no_such_keyword() -> NotFound:
    return NotFound(_("Your filter has no such word."))


def no_such_entry() -> NotFound:
    return NotFound(_("Your filter has no such post."))
