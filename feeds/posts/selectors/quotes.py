"""A quote is judged for each reader, as the quoted post itself would be."""

from enum import StrEnum
from typing import NamedTuple

from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.visibility import may_see


class QuoteState(StrEnum):
    """Mastodon's."""

    ACCEPTED = "accepted"
    REVOKED = "revoked"
    DELETED = "deleted"
    UNAUTHORIZED = "unauthorized"
    MUTED = "muted_account"


class Quote(NamedTuple):
    state: QuoteState
    post: LoadedPost | None = None


def quote_in(post: LoadedPost) -> Quote | None:
    """The only way from a post to what it quotes that is fit to show."""
    if not post.row.quoted_id:
        return Quote(QuoteState.REVOKED) if post.row.is_quote_revoked else None
    if (quoted := post.quoted) is None:
        return Quote(QuoteState.DELETED)
    if not may_see(quoted):
        return Quote(QuoteState.UNAUTHORIZED)
    return Quote(
        QuoteState.MUTED if quoted.relationship.mine.mutes else QuoteState.ACCEPTED, quoted
    )
