from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from accounts.profiles.cache import Account
from core.db.paging import Window
from feeds.models import IS_MESSAGE, DailyFigures, Post
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.visibility import visible_posts
from feeds.posts.view_counts import viewers_this_week

DAYS = 30
# The most viewed posts are chosen from this many of the latest posts.
RECENT_POSTS, TOP_POSTS = 200, 5


@dataclass(frozen=True, slots=True)
class Day:
    day: date
    followers: int
    views: int


@dataclass(frozen=True, slots=True)
class Insights:
    days: list[Day]
    """UTC days, up to today."""
    viewers_this_week: int | None
    most_viewed: list[tuple[LoadedPost, int]]

    @property
    def followers_gained(self) -> int:
        return self.days[-1].followers - self.days[0].followers

    @property
    def views_this_week(self) -> int:
        return sum(each.views for each in self.days[-1 - self.days[-1].day.weekday() :])


def insights_of(account: Account) -> Insights:
    return Insights(_days(account), viewers_this_week(account.id), _most_viewed(account.id))


def _days(account: Account) -> list[Day]:
    """A count is stored only for a day on which it changed. Today's is the live one."""
    today = datetime.now(UTC).date()
    dates = [today - timedelta(days=ago) for ago in reversed(range(DAYS))]
    own = DailyFigures.objects.filter(account_id=account.id)
    stored = {row.day: row for row in own.filter(day__gte=dates[0])}
    before = own.filter(day__lt=dates[0]).exclude(followers=None).order_by("-day").first()
    followers, days = (before and before.followers) or 0, []
    for each in dates:
        row = stored.get(each, DailyFigures())
        followers = followers if row.followers is None else row.followers
        days.append(Day(each, account.counts.followers if each == today else followers, row.views))
    return days


def _most_viewed(author_id: int) -> list[tuple[LoadedPost, int]]:
    views = Window(RECENT_POSTS).of_rows(
        Post.objects.exclude(IS_MESSAGE), "view_count", author_id=author_id
    )
    ids = sorted(filter(views.get, views), key=views.__getitem__, reverse=True)[:TOP_POSTS]
    return [(post, views[id]) for id, post in visible_posts(author_id, ids).items()]
