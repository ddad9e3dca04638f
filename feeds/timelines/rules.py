"""What a feed leaves out, beyond what its reader may not see. None of these fetches anything."""

from collections.abc import Callable, Collection

from feeds.posts.selectors import Entry
from follows.models import FollowList

Rule = Callable[[Entry], bool]


def is_heard(entry: Entry) -> bool:
    """It is not by, reposted from or in reply to an account that is muted or blocked."""
    return not (
        entry.relationship.is_silenced
        or (entry.original and entry.original.relationship.is_silenced)
        or (entry.answered and entry.answered.is_silenced)
    )


def belongs_in_home(reader_id: int, entry: Entry) -> bool:
    post, follow = entry.post, entry.relationship.mine
    if not is_heard(entry):
        return False
    if post.author_id == reader_id:
        return True
    if not follow.follows or (entry.original and not follow.shows_reposts):
        return False
    if follow.daily_cap and post.parent_author_id != reader_id:
        return 0 < post.place_in_day <= follow.daily_cap
    answered = entry.answered
    return _needs_no_addressee(reader_id, entry) or bool(
        answered and answered.mine.follows and not answered.account.suspended
    )


def belongs_in_list(follow_list: FollowList, member_ids: Collection[int], entry: Entry) -> bool:
    reader_id, post, policy = follow_list.owner_id, entry.post, follow_list.replies_policy
    if not (post.author_id in member_ids and belongs_in_home(reader_id, entry)):
        return False
    if policy == FollowList.Replies.FOLLOWED or _needs_no_addressee(reader_id, entry):
        return True
    return policy == FollowList.Replies.LIST and post.parent_author_id in member_ids


def is_from_mutual(reader_id: int, entry: Entry) -> bool:
    return entry.author.id == reader_id or entry.relationship.theirs.follows


def _needs_no_addressee(reader_id: int, entry: Entry) -> bool:
    """It is no reply, or it answers the reader or its own author."""
    return entry.post.parent_author_id in (None, reader_id, entry.post.author_id)
