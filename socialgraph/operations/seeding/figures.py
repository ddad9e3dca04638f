"""The demo's insights: the views and follower counts that its weeks would have left."""

from collections import Counter
from collections.abc import Collection
from datetime import UTC, date, datetime, timedelta
from random import Random

from feeds.models import IS_MESSAGE, DailyFigures, Post
from feeds.posts.selectors.visibility import visible_posts
from feeds.posts.view_counts import record_views
from follows.models import Follow

# Each day, a post gets this share of the views of the day before.
FADING = 0.7


def add_figures(now: datetime, random: Random) -> None:
    today = _day(now)
    views = _add_views(today, random)
    followers: dict[tuple[int, date], int] = {}
    so_far: Counter[int] = Counter()
    for follow in Follow.objects.order_by("created_at"):
        so_far[follow.followee_id] += 1
        followers[follow.followee_id, _day(follow.created_at)] = so_far[follow.followee_id]
    DailyFigures.objects.bulk_create(
        DailyFigures(
            account_id=id, day=day, followers=followers.get((id, day)), views=views[id, day]
        )
        for id, day in sorted({*followers, *views})
    )


def add_viewers(author_ids: Collection[int]) -> None:
    """Show each author's latest post to its followers: only Redis counts a week's viewers."""
    for author_id in author_ids:
        latest = Post.objects.filter(~IS_MESSAGE, author_id=author_id, original_id=None).latest(
            "pk"
        )
        for follow in Follow.objects.filter(followee_id=author_id):
            seen = visible_posts(follow.follower_id, [latest.pk])
            record_views(follow.follower_id, seen.values())


def _add_views(today: date, random: Random) -> Counter[tuple[int, date]]:
    """Set each post's count. Returns the same views, by author and day."""
    views: Counter[tuple[int, date]] = Counter()
    posts = list(Post.objects.filter(~IS_MESSAGE, original_id=None).order_by("pk"))
    for post in posts:
        first_day = _day(post.created_at)
        at_first = random.uniform(6, 16) + 3 * post.like_count + 10 * post.repost_count
        for age in range((today - first_day).days + 1):
            if number := round(at_first * FADING**age):
                post.view_count += number
                views[post.author_id, first_day + timedelta(days=age)] += number
    Post.rows.bulk_update(posts, ["view_count"])
    return views


def _day(time: datetime) -> date:
    return time.astimezone(UTC).date()
