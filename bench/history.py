"""A product loads its past activities over HTTP, and then sends them all again."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

from django.core.cache import caches

from accounts.models import ServiceKey
from bench.support import prose, site
from bench.support.client import Client
from core.batches import batched
from core.db import sql
from socialgraph.integrations.service.parameters import MAX_AT_ONCE
from socialgraph.integrations.service.services import give_new_secret
from socialgraph.portability.edges.loader import NamedEdge, load_edges

ACTIVITIES, PEOPLE, TOPICS, READERS = 100_000, 1_000, 100, 5
PEOPLE_FOLLOWED, TOPICS_FOLLOWED = 10, 2
# The shares that have words beside their data, and that go to a topic.
WITH_TEXT, TO_TOPIC = 0.5, 0.5
START, SPAN = datetime(2020, 1, 1, tzinfo=UTC), timedelta(days=5 * 365)
LEAST_A_SECOND = 2_000

_DIGEST = """
    SELECT (SELECT sum(hashtext(post::text)) FROM post),
        (SELECT sum(hashtext(user_stat::text)) FROM user_stat), (SELECT sum(posts) FROM post_tally)
"""

Activity = dict[str, Any]


class Product:
    def __init__(self, port: int) -> None:
        self._client, self._secret = Client(port), give_new_secret(ServiceKey(name="Bench"))

    def call(self, method: str, path: str, body: object = None, actor: str = "") -> Any:
        headers = {"X-Act-As": actor} if actor else {}
        sent = None if body is None else json.dumps(body).encode()
        answer = self._client.call(method, path, self._secret, sent, **headers)
        assert answer.status == 200, answer.body
        return answer.json()

    def load(self, activities: Sequence[Activity]) -> tuple[float, Counter[str]]:
        """How many a second, by one call at a time, and what became of them."""
        started = time.perf_counter()
        results = Counter(
            each["result"]
            for batch in batched(activities, MAX_AT_ONCE)
            for each in self.call("POST", "service/history", {"posts": batch})
        )
        return len(activities) / (time.perf_counter() - started), results

    def home(self, reader: str) -> Iterator[str]:
        path = "timelines/home?limit=40"
        page = self.call("GET", path, actor=reader)
        while page:
            yield from (post["ref"] for post in page)
            page = self.call("GET", f"{path}&max_id={page[-1]['id']}", actor=reader)


def run(scale: float) -> bool:
    random = Random(1)
    people, topics = [f"u{n}" for n in range(PEOPLE)], [f"t{n}" for n in range(TOPICS)]
    follows = {
        each: {*random.sample(people, PEOPLE_FOLLOWED), *random.sample(topics, TOPICS_FOLLOWED)}
        - {each}
        for each in people
    }
    activities = list(_activities(round(ACTIVITIES * scale), people, topics, random))
    expected = {each: _home_of(each, follows[each], activities) for each in people[:READERS]}
    with site.web_server() as port:
        product = Product(port)
        _set_up(product, topics, follows)

        def wrong_homes() -> int:
            return sum(list(product.home(each)) != refs for each, refs in expected.items())

        for reader in expected:  # Each now has an inbox, which the load must not leave stale.
            product.call("GET", "timelines/home", actor=reader)
        rate, results = product.load(activities)
        wrong = {"straight after": wrong_homes(), "warm": wrong_homes()}
        caches["redis"].clear()
        wrong["cold"] = wrong_homes()
        before = sql.rows(_DIGEST)
        repeat_rate, repeats = product.load(activities)
        is_same = sql.rows(_DIGEST) == before
        wrong["after the repeat"] = wrong_homes()
    print(f"Loading {len(activities):,}: {rate:,.0f} a second, {dict(results)}")
    print(f"Again: {repeat_rate:,.0f} a second, {dict(repeats)}. No row changed: {is_same}")
    print(f"Wrong among {READERS} homes of {sum(map(len, expected.values())):,} posts: {wrong}")
    is_right = (set(results), set(repeats), any(wrong.values())) == ({"done"}, {"unchanged"}, False)
    return rate >= LEAST_A_SECOND and is_right and is_same and site.is_reconciled()


def _activities(
    count: int, people: Sequence[str], topics: Sequence[str], random: Random
) -> Iterator[Activity]:
    """In no order of time, each in a second of its own."""
    texts = prose.texts(random)
    for number, second in enumerate(random.sample(range(int(SPAN.total_seconds())), count)):
        yield {
            "account": random.choice(people),
            "ref": f"task:{number}",
            "created_at": (START + timedelta(seconds=second)).isoformat(),
            "data": {"verb": "closed", "task": number, "url": f"https://app.example/t/{number}"},
            "status": next(texts) if random.random() < WITH_TEXT else "",
            "to": [random.choice(topics)] if random.random() < TO_TOPIC else [],
        }


def _home_of(reader: str, followed: set[str], activities: Sequence[Activity]) -> list[str]:
    sources = {reader, *followed}
    own = [each for each in activities if not sources.isdisjoint([each["account"], *each["to"]])]
    return [each["ref"] for each in sorted(own, key=lambda each: each["created_at"], reverse=True)]


def _set_up(product: Product, topics: Sequence[str], follows: dict[str, set[str]]) -> None:
    for kind, ids in (("person", follows), ("topic", topics)):
        for id in ids:
            product.call("PUT", f"service/accounts/{id}", {"kind": kind, "username": id})
    load_edges((NamedEdge(one, other) for one in follows for other in follows[one]), merge=True)
