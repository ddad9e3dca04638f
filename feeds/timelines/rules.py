"""What a feed leaves out, beyond what its viewer may not see. None of these fetches anything."""

from collections.abc import Collection

from feeds.posts.selectors.loading import LoadedPost
from follows.models import FollowList
from follows.relations.selectors import FollowStatus


def involves_nobody_muted(post: LoadedPost) -> bool:
    """It is not by, reposted from or in reply to an account that is muted or blocked."""
    answered = (post.original_or_self if post.row.is_relay else post).parent_relationship
    return not (
        post.relationship.is_muted_or_blocked
        or (post.original and post.original.relationship.is_muted_or_blocked)
        or (answered and answered.is_muted_or_blocked)
    )


def belongs_in_home(post: LoadedPost) -> bool:
    author_id = post.row.author_id
    if author_id != post.viewer_id and (
        author_id in post.settings.exclusive_ids
        or not (post.relationship.mine.follows or followed_tag(post))
    ):
        return False
    return _is_wanted(post)


def followed_tag(post: LoadedPost) -> str:
    """The hashtag for which it would be in home, if its author is not reason enough."""
    row, followed = post.row, post.settings.followed_tags
    if not followed or post.relationship.mine.follows or row.author_id == post.viewer_id:
        return ""
    return next((name for name in row.public_tags if name in followed), "")


def belongs_in_list(follow_list: FollowList, member_ids: Collection[int], post: LoadedPost) -> bool:
    policy = follow_list.replies_policy
    is_followed = post.relationship.mine.follows or post.author.id == post.viewer_id
    if not (post.author.id in member_ids and is_followed and _is_wanted(post)):
        return False
    if policy == FollowList.Replies.FOLLOWED or not _answers_third_party(post):
        return True
    return policy == FollowList.Replies.LIST and post.row.parent_author_id in member_ids


def is_from_mutual(post: LoadedPost) -> bool:
    """Or from the viewer."""
    return post.author.id == post.viewer_id or post.relationship.status == FollowStatus.MUTUAL


def _is_wanted(post: LoadedPost) -> bool:
    """The rules of home and of lists, beyond whose posts they hold."""
    row, follow, parent = post.row, post.relationship.mine, post.parent_relationship
    if not involves_nobody_muted(post):
        return False
    if row.author_id == post.viewer_id:
        return True
    if post.original and not (follow.shows_reposts or row.is_relay):
        return False
    if follow.follows and follow.daily_cap and row.parent_author_id != post.viewer_id:
        return 0 < row.place_in_day <= follow.daily_cap
    return not _answers_third_party(post) or bool(
        parent and parent.mine.follows and not parent.account.suspended
    )


def _answers_third_party(post: LoadedPost) -> bool:
    return post.row.parent_author_id not in (None, post.viewer_id, post.row.author_id)
