"""A new thread does not know yet whether the cache is a cluster. CI runs this on both kinds."""

from core.cache import trust
from core.db.paging import Cursor
from feeds.timelines.selectors import home_feed
from tests.support.people import Api, follow
from tests.support.races import in_parallel


def test_a_threads_first_call_may_be_for_a_home_feed(alice, bob, caplog):
    follow(alice, bob)
    post = Api(bob).publish()
    home_feed(alice.id, Cursor())
    trust.check()

    [page] = in_parallel([lambda: home_feed(alice.id, Cursor())])

    assert ([each.id for each in page], caplog.messages) == ([post], [])
