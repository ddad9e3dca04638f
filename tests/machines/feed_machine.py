"""The graph machine, with posts, and with a fan-out that runs late, in part and more than once."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule
from websockets.exceptions import ConnectionClosed

from accounts.models import User
from accounts.profiles.selectors import account_by_id
from core.db.paging import Cursor
from core.models import Outbox
from core.outbox import jobs
from feeds.models import Post
from feeds.posts.services import deletion, likes, publishing
from feeds.timelines import selectors
from feeds.timelines.home.jobs import fan_out
from follows.lists import services as lists
from follows.signals import follows_imported
from tests.machines.feed_model import Feeds
from tests.machines.graph_machine import FAULT, SEAT, GraphMachine, tally, walk
from tests.machines.graph_model import No
from tests.support.streams import Listener, leave_mark

PICK = st.integers(0, 999)
TEXT = st.sampled_from(["Hello", "Hello #tag", "#other"])
VISIBILITY = st.sampled_from(["public", "public", "public", "unlisted", "private", "mutuals"])
DEED = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["post", "post", "reply", "repost", "repost"]),
        "way": st.sampled_from(["services", "services", "orm", "api"]),
        "seat": SEAT,
        "visibility": VISIBILITY,
        "text": TEXT,
        "pick": PICK,
        "days": st.sampled_from([0] * 8 + [1, 4, 8]),
    }
)


class FeedMachine(GraphMachine):
    def __init__(self, site):
        self.site, self.listeners, self.told = site, {}, set()
        self.lists, self.pushed = {}, []
        self.clock = timezone.now() - timedelta(days=2_000)
        super().__init__()
        follows_imported.connect(self.note_import)
        self.streams_carry_what_is_new_in_their_feeds()

    def make_model(self):
        plain = super().make_model()
        return Feeds(plain.max_follows, plain.max_blocks)

    def newcomer(self):
        id = super().newcomer()
        self.lists[id] = lists.create_list(owner_id=id, title="Some", replies_policy="followed")
        return id

    def run_batches(self):
        """All but fan-out, which waits for `work`."""
        while jobs.run_next(Outbox.objects.filter(queue="default", failures=0)):
            pass
        self.graph.forget_old_members()

    def picked(self, pick):
        ids = sorted(self.graph.items)
        return ids[pick % len(ids)] if ids else None

    def enter(self, fault, kind, way, seat, visibility, text, pick, days):
        author, target, made = self.seats[seat], self.picked(pick), []
        self.clock += timedelta(days=days, seconds=1)
        time = timezone.now() if way == "api" else self.clock
        is_repost, parent = kind == "repost" and target, target if kind == "reply" else None

        def write():
            origin = {"author_id": author, "visibility": visibility, "created_at": time}
            if way == "api":
                body = {} if is_repost else {"status": text, "in_reply_to_id": parent}
                path = f"statuses/{target}/reblog" if is_repost else "statuses"
                made.append(
                    int(self.ways["api"].call(author, path, visibility=visibility, **body)["id"])
                )
            elif way == "orm":
                fields = (
                    {"original_id": target} if is_repost else {"text": text, "parent_id": parent}
                )
                made.append(Post.objects.create(**origin, **fields).pk)
            elif is_repost:
                made.append(publishing.repost(post_id=target, **origin))
            else:
                made.append(publishing.publish(text=text, parent_id=parent, **origin))

        accepted = self.attempt(write, fault)
        try:
            if is_repost:
                item = self.graph.draft_repost(author, visibility, time, target)
            else:
                item = self.graph.draft_post(author, visibility, time, text, parent)
        except No:
            assert not accepted
            tally["refused"] += 1
        else:
            self.graph.add(made[0], item)
            tally[kind if target else "post"] += 1
        self.run_batches()

    @initialize(deeds=st.lists(DEED, min_size=6, max_size=10))
    def start_with_some_posts(self, deeds):
        for deed in deeds:
            self.enter(None, **deed)

    @rule(fault=FAULT, deed=DEED)
    def write_post(self, fault, deed):
        self.enter(fault, **deed)

    @rule(fault=FAULT, deeds=st.lists(DEED, min_size=2, max_size=4), pick=PICK)
    def write_several_about_one_post(self, fault, deeds, pick):
        known = sorted(self.graph.items)
        for deed in deeds:
            self.enter(fault, **{**deed, "pick": pick % max(len(known), 1)})

    @precondition(lambda self: self.graph.items)
    @rule(
        verb=st.sampled_from(["edit", "delete", "like", "like", "unlike"]),
        fault=FAULT,
        seat=SEAT,
        pick=PICK,
        text=TEXT,
    )
    def change_post(self, verb, fault, seat, pick, text):
        graph, id, actor = self.graph, self.picked(pick), self.seats[seat]
        item = graph.items[id]
        if verb == "edit":
            write = partial(publishing.edit, author_id=item.author, post_id=id, text=text)
            assert self.attempt(write, fault) == (not item.original)
            item.text = "" if item.original else text
        elif verb == "delete":
            assert self.attempt(
                partial(deletion.delete_posts, author_id=item.author, post_ids=[id]), fault
            )
            graph.remove_item(id)
        elif verb == "like":
            self.attempt(partial(likes.like, account_id=actor, post_id=id), fault)
            with suppress(No):
                graph.likes.add((actor, graph.target(actor, id)))
        else:
            assert self.attempt(partial(likes.unlike, account_id=actor, post_id=id), fault)
            graph.likes.discard((actor, item.original or id))
        tally[f"{verb} a post"] += 1
        self.run_batches()

    @rule(picks=st.lists(PICK, min_size=1, max_size=3), replay=st.booleans())
    def work(self, picks, replay):
        for pick in picks:
            if waiting := list(
                Outbox.objects.filter(queue="fanout", handler="feeds.fan_out").order_by("pk")
            ):
                job = waiting[pick % len(waiting)]
                jobs.run_next(Outbox.objects.filter(pk=job.pk))
                self.pushed.append(job.payload)
                tally["pushes"] += 1
        if replay and self.pushed:
            fan_out.step(None, **self.pushed[picks[0] % len(self.pushed)])
            tally["replayed pushes"] += 1

    @rule(picks=st.lists(PICK, min_size=1, max_size=4))
    def change_lists(self, picks):
        ties = [ends for ends in self.graph.ties if self.graph.follows(*ends)]
        for owner, member in (ties[pick % len(ties)] for pick in picks if ties):
            change = (
                lists.remove_members if (owner, member) in self.graph.members else lists.add_members
            )
            change(owner_id=owner, list_id=self.lists[owner].pk, account_ids=[member])
            self.graph.members ^= {(owner, member)}

    @invariant()
    def streams_carry_what_is_new_in_their_feeds(self):
        graph, mark = self.graph, leave_mark()
        new, self.told = graph.items.keys() - self.told, set(graph.items)
        for viewer, listener in list(self.listeners.items()):
            try:
                heard = listener.heard(mark)
            except ConnectionClosed:
                assert viewer not in self.present or self.has_imported
                del self.listeners[viewer]
                continue
            assert viewer in self.present
            for name, ids in self.streamed_feeds(viewer).items():
                carried = [int(what["id"]) for *key, what in heard if key == [name, "update"]]
                assert carried == sorted(new.intersection(ids)), (viewer, name)
                tally["streamed"] += len(carried)
                withdrawn = {what for *key, what in heard if key == [name, "delete"]}
                assert not withdrawn & graph.items.keys()
                if self.present == self.were_present:
                    assert self.shown[viewer][name] - graph.items.keys() <= withdrawn
        self.shown = {
            id: {name: set(ids) for name, ids in self.streamed_feeds(id).items()}
            for id in self.present
        }
        self.were_present, self.has_imported = self.present, False
        for viewer in set(self.present) - self.listeners.keys():
            streams = ["mutuals", f"list list={self.lists[viewer].pk}", "public", "hashtag tag=tag"]
            self.listeners[viewer] = Listener(self.site, User(pk=viewer), *streams)

    def streamed_feeds(self, viewer):
        return {
            "user": self.graph.home(viewer),
            "mutuals": self.graph.mutuals(viewer),
            f"list {self.lists[viewer].pk}": self.graph.listed(viewer),
            "public": self.graph.public(viewer),
            "hashtag tag": self.graph.tagged(viewer, "tag"),
        }

    def note_import(self, **kwargs):
        self.has_imported = True

    def teardown(self):
        follows_imported.disconnect(self.note_import)
        for listener in self.listeners.values():
            listener.socket.close()
        super().teardown()

    def check_reads(self, viewer):
        graph, size = self.graph, 1 + (self.page_size * 2 + viewer + self.steps) % 9
        home = partial(selectors.home_feed, viewer)
        feeds = [
            (home, graph.home(viewer)),
            (partial(selectors.mutuals_feed, viewer), graph.mutuals(viewer)),
            (partial(selectors.list_feed, self.lists[viewer]), graph.listed(viewer)),
            (partial(selectors.public_feed, viewer), graph.public(viewer)),
            (partial(selectors.tag_feed, viewer, "tag"), graph.tagged(viewer, "tag")),
        ]
        for author in map(account_by_id, self.present):
            feeds.append(
                (partial(selectors.profile_feed, viewer, author), graph.profile(viewer, author.id))
            )
            assert author.counts.posts == sum(
                item.author == author.id for item in graph.items.values()
            )
            tally["hot authors seen"] += author.counts.is_hot
        for select, expected in feeds:
            posts, _ = walk(select, size)
            assert [loaded.id for loaded in posts] == expected, select
            for loaded in posts:
                self.check_post(viewer, loaded.original_or_self)
        assert self.walk_upwards(home, size) == graph.home(viewer)

    def check_post(self, viewer, loaded):
        graph, post = self.graph, loaded.row
        assert post.text == graph.items[post.id].text
        assert (post.reply_count, post.repost_count, post.like_count) == graph.counts(post.id)
        assert loaded.liked == ((viewer, post.id) in graph.likes)
        assert loaded.reposted == any(
            (item.author, item.original) == (viewer, post.id) for item in graph.items.values()
        )

    def walk_upwards(self, select, size):
        ids, page = [], select(Cursor(size, min_id=0))
        while page.previous_id:
            ids[:0] = [loaded.id for loaded in page]
            page = select(Cursor(size, min_id=page.previous_id))
        return ids
