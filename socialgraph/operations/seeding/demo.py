"""The community that `bin/dev` starts with. Its people are fictional, and are in `demo.toml`."""

import tomllib
from collections.abc import Iterator
from datetime import timedelta
from itertools import product
from pathlib import Path
from random import Random

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.auth.addresses import vouch_for_main
from accounts.models import User
from feeds.models import Post
from feeds.posts.services.likes import like
from feeds.posts.services.publishing import publish, repost
from socialgraph.operations.seeding.synthetic import power_law_edges
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts

ADMIN, MEMBER = "ada", "ben"
FOLLOWS_EACH = 14
LIKES = 30


@transaction.atomic
def create() -> None:
    random = Random(1)
    cast = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    people = cast["people"]
    crowd = {
        f"{given}_{family}".lower(): {"display_name": f"{given} {family}", "bio": ""}
        for given, family in product(cast["given_names"], cast["family_names"])
    }
    load_edges(_edges(list(people), list(crowd), random))

    now = timezone.now()
    users = User.objects.in_bulk(field_name="username")
    for name, profile in {**people, **crowd}.items():
        user = users[name]
        user.display_name, user.bio = profile["display_name"], profile["bio"]
        user.date_joined = now - timedelta(days=random.randrange(30, 700))
        user.is_staff = user.is_superuser = name == ADMIN
        if name in (ADMIN, MEMBER):
            user.email = f"{name}@example.com"
            user.set_password(_password(name))
        user.save()
        if user.email:
            vouch_for_main(user)

    written = [(users[name], text) for name, person in people.items() for text in person["posts"]]
    random.shuffle(written)
    ages = sorted((timedelta(minutes=random.uniform(3, 9_000)) for _ in written), reverse=True)
    store_posts(
        Post(author=author, text=text, created_at=now - age)
        for (author, text), age in zip(written, ages, strict=True)
    )
    _add_reactions([users[name] for name in people], cast["replies"], random)


def _add_reactions(people: list[User], replies: list[dict[str, str]], random: Random) -> None:
    posts, ids = list(Post.objects.order_by("pk")), {user.username: user.pk for user in people}
    for reply in replies:
        [parent] = [post for post in posts if post.text.startswith(reply["to"])]
        publish(author_id=ids[reply["by"]], parent_id=parent.pk, text=reply["text"])
        repost(author_id=ids[reply["by"]], post_id=parent.pk)
    for _ in range(LIKES):
        like(account_id=random.choice(people).pk, post_id=random.choice(posts[-20:]).pk)


def sign_ins() -> list[tuple[User, str]]:
    """The demo accounts whose password is still the one made for this home."""
    users = User.objects.filter(username__in=(ADMIN, MEMBER), email__endswith="@example.com")
    candidates = [(user, _password(user.username)) for user in users.order_by("username")]
    return [(user, password) for user, password in candidates if user.check_password(password)]


def _edges(people: list[str], crowd: list[str], random: Random) -> Iterator[NamedEdge]:
    everyone = people + crowd
    generated = list(power_law_edges(everyone, FOLLOWS_EACH * len(everyone), random))
    friends = [NamedEdge(*two) for two in product(people, people) if random.random() < 0.7]
    yield from (edge for edge in generated + friends if set(edge[:2]) != {ADMIN, MEMBER})
    # One way only, so that the first press of Follow makes a mutual.
    yield NamedEdge(MEMBER, ADMIN)


def _password(name: str) -> str:
    return settings.SOCIALGRAPH_HOME.secret(f"demo-{name}", nbytes=6)
