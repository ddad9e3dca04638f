from core.db import sql
from core.web.admin import COUNT_LIMIT, estimated_count
from feeds.models import IS_MESSAGE, Post


def post_total() -> int:
    """The site's, without messages. Past `COUNT_LIMIT`, it is the planner's figure for an index."""
    counted = estimated_count(Post.objects.exclude(IS_MESSAGE))
    return counted if counted < COUNT_LIMIT else max(counted, sql.estimated_rows("post_in_feeds"))
