"""Who liked and reposted a post. Each raises `NotFound` for one out of sight."""

from core.db.paging import Cursor, Page, Pager
from feeds.models import Like, Post
from feeds.posts.selectors.visibility import visible_original, visible_posts
from follows.relations.selectors import Relationship, page_of_rows


def likers(viewer_id: int | None, post_id: int, cursor: Cursor) -> Page[Relationship]:
    id = visible_original(viewer_id, post_id).id
    return page_of_rows(viewer_id, cursor, Like.objects.all(), "account_id", post_id=id)


def reposters(viewer_id: int | None, post_id: int, cursor: Cursor) -> Page[Relationship]:
    id = visible_original(viewer_id, post_id).id
    pager = Pager[Relationship](cursor)
    while window := pager.window:
        repost_ids = window.of_rows(Post.objects.filter(is_relay=False), "id", original_id=id)
        reposts = visible_posts(viewer_id, repost_ids)
        pager.add(repost_ids, {post.id: post.relationship for post in reposts.values()})
    return pager.page
