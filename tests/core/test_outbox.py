import socketserver
import time
from datetime import timedelta
from threading import Thread

import pytest
import redis
import requests
from django import db
from django.db import connection
from kombu import Connection

from bench.support import parts
from core import outbox
from core.db import sql
from core.models import Outbox, Queue
from core.outbox import holds, jobs
from core.outbox.invalidations import TRUST_SECONDS
from feeds.models import Post
from feeds.posts.services.publishing import publish
from follows.models import Dismissal
from socialgraph.celery import app
from socialgraph.embedded import services
from socialgraph.embedded.home import Home
from tests.support import stores
from tests.support.people import Api, follow
from tests.support.races import stalled_after_commit
from tests.support.servers import web_server

IDLE_WORKER = """
    SELECT pid FROM pg_stat_activity
    WHERE application_name = 'the worker' AND state = 'idle' AND query = 'COMMIT'
"""


def test_a_writer_that_died_after_its_commit_is_made_good_by_readers(alice, bob):
    api = Api(alice)
    assert (api.status(bob), api.lists(bob)) == ("none", ([], []))

    with stalled_after_commit():
        follow(alice, bob)

    time.sleep(TRUST_SECONDS)
    assert api.status(bob) == "following"
    assert (api.counts(bob), api.lists(bob)) == ((1, 0), ([alice.id], []))
    assert not Outbox.objects.exclude(queue="graph").exists()


@pytest.mark.faults
def test_a_repeat_is_held_if_postgresql_fails_before_it_has_replayed(alice, bob):
    follow(alice, bob)
    with stalled_after_commit() as steps:
        follow(alice, bob)
    [after_commit] = steps
    connection.connection.close()

    with holds.deferred() as hold, pytest.raises(db.Error):
        after_commit()

    connection.close()
    assert hold.until > 0


def test_the_sweep_finishes_what_no_message_announced(alice, bob, start_celery):
    follow(alice, bob)
    Api(alice).get("timelines/home")
    with stalled_after_commit():
        post = publish(author_id=bob.id, text="Hello")
    assert {row.queue for row in Outbox.objects.all()} == {"cache", "fanout", "graph"}

    start_celery(beat=True)

    stores.eventually(lambda: not Outbox.objects.exists())
    assert post in stores.members(f"feed:{{{alice.id}}}")


def test_a_worker_outlives_a_broker_that_dies_while_it_holds_a_message(
    alice, start_celery, tmp_path
):
    def announce():
        with Connection(broker.url) as to:
            app.send_task("core.tasks.drain", ["fanout"], queue="fanout", connection=to)

    def is_waiting_for_more():
        with redis.Redis.from_url(broker.url) as client:
            return not client.llen("fanout") and client.info("clients")["blocked_clients"]

    with parts.Part(services.starters(Home(tmp_path))["BROKER_URL"]) as broker:
        worker = start_celery(queues=["fanout"], BROKER_URL=broker.url, TMPDIR=str(tmp_path)).popen
        stores.eventually(is_waiting_for_more)
        with parts.paused(list(parts.descendants(worker.pid))):
            announce()
            stores.eventually(is_waiting_for_more)
            broker.kill()
            broker.start()
            stores.eventually(is_waiting_for_more, seconds=20)
        publish(author_id=alice.id, text="Hello")
        announce()

        stores.eventually(lambda: not Outbox.objects.filter(queue=Queue.FANOUT).exists())
        assert worker.poll() is None


def test_a_worker_keeps_its_connection_and_replaces_one_that_broke(alice, start_celery):
    start_celery(PGAPPNAME="the worker")

    def connection_after_a_job():
        publish(author_id=alice.id, text="Hello")
        stores.eventually(lambda: not Outbox.objects.exists())
        stores.eventually(lambda: sql.rows(IDLE_WORKER))
        [(pid,)] = sql.rows(IDLE_WORKER)
        return pid

    first = connection_after_a_job()
    assert connection_after_a_job() == first

    sql.execute("SELECT pg_terminate_backend(%s, 5000)", [first])
    assert connection_after_a_job() != first


def test_jobs_that_arrive_during_a_drain_gather_for_the_next():
    done = []

    def step(progress, *, number):
        done.append(number)
        arrive(number + 1)

    def arrive(number):
        with outbox.atomic(outbox.SITE):
            outbox.enqueue(handler, number=number)

    handler = outbox.handler("tests.gathering", wakes_worker=False)(step)
    arrive(1)

    assert (jobs.drain(Queue.DEFAULT), done) == (True, [1])
    assert (jobs.drain(Queue.DEFAULT), done) == (True, [1, 2])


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
def test_a_post_tries_a_dead_broker_once_and_is_answered(alice):
    attempts = []

    class HangUp(socketserver.BaseRequestHandler):
        def handle(self):
            attempts.append(self.client_address)

    with socketserver.TCPServer(("127.0.0.1", 0), HangUp) as broker:
        Thread(target=broker.serve_forever, daemon=True).start()
        with web_server(BROKER_URL=f"redis://127.0.0.1:{broker.server_address[1]}/0") as site:
            headers = {"Authorization": f"Bearer {Api(alice).token}"}
            post = requests.post(f"{site}/api/v1/statuses", {"status": "a"}, headers=headers).json()
        broker.shutdown()

    assert len(attempts) == 1
    assert Outbox.objects.get().payload["post_id"] == int(post["id"])


@pytest.mark.faults
def test_a_job_whose_commit_fails_backs_off():
    def orphan(progress):
        Dismissal.objects.create(account_id=999_998, target_id=999_999)

    outbox.handler("tests.orphan")(orphan)
    row = Outbox.objects.create(
        account_id=0, queue=Queue.DEFAULT, handler="tests.orphan", payload={}
    )

    assert jobs.drain(Queue.DEFAULT)

    row.refresh_from_db()
    assert (row.failures, "foreign key" in row.last_error) == (1, True)


@pytest.mark.faults
def test_a_row_that_keeps_failing_is_parked_until_an_admin_has_it_tried_again(admin):
    bad = Outbox.objects.create(
        account_id=0, queue=Queue.DEFAULT, handler="gone", payload={}, failures=149
    )
    jobs.drain(Queue.DEFAULT)
    assert "gone" in admin.get("/admin/core/outbox/?state=parked").text

    admin.post("/admin/core/outbox/", {"action": "retry", "_selected_action": bad.pk})

    assert (jobs.due().get(), jobs.due().get().failures) == (bad, 0)


@pytest.mark.faults
def test_only_the_first_post_waits_for_a_broker_that_hangs(alice, caplog):
    def is_announced():
        publish(author_id=alice.id, text="Hello")
        return stores.broker.llen("fanout")

    with stores.broker_frozen():
        for _ in range(4):
            publish(author_id=alice.id, text="Hello")

    assert caplog.text.count("The broker failed") == 1
    stores.broker.flushall()
    stores.eventually(is_announced)
