from datetime import timedelta

import pytest

from feeds.models import Post
from feeds.posts.services import publish
from socialgraph.core.models import Outbox, Queue
from socialgraph.core.outbox import jobs
from tests.support import stores
from tests.support.people import Api, follow
from tests.support.races import stalled_after_commit


def test_a_writer_that_died_after_its_commit_is_made_good_by_readers(alice, bob):
    api = Api(alice)
    assert (api.status(bob), api.lists(bob)) == ("none", ([], []))

    with stalled_after_commit():
        follow(alice, bob)

    stores.eventually(lambda: api.status(bob) == "following")
    assert (api.counts(bob), api.lists(bob)) == ((1, 0), ([alice.id], []))
    assert not Outbox.objects.exists()


def test_the_sweep_finishes_what_no_message_announced(alice, bob, start_celery):
    follow(alice, bob)
    Api(alice).get("timelines/home")
    with stalled_after_commit():
        post = publish(author_id=bob.id, text="Hello")
    assert {row.queue for row in Outbox.objects.all()} == {"cache", "fanout"}

    start_celery(beat=True)

    stores.eventually(lambda: not Outbox.objects.exists())
    assert post in stores.members(f"feed:{{{alice.id}}}")


@pytest.mark.faults
def test_a_failing_row_backs_off_and_holds_up_nothing(alice):
    bad = Outbox.objects.create(account_id=0, queue=Queue.FANOUT, handler="gone", payload={})
    publish(author_id=alice.id, text="Hello")

    assert jobs.drain(Queue.FANOUT)

    bad.refresh_from_db()
    assert (bad.failures, bad.last_error) == (1, "KeyError('gone')")
    assert bad.run_at > bad.created_at + timedelta(seconds=1)
    assert not Post.objects.get().awaits_push


@pytest.mark.faults
def test_a_post_is_answered_while_the_broker_refuses(alice):
    stores.broker.execute_command("ACL", "SETUSER", "default", "-@all", "+acl")
    try:
        post = Api(alice).publish()
    finally:
        stores.broker.execute_command("ACL", "SETUSER", "default", "+@all")

    assert Outbox.objects.get().payload["post_id"] == post
