"""Small follow graphs by name, and what the graph database holds."""

from itertools import pairwise
from types import SimpleNamespace

from accounts.models import User
from follows.discovery.falkor import FalkorGraph
from follows.models import Follow
from tests.support.people import follow, make_user

SUGGESTIONS = "/api/v2/suggestions"


def people(*chains):
    """In the chain "a b c", a follows b and b follows c."""
    users = {}
    for chain in map(str.split, chains):
        for name in chain:
            users[name] = (
                users.get(name) or User.objects.filter(username=name).first() or make_user(name)
            )
        for one, other in pairwise(chain):
            follow(users[one], users[other])
    return SimpleNamespace(**users)


def took_steps_in_sql(cost):
    return any("_id) FROM ( SELECT followe" in query for query in cost.queries)


def is_in_step():
    held = FalkorGraph().step(User.objects.values_list("pk", flat=True), limit=10**6)
    pairs = [(id, to) for id, ends in held.items() for to in ends]
    return sorted(pairs) == sorted(Follow.objects.values_list("follower_id", "followee_id"))
