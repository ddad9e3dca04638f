"""Generated communities of any size, for benchmarks and for trying things out."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate
from random import Random

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from oauth2_provider.models import AccessToken

from accounts.models import QuotePolicy, ServiceAccount, User
from core.errors import Refused
from feeds.models import Post
from socialgraph.portability.edges.loader import NamedEdge, Summary, load_edges
from socialgraph.portability.post_loader import store_posts

# This share of an account's follows goes to its neighbours, who tend to follow back.
NEIGHBOURLY = 0.3
POSTS_SPAN = timedelta(days=30)
OPENINGS = ["Today:", "Small win:", "Note to self:", "Still thinking about", "This week is all"]
TOPICS = [
    "bread",
    "a long walk",
    "old maps",
    "the night train",
    "tomatoes",
    "a borrowed book",
    "rain",
]
ENDINGS = ["and I would do it again.", "and more on that soon.", "in that order.", "as usual."]
# An account that a bulk load made, and that no person or service key has a way into. Only a bulk
# load leaves a bare "!" for a password: Django adds random letters to its own.
NOBODYS = Q(
    ~Exists(AccessToken.objects.filter(user=OuterRef("pk"))),
    ~Exists(ServiceAccount.objects.filter(account=OuterRef("pk"))),
    password="!",
    email="",
    last_login=None,
)


def add_community(users: int, follows: int, random: Random) -> Summary:
    most = users * min(users - 1, settings.SOCIALGRAPH_MAX_FOLLOWS)
    if follows > most:
        raise Refused(f"{users:,} users can have {most:,} follows at most. Raise --users.")
    taken = User.objects.filter(~NOBODYS, username__iregex="^user[1-9][0-9]*$")
    for name in taken.values_list("username", flat=True):
        if int(name[len("user") :]) <= users:
            raise Refused(f"{name} is somebody's account. Seed another home, or lower --users.")
    return load_edges(power_law_edges([f"user{n + 1}" for n in range(users)], follows, random))


def power_law_edges(names: list[str], follows: int, random: Random) -> Iterator[NamedEdge]:
    """Exactly `follows` distinct follows. The earlier a name stands, the more followers it gets."""
    size = len(names)
    popularity = list(accumulate((rank + 1) ** -0.8 for rank in range(size)))
    # A self loop makes an account and no follow.
    yield from (NamedEdge(name, name) for name in names)
    for follower, degree in enumerate(_degrees(size, follows, random)):
        reach = int(degree * NEIGHBOURLY) // 2
        chosen = {(follower + step) % size for step in range(-reach, reach + 1)}
        chosen.update(
            random.choices(range(size), cum_weights=popularity, k=degree + 1 - len(chosen))
        )
        while len(chosen) <= degree:
            chosen.add(random.randrange(size))
        followees = sorted(chosen - {follower})
        random.shuffle(followees)
        yield from (NamedEdge(names[follower], names[followee]) for followee in followees)


def _degrees(size: int, follows: int, random: Random) -> list[int]:
    """How many each account follows: a long tail that adds up to `follows`."""
    weights = [random.paretovariate(1.5) for _ in range(size)]
    most, scale = min(size - 1, settings.SOCIALGRAPH_MAX_FOLLOWS), follows / sum(weights)
    degrees = [min(int(weight * scale), most) for weight in weights]
    while short := follows - sum(degrees):
        for account in [n for n, degree in enumerate(degrees) if degree < most][:short]:
            degrees[account] += 1
    return degrees


def add_posts(count: int, random: Random) -> None:
    authors = User.objects.present().filter(NOBODYS)
    author_ids = list(authors.order_by("pk").values_list("pk", flat=True))
    if not author_ids:
        raise Refused("There is no account to write the posts but real ones. Give --users too.")
    # Feeds are in id order, so these must not be dated before the posts that they will stand above.
    now = timezone.now()
    latest = Post.objects.order_by("-pk").values_list("created_at", flat=True)[:1]
    start = max([now - POSTS_SPAN, *latest])
    store_posts(
        Post(
            quote_policy=QuotePolicy.EVERYONE,
            author_id=random.choice(author_ids),
            text=f"{random.choice(OPENINGS)} {' and '.join(random.sample(TOPICS, 2))}, "
            f"{random.choice(ENDINGS)}",
            created_at=start + (now - start) * ((number + 1) / count),
        )
        for number in range(count)
    )
