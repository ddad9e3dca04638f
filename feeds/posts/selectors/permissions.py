"""What the viewer of a post may do with it. None of these fetches anything."""

from django.utils.translation import gettext_lazy as _

from accounts.models import QuotePolicy
from feeds.models import ReplyPolicy
from feeds.posts.cache import CachedPost
from feeds.posts.selectors.loading import LoadedPost

_ANYONE_REPLIES, _ANYONE_QUOTES = ReplyPolicy.EVERYONE.value, QuotePolicy.EVERYONE.value
# What someone who may not reply is told.
REPLY_LIMITS = {
    ReplyPolicy.FOLLOWERS.value: _("Only its author's followers can reply to this post."),
    ReplyPolicy.MUTUALS.value: _("Only its author's mutuals can reply to this post."),
    ReplyPolicy.MENTIONED.value: _("Only those whom it mentions can reply to this post."),
}


def may_reply(post: LoadedPost) -> bool:
    row, author = post.row, post.relationship
    if row.reply_policy == _ANYONE_REPLIES:
        return True
    if row.author_id == post.viewer_id or row.addresses(post.viewer_id):
        return True
    if row.reply_policy == ReplyPolicy.FOLLOWERS:
        return author.mine.follows
    return row.reply_policy == ReplyPolicy.MUTUALS and author.mine.follows and author.theirs.follows


def may_quote(post: LoadedPost) -> bool:
    if not post.viewer_id:
        return False
    if post.row.author_id == post.viewer_id:
        return not post.row.is_message
    if post.is_for_topics:
        return False
    policy = quote_policy(post.row)
    return policy == _ANYONE_QUOTES or (
        policy == QuotePolicy.FOLLOWERS and post.relationship.mine.follows
    )


def quote_policy(row: CachedPost) -> str:
    """Only its author can quote a post that is not for everyone."""
    return row.quote_policy if row.is_open else QuotePolicy.NOBODY.value
