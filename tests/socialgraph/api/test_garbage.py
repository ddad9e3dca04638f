"""What only the collector can free makes a later request wait, so no answer may be among it."""

import gc

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.test import RequestFactory

from feeds.posts.likes import like
from feeds.posts.services import publish
from tests.support.graphs import people
from tests.support.people import Api


@pytest.mark.parametrize(
    "path", ["v1/timelines/home", "v1/accounts/{me}/following", "v2/suggestions"]
)
def test_a_long_answer_leaves_no_more_garbage_than_a_short_one(path):
    the = people(*(f"me via{n} n{n}" for n in range(20)))
    for n in range(20):
        post_id = publish(author_id=getattr(the, f"via{n}").id, text="Hello")
        like(account_id=the.me.id, post_id=post_id)
    site = WSGIHandler()  # The test client makes cycles of its own.
    requests = RequestFactory(headers={"Authorization": f"Bearer {Api(the.me).token}"})

    def garbage(limit):
        request = requests.get(f"/api/{path.format(me=the.me.id)}", {"limit": limit})
        gc.collect()
        assert len(site.get_response(request).data) == limit
        return gc.collect()

    garbage(20), garbage(2)

    assert garbage(20) == garbage(2)
