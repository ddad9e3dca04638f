from functools import partial

from core.db.paging import Cursor, Page
from feeds.conversations.selectors import without_cleared
from feeds.models import FilterContext
from feeds.posts import terms
from feeds.posts.selectors.filtering import filtered
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import keep, read_page
from feeds.posts.words import Word, places_of, words_of
from feeds.search.candidates import SearchCandidates
from feeds.search.query import Query


def find_posts(viewer_id: int | None, query: Query, cursor: Cursor) -> Page[LoadedPost]:
    """Newest first, to any depth."""
    if query.is_empty:
        return Page([])
    return read_page(
        viewer_id,
        cursor,
        SearchCandidates(viewer_id, query),
        keep(partial(_may_find, query)),
        keep(partial(_matches, query)),
        without_cleared,
        filtered(FilterContext.PUBLIC, may_hide=False),
    )


def _may_find(query: Query, post: LoadedPost) -> bool:
    author = post.relationship
    return author.account.id == post.viewer_id or (
        author.account.searchable and not (query.heeds_mutes and author.mine.mutes)
    )


def _matches(query: Query, post: LoadedPost) -> bool:
    """The index has only checksums, and does not know which words touch."""
    row, wanted, unwanted = post.row, query.wanted, query.unwanted
    texts = list(map(words_of, row.texts)) if wanted.phrases or unwanted.phrases else []
    traits = terms.traits(row, (image.kind for image in row.images))

    def has(phrase: list[Word]) -> bool:
        return any(any(places_of(phrase, text)) for text in texts)

    return (
        wanted.traits <= traits
        and all(map(has, wanted.phrases))
        and not (unwanted.traits & traits or any(map(has, unwanted.phrases)))
        and row.author_id not in unwanted.author_ids
    )
