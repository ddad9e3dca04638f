"""What a feed leaves out, beyond what its viewer may not see. None of these fetches anything."""

from collections.abc import Collection

from feeds.posts.selectors.loading import LoadedPost
from follows.models import FollowList


def involves_nobody_muted(post: LoadedPost) -> bool:
    """It is not by, reposted from or in reply to an account that is muted or blocked."""
    return not (
        post.relationship.is_muted_or_blocked
        or (post.original and post.original.relationship.is_muted_or_blocked)
        or (post.parent_relationship and post.parent_relationship.is_muted_or_blocked)
    )


def belongs_in_home(post: LoadedPost) -> bool:
    row, follow, parent = post.row, post.relationship.mine, post.parent_relationship
    if not involves_nobody_muted(post):
        return False
    if row.author_id == post.viewer_id:
        return True
    if not follow.follows or (post.original and not follow.shows_reposts):
        return False
    if follow.daily_cap and row.parent_author_id != post.viewer_id:
        return 0 < row.place_in_day <= follow.daily_cap
    return not _answers_third_party(post) or bool(
        parent and parent.mine.follows and not parent.account.suspended
    )


def belongs_in_list(follow_list: FollowList, member_ids: Collection[int], post: LoadedPost) -> bool:
    policy = follow_list.replies_policy
    if not (post.author.id in member_ids and belongs_in_home(post)):
        return False
    if policy == FollowList.Replies.FOLLOWED or not _answers_third_party(post):
        return True
    return policy == FollowList.Replies.LIST and post.row.parent_author_id in member_ids


def is_from_mutual(post: LoadedPost) -> bool:
    """Its author follows the viewer, or is the viewer. Home's rules ask for the other way."""
    return post.author.id == post.viewer_id or post.relationship.theirs.follows


def _answers_third_party(post: LoadedPost) -> bool:
    return post.row.parent_author_id not in (None, post.viewer_id, post.row.author_id)
