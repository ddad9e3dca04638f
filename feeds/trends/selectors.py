"""Strikes, visibility, mutes and filters apply at each reading, whenever the last count was."""

from functools import partial
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from accounts.models import Visibility
from feeds.models import FilterContext, Hashtag, PostTrend, Strike, TagTrend
from feeds.posts.feed_settings import settings_of
from feeds.posts.selectors.filtering import filtered, hides_text
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import keep, read_posts
from feeds.tags.selectors import LoadedTag, load_tags
from feeds.timelines.rules import involves_nobody_muted

LONGEST = 100


class RisingPost(NamedTuple):
    post: LoadedPost
    people: int


def rising_tags(viewer_id: int | None, limit: int, offset: int = 0) -> list[LoadedTag]:
    is_struck = Exists(Strike.objects.filter(tag=OuterRef("name")))
    is_in_use = Exists(Hashtag.objects.filter(name=OuterRef("name")))
    rising = TagTrend.objects.filter(~is_struck, is_in_use, score__gt=0).order_by("-score", "name")
    is_hidden = partial(hides_text, settings_of(viewer_id), FilterContext.PUBLIC)
    names = [n for n in rising.values_list("name", flat=True)[:LONGEST] if not is_hidden(f"#{n}")]
    return load_tags(viewer_id, names[offset : offset + limit])


def rising_posts(viewer_id: int | None, limit: int, offset: int = 0) -> list[RisingPost]:
    """The best of each author. A post with a struck-out hashtag does not rise either."""
    struck_tags = Strike.objects.filter(post_id=0).values("tag")
    rising = PostTrend.objects.filter(
        ~Exists(Strike.objects.filter(tag="", post_id=OuterRef("pk"))),
        ~Exists(Hashtag.objects.filter(post_id=OuterRef("pk"), name__in=struck_tags)),
    )
    people = dict(rising.order_by("-score", "-pk").values_list("pk", "people")[:LONGEST])
    posts = read_posts(viewer_id, people, keep(_may_rise), filtered(FilterContext.PUBLIC))
    best: dict[int, RisingPost] = {}
    for id, post in posts.items():
        best.setdefault(post.author.id, RisingPost(post, people[id]))
    return list(best.values())[offset : offset + limit]


def _may_rise(post: LoadedPost) -> bool:
    row = post.row
    return (
        row.visibility == Visibility.PUBLIC
        and post.is_open
        and post.author.discoverable
        and not (row.warning or row.sensitive)
        and involves_nobody_muted(post)
    )
