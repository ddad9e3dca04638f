"""Signed-in pages and buttons over HTTP, beside the API's page of home, like and follow."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path
from random import Random

from django.core.management import call_command

from accounts.models import User
from bench.support import site
from bench.support.cast import STARS, Cast
from bench.support.reader import Reader
from bench.support.timing import median_ms
from feeds.models import Post
from feeds.posts.services.likes import like
from feeds.posts.services.publishing import publish
from follows.relations.services import follow
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts

POSTS, ROUNDS = 300_000, 300
READERS, REPLIES, MANY_FOLLOWS = 10, 20, 10_000
HOME, PROFILE, WIDE = "API: home", "a profile with 20 posts", "the same, following 10,000"
# What each may take, as a multiple of another.
TARGETS = {
    **dict.fromkeys(
        ["home", PROFILE, "40 followers", "a thread of 20", "notifications"], (HOME, 3)
    ),
    WIDE: (PROFILE, 2),
    "like and unlike": ("API: like and unlike", 2),
    "follow and unfollow": ("API: follow and unfollow", 2),
}


def run(scale: float, file: Path) -> bool:
    call_command("import_edges", file, verbosity=0)
    call_command("seed", posts=round(POSTS * scale))
    cast = Cast.join()
    with site.web_server() as port, site.workers():
        cases = _cases(port, cast)
        site.wait_for_empty_outbox()
        taken = median_ms(cases, rounds=round(ROUNDS * scale) + READERS)
    for name, ms in taken.items():
        beside, target = TARGETS.get(name, (name, 1))
        verdict = f"{ms / taken[beside]:5.2f} times “{beside}”, of {target} at most"
        print(f"{name:28} {ms:6.2f} ms  {verdict if name in TARGETS else ''}")
    return all(taken[name] <= most * taken[beside] for name, (beside, most) in TARGETS.items())


def _cases(port: int, cast: Cast) -> dict[str, Callable[[], object]]:
    random = Random(5)
    users = list(User.objects.filter(pk__in=cast.readers[:READERS]))
    author = User.objects.get(pk=cast.stars[STARS[0]])
    store_posts(Post(author=author, text=f"Post number {n} of this profile.") for n in range(40))
    root = publish(author_id=author.pk, text="What are you all reading?")
    for id in random.sample(cast.crowd, REPLIES):
        publish(author_id=id, parent_id=root, text=f"@{author.username} Something long and slow.")
    for user in users:
        _notify(user, random.sample(cast.crowd, 40))
    names = User.objects.filter(pk__in=random.sample(cast.crowd, MANY_FOLLOWS))
    load_edges(NamedEdge("cast_many", user.username) for user in names)
    many = Reader(port, User.objects.get(username="cast_many"))
    readers, profile = [Reader(port, user) for user in users], f"/@{author.username}"
    # A follow outdates its writer's inbox, which would leave the API's home always cold.
    writers = [Reader(port, user) for user in User.objects.filter(pk__in=cast.readers[-READERS:])]
    other = User.objects.create_user("cast_other").pk

    def in_turn(act: Callable[[Reader], None], who: list[Reader] = readers) -> Callable[[], None]:
        turns: Iterator[Reader] = cycle(who)
        return lambda: act(next(turns))

    def both(start: str, verb: str) -> list[str]:
        return [f"{start}/{verb}", f"{start}/un{verb}"]

    api_likes, likes = both(f"statuses/{root}", "favourite"), both(f"/posts/{root}", "like")
    api_follows, follows = both(f"accounts/{other}", "follow"), both(f"/people/{other}", "follow")
    return {
        HOME: in_turn(lambda each: each.call("GET", "timelines/home")),
        "home": in_turn(lambda each: each.open("/")),
        PROFILE: in_turn(lambda each: each.open(profile)),
        WIDE: lambda: many.open(profile),
        "40 followers": in_turn(lambda each: each.open(f"{profile}/followers")),
        "a thread of 20": in_turn(lambda each: each.open(f"{profile}/{root}")),
        "notifications": in_turn(lambda each: each.open("/notifications")),
        "API: like and unlike": in_turn(lambda each: each.call("POST", *api_likes), writers),
        "like and unlike": in_turn(lambda each: each.press(*likes), writers),
        "API: follow and unfollow": in_turn(lambda each: each.call("POST", *api_follows), writers),
        "follow and unfollow": in_turn(lambda each: each.press(*follows), writers),
    }


def _notify(user: User, actor_ids: Sequence[int]) -> None:
    """A full page of groups: ten replies, two likes of each of ten posts, and ten followers."""
    actors = iter(actor_ids)
    for _ in range(10):
        post = publish(author_id=user.pk, text="A post of my own.")
        like(account_id=next(actors), post_id=post)
        like(account_id=next(actors), post_id=post)
        publish(author_id=next(actors), parent_id=post, text=f"@{user.username} Quite so.")
        follow(follower_id=next(actors), followee_id=user.pk)
