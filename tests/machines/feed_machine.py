"""The graph machine, with posts, and with a fan-out that runs late, in part and more than once.

Its last two seats are topics, which also do all that a person does.
"""

from collections import Counter
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import count, cycle

from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule
from websockets.exceptions import ConnectionClosed

from accounts.models import ServiceAccount, User
from accounts.profiles.selectors import account_by_id
from accounts.profiles.services import update_profile
from core.db.paging import Cursor
from core.errors import Refused
from core.models import Outbox
from core.outbox import jobs
from feeds.catch_up.selectors import catch_up
from feeds.conversations.selectors import messages_in
from feeds.filters import services as filters
from feeds.models import Filter, FilterContext, Membership, Notification, Post
from feeds.polls.services import vote
from feeds.posts.selectors.quotes import quote_in
from feeds.posts.selectors.reading import read_posts
from feeds.posts.services import deletion, editing, likes, publishing, quotes
from feeds.search.query import parse
from feeds.search.selectors import find_posts
from feeds.tags import services as tags
from feeds.timelines import selectors
from feeds.timelines.home.jobs import fan_out
from follows.lists import services as lists
from follows.signals import follows_imported
from tests.machines.feed_model import Feeds
from tests.machines.graph_machine import FAULT, SEAT, SEATS, WAY, GraphMachine, tally, walk
from tests.machines.graph_model import No
from tests.support.keys import Product
from tests.support.streams import Listener, leave_mark

PICK = st.integers(0, 999)
TEXT = st.sampled_from(["Hello", "Hello #tag", "#tag", "#other"])
VISIBILITY = st.sampled_from(
    ["public", "public", "public", "unlisted", "private", "mutuals", "direct"]
)
SETTING = st.sampled_from(["tag_followers", "filterers", "exclusive", "unsearchable"])
PARTS = {
    "kind": st.sampled_from(
        ["post", "post", "reply", "repost", "repost", "quote", "poll", "message"]
    ),
    "other": SEAT,
    "reply_policy": st.sampled_from(["everyone"] * 3 + ["followers", "mutuals", "mentioned"]),
    "quote_policy": st.sampled_from(["public"] * 3 + ["followers", "nobody"]),
    "way": st.sampled_from(["services", "services", "orm", "api"]),
    "seat": SEAT,
    "visibility": VISIBILITY,
    "text": TEXT,
    "pick": PICK,
    "days": st.sampled_from([0] * 8 + [1, 4, 8]),
}
DEED = st.fixed_dictionaries(PARTS)
TOPIC_SEATS = (SEATS - 2, SEATS - 1)
TOPIC_DEED = st.fixed_dictionaries(
    PARTS
    | {
        "kind": st.sampled_from(["post"] * 6 + ["poll", "reply", "quote"]),
        "way": st.sampled_from(["key", "services", "api", "history"]),
        # Seat 0 is no topic.
        "topic_seats": st.sampled_from(
            [TOPIC_SEATS, TOPIC_SEATS[::-1], *[TOPIC_SEATS[:1], TOPIC_SEATS[1:]] * 3, (), (0,)]
        ),
        "visibility": st.just("public") | VISIBILITY,
        "mentions": st.sampled_from([False, False, True]),
        "days_back": st.sampled_from([0, 1, 0, 9, 0]),
    }
)
# Most of these choose among what exists, so that few are refused.
TOPIC_VERBS = ["admit", "post", "answer", "take out", "push", "restrict", "repeat", "remove"]
TOPIC_VERBS += ["lock or unlock", "answer", "post", "lock or unlock", "suspend", "delete"]
TOPIC_CHANGES = st.tuples(
    st.permutations(TOPIC_VERBS),
    st.lists(st.tuples(st.sampled_from(TOPIC_SEATS), TOPIC_DEED), min_size=4, max_size=7),
).map(lambda drawn: list(zip(drawn[0], cycle(drawn[1]))))


class FeedMachine(GraphMachine):
    def __init__(self, site):
        self.site, self.listeners, self.told = site, {}, set()
        self.lists, self.pushed, self.product = {}, [], None
        self.refs, self.taken_out = map(str, count()), set()
        self.clock = timezone.now() - timedelta(days=2_000)
        super().__init__()
        follows_imported.connect(self.note_import)
        self.streams_carry_what_is_new_in_their_feeds()

    def make_model(self):
        plain = super().make_model()
        return Feeds(plain.max_follows, plain.max_blocks)

    def newcomer(self):
        graph, self.product = self.graph, self.product or Product(is_public=True)
        is_topic = len(graph.people) - len(graph.topics) == SEATS - len(TOPIC_SEATS)
        id = super().newcomer(is_topic=is_topic)
        if is_topic:
            graph.topics.add(id)
        if id % 4:
            ServiceAccount.objects.create(key=self.product.key, external_id=id, account_id=id)
            graph.keyed.add(id)
        self.lists[id] = lists.create_list(owner_id=id, title="Some", replies_policy="followed")
        return id

    def run_batches(self):
        """All but fan-out, which waits for `work`."""
        while jobs.run_next(Outbox.objects.filter(queue="default", failures=0)):
            pass
        self.graph.catch_up()

    def picked(self, pick):
        ids = sorted(self.graph.items)
        return ids[pick % len(ids)] if ids else None

    def enter(self, fault, kind, way, seat, visibility, text, pick, days, other, **more):
        graph, author, target, made = self.graph, self.seats[seat], self.picked(pick), []
        topics = [self.seats[each] for each in more.pop("topic_seats", ())]
        mentions, days_back, policies = more.pop("mentions", False), more.pop("days_back", 0), more
        is_repost, parent = kind == "repost" and target, target if kind == "reply" else None

        quoted, to = target if kind == "quote" else None, frozenset()
        poll = {"options": ["a", "b"], "expires_in": 3_600} if kind == "poll" else None
        if kind == "message":
            visibility, to, way = "direct", frozenset({self.seats[other]} - {author}), "services"
        is_plain = not (parent or quoted or poll or visibility == "direct")
        is_keyed = author in graph.keyed
        can_go = {"orm": not (quoted or poll), "key": is_keyed, "history": is_keyed and is_plain}
        way = way if can_go.get(way, True) else "services"
        policies = {} if way in ("orm", "history") else policies  # They can set none of these.
        named = {self.seats[other]} - {author} if mentions and visibility != "direct" else set()
        named = {id for id in named if graph.here(id) and not graph.blocked(author, id)}
        text += "".join(f" @{account_by_id(id).username}" for id in named)

        self.clock += timedelta(days=days, seconds=1)
        is_backdated = way == "history" or bool(days_back and is_plain and way != "api")
        time = timezone.now() if way in ("api", "key") else self.clock
        time = self.clock - timedelta(days=days_back) if is_backdated else time
        ref = "" if way == "orm" else next(self.refs)

        def write():
            origin = {"author_id": author, "visibility": visibility, "created_at": time}
            if way == "orm":
                fields = (
                    {"original_id": target} if is_repost else {"text": text, "parent_id": parent}
                )
                made.append(Post.objects.create(**origin, **fields).pk)
            elif is_repost and way == "api":
                path = f"statuses/{target}/reblog"
                made.append(int(self.ways["api"].call(author, path, visibility=visibility)["id"]))
            elif is_repost:
                made.append(publishing.repost(post_id=target, **origin))
            else:
                terms = {"parent_id": parent, "quoted_id": quoted, "poll": poll, "to": to or None}
                terms |= {"text": text, "ref": ref, "topic_ids": topics, **policies, **origin}
                made.append(self.publish(way, is_backdated=is_backdated, **terms))

        accepted = self.attempt(write, fault)
        try:
            if is_repost:
                item = graph.draft_repost(author, visibility, time, target)
            else:
                more = {"to": to | named, "votes": poll and {}, "ref": ref, **policies}
                item = graph.draft_post(
                    author, visibility, time, text, parent, quoted, topics, way, **more
                )
        except No:
            assert not accepted
            tally["refused by a topic" if topics else "refused"] += 1
        else:
            item.is_backdated = is_backdated
            graph.add(made[0], item)
            tally[kind if target else "post"] += 1
            tally["sent to several topics"] += len(item.sent) > 1
            tally[f"sent to {'a locked' if item.is_closed else 'an open'} topic"] += bool(item.sent)
            tally["reply in a locked topic"] += bool(parent and item.is_closed)
            tally["loaded as history" if way == "history" else "backdated"] += is_backdated
        self.run_batches()

    def publish(self, way, **terms):
        """The post's id. The terms are the service's, whichever way it goes."""
        if way == "services":
            return publishing.publish(**terms)
        author, time = terms["author_id"], terms["created_at"].isoformat()
        body = {"status": terms["text"], "visibility": terms["visibility"], "ref": terms["ref"]}
        if way == "history":
            body |= {"account": str(author), "to": list(map(str, terms["topic_ids"]))}
            [result] = self.product.load(body | {"created_at": time})
            if result["result"] == "refused":
                raise Refused(result["error"])
            return int(result["id"])
        more = {
            "in_reply_to_id": terms.get("parent_id"),
            "quoted_status_id": terms.get("quoted_id"),
            "poll": terms.get("poll"),
            "to": terms["topic_ids"],
            "reply_policy": terms.get("reply_policy"),
            "quote_approval_policy": terms.get("quote_policy"),
            "created_at": terms["is_backdated"] and time,
            # An app's `private` may be taken for an echo of `mutuals`.
            "audience": terms["visibility"] == "private" and "private",
        }
        body |= {name: value for name, value in more.items() if value}
        api = self.product(str(author)) if way == "key" else self.ways["api"].apis[author]
        return int(self.ways["api"].call_as(api, "statuses", **body)["id"])

    @initialize(deeds=st.lists(DEED, min_size=6, max_size=10))
    def start_with_some_posts(self, deeds):
        for deed in deeds:
            self.enter(None, **deed)
        # No invariant runs between the first rules, and the first follows may come after these.
        self.streams_carry_what_is_new_in_their_feeds()

    @initialize(
        locked=st.sampled_from([TOPIC_SEATS[:1], (), TOPIC_SEATS[1:]]),
        outsiders=st.permutations([2, 1, 0, None]),
        deeds=st.lists(TOPIC_DEED, min_size=3, max_size=5),
        changes=TOPIC_CHANGES,
    )
    def start_with_some_topics(self, locked, outsiders, deeds, changes):
        """With each change once, since a run may draw the rule for them seldom or never."""
        for seat, outsider in zip(TOPIC_SEATS, outsiders, strict=False):
            for member in sorted({*range(TOPIC_SEATS[0])} - {outsider}):
                self.write("follow", "services", None, self.seats[member], self.seats[seat], {})
        for seat in locked:
            self.write("configure", "services", None, self.seats[seat], True, False)
        self.streams_carry_what_is_new_in_their_feeds()
        for deed in deeds:
            self.post_to_topics(None, deed)
        self.streams_carry_what_is_new_in_their_feeds()
        self.change_topics(None, "services", changes)

    @rule(fault=FAULT, way=WAY, changes=TOPIC_CHANGES.map(lambda changes: changes[:7]))
    def change_topics(self, fault, way, changes):
        """Many to a step, since the whole check that follows costs far more than they do."""
        for verb, (seat, deed) in changes:
            if verb == "post":
                self.post_to_topics(fault, deed)
            elif verb == "answer":
                self.answer_in_topic(fault, deed)
            elif verb == "take out":
                self.take_out(fault, deed["pick"])
            elif verb == "push":
                self.work([deed["pick"]] * 3, replay=True)
            elif verb == "repeat":
                self.repeat_ref(fault, deed)
            else:
                self.change_topic(verb, way, fault, seat, deed["pick"])
            self.streams_carry_what_is_new_in_their_feeds()
            for viewer in self.present:
                self.check_sight(viewer)
                home = selectors.home_feed(viewer, Cursor(40))
                assert [loaded.id for loaded in home] == self.graph.home(viewer)[:40]

    def post_to_topics(self, fault, deed):
        """Three times in four, its author is one who may."""
        topics = [self.seats[seat] for seat in deed["topic_seats"]]
        allowed = [
            seat
            for seat, id in enumerate(self.seats)
            if all(self.graph.may_post_to(id, topic, deed["way"]) for topic in topics)
        ]
        if allowed and deed["pick"] % 4 < 3:
            deed = deed | {"seat": allowed[deed["seat"] % len(allowed)]}
        self.enter(fault, **deed)

    def answer_in_topic(self, fault, deed):
        """Someone who sees a topic's post replies to it or, less often, reposts or quotes it."""
        graph, ids = self.graph, sorted(self.graph.items)
        inside = [id for id in ids if graph.items[id].topics]
        held = [id for id in inside if graph.is_held(graph.items[id])]
        if choices := [
            (seat, ids.index(id))
            for id in held * 2 + inside
            for seat, account in enumerate(self.seats)
            if graph.sees(account, id)
        ]:
            seat, pick = choices[deed["pick"] % len(choices)]
            kind = {"poll": "repost", "quote": "quote"}.get(deed["kind"], "reply")
            way = "orm" if deed["way"] == "history" else deed["way"]
            plain = {name: deed[name] for name in PARTS}
            self.enter(fault, **plain | {"kind": kind, "way": way, "seat": seat, "pick": pick})

    def take_out(self, fault, pick):
        graph, results = self.graph, []
        if choices := [
            (topic, id)
            for id, item in sorted(graph.items.items())
            for topic in [*item.sent, *item.sent, *sorted(item.topics)]
        ]:
            topic, id = choices[pick % len(choices)]
            write = partial(deletion.take_out, topic_id=topic, post_id=id)
            self.attempt(lambda: results.append(write()), fault)
            self.taken_out = {
                (viewer, id) for viewer in self.present if graph.way_home(viewer, id) == topic
            } | {(None, id)}
            assert results == [graph.take_out(topic, id)]
            tally["taken out"] += results[0]
            self.run_batches()

    def repeat_ref(self, fault, deed):
        graph, made = self.graph, []
        if ids := graph.where(lambda id, item: item.ref and graph.here(item.author)):
            item = graph.items[id := ids[deed["pick"] % len(ids)]]
            way = deed["way"] if item.author in graph.keyed else "api"
            terms = {"author_id": item.author, "ref": item.ref, "text": "Hello again #tag"}
            terms |= {"topic_ids": [self.seats[seat] for seat in deed["topic_seats"]]}
            terms |= {"visibility": "public", "created_at": self.clock, "is_backdated": False}
            self.attempt(lambda: made.append(self.publish(way, **terms)), fault)
            assert made == [id]
            tally["repeated refs"] += 1
            self.run_batches()

    def change_topic(self, verb, way, fault, seat, pick):
        graph, topic = self.graph, self.seats[seat]
        write, others = partial(self.write_to_topic, way, fault), self.seats[:seat]
        if not graph.here(topic):
            write("restore", topic)
            self.streams_carry_what_is_new_in_their_feeds()
        members = list(graph.followers(topic))
        if verb == "lock or unlock":
            is_locked = graph.people[topic].locked
            write("configure", topic, not is_locked, False, to="unlock" if is_locked else "lock")
        elif verb == "suspend" or (verb == "delete" and pick % 2):
            write(verb, topic)
            if topic not in graph.people:
                self.replace_topic(seat, followers=(others * 2)[pick % seat :][:2])
        elif verb == "admit" and (outside := [id for id in others if id not in members]):
            topic = next(filter(graph.is_locked_topic, sorted(graph.topics)), topic)
            self.write("follow", "api", fault, asker := outside[pick % len(outside)], topic, {})
            if graph.asks(asker, topic):
                self.check_sight(asker)
                write("approve", topic, asker)
        elif verb == "remove" and members:
            write("remove", topic, members[pick % len(members)])
        elif verb == "restrict" and members:
            options = [{"daily_cap": 1}, {"shows_reposts": False}, None][pick % 3]
            member = members[pick // 3 % len(members)]
            if options:
                self.write("follow", "api", fault, member, topic, options)
            else:
                self.write("mute", way, fault, member, topic, False)

    def replace_topic(self, seat, followers):
        self.seats[seat] = self.newcomer()
        for id in followers:
            self.write("follow", "services", None, id, self.seats[seat], {})

    def write_to_topic(self, way, fault, verb, *arguments, to=None):
        before = tally[verb]
        self.write(verb, way, fault, *arguments)
        tally[f"topic: {to or verb}"] += tally[verb] - before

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
            write = partial(editing.edit, author_id=item.author, post_id=id, text=text)
            assert self.attempt(write, fault) == (not item.original)
            item.text = "" if item.original else text
            item.to = item.to if item.visibility == "direct" else frozenset()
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

    @rule(fault=FAULT, seats=st.lists(SEAT, min_size=2, max_size=4), pick=PICK)
    def vote_and_revoke(self, fault, seats, pick):
        graph, ids = self.graph, sorted(self.graph.items)
        polls = [id for id in ids if graph.items[id].votes is not None]
        for actor in (self.seats[seat] for seat in seats if polls):
            post = Post.objects.get(pk=polls[pick % len(polls)])
            ballot = {"account_id": actor, "poll_id": post.poll_id, "choices": [actor % 2]}
            accepted = self.attempt(partial(vote, **ballot), fault)
            try:
                graph.vote(actor, post.pk, actor % 2)
                tally["votes"] += 1
            except No:
                assert not accepted
        for id in graph.where(lambda id, item: item.quoted in graph.items and id % 2 == pick % 2)[
            :1
        ]:
            item = graph.items[id]
            owner = graph.items[item.quoted].author
            self.attempt(
                partial(quotes.revoke, account_id=owner, quote_id=id, quoted_id=item.quoted), fault
            )
            item.quoted, item.is_revoked = None, True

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

    @rule(fault=FAULT, changes=st.lists(st.tuples(SEAT, SETTING), min_size=2, max_size=5))
    def change_settings(self, fault, changes):
        for seat, name in changes:
            if (id := self.seats[seat]) in self.present:
                chosen = getattr(self.graph, name)
                assert self.attempt(partial(self.set_setting, id, name, id not in chosen), fault)
                chosen ^= {id}
                tally[name] += 1

    def set_setting(self, id, name, is_on):
        if name == "tag_followers":
            (tags.follow_tag if is_on else tags.unfollow_tag)(account_id=id, name="Tag")
        elif name == "exclusive":
            lists.change_list(owner_id=id, list_id=self.lists[id].pk, is_exclusive=is_on)
        elif name == "unsearchable":
            update_profile(account_id=id, searchable=not is_on)
        elif is_on:
            terms = {"title": "Some", "contexts": FilterContext.values, "action": "hide"}
            filters.create_filter(account_id=id, keywords=[{"text": "héllo"}], **terms)
        else:
            filters.delete_filter(account_id=id, filter_id=Filter.objects.get(account_id=id).pk)

    @invariant()
    def streams_carry_what_is_new_in_their_feeds(self):
        graph, mark = self.graph, leave_mark()
        new, self.told = graph.items.keys() - self.told, set(graph.items)
        new = {id for id in new if not graph.items[id].is_backdated}
        taken_out, self.taken_out = self.taken_out, set()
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
                # Only a post that has left a topic, and this feed with it, is withdrawn and lives.
                left = {id for _, id in taken_out}.difference(ids)
                assert not withdrawn & (graph.items.keys() - left), (viewer, name)
                if name == "user":
                    lost = {id for reader, id in taken_out if reader == viewer} & left
                    assert lost & self.shown[viewer][name] <= withdrawn
                    tally["streamed through a topic"] += sum(
                        graph.way_home(viewer, id) in graph.items[id].sent for id in carried
                    )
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

    @invariant()
    def backdated_posts_are_in_their_places_and_quiet_like_topics(self):
        items = self.graph.items
        past = {id: item.time for id, item in items.items() if item.is_backdated}
        assert sorted(past) == sorted(past, key=past.get)
        for id, time in past.items():
            assert all(other > id for other, item in items.items() if item.time > time)
        for kind, actor, id in Notification.objects.values_list("kind", "actor_id", "post_id"):
            if item := items.get(id):
                assert not (item.is_backdated and kind in ("mention", "status"))
                assert not (kind == "reblog" and actor in item.sent)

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
            (partial(find_posts, viewer, parse("HELLO", viewer)), graph.found(viewer, "Hello")),
        ]
        self.check_catching_up(viewer)
        for author in map(account_by_id, self.present):
            feeds.append(
                (partial(selectors.profile_feed, viewer, author), graph.profile(viewer, author.id))
            )
            assert author.counts.posts == len(graph.posts_of(author.id))
            tally["hot authors seen"] += author.counts.is_hot
        for select, expected in feeds:
            posts, _ = walk(select, size)
            assert [loaded.id for loaded in posts] == expected, select
            for loaded in posts:
                self.check_post(viewer, loaded.original_or_self)
        assert self.walk_upwards(home, size) == graph.home(viewer)
        self.check_sight(viewer)
        for own in Membership.objects.filter(account_id=viewer):
            members = frozenset(own.conversation.member_ids)
            chat = [loaded.id for loaded in walk(partial(messages_in, own), size)[0]]
            assert (chat, own.is_request) == (
                graph.chat(viewer, members),
                (viewer, members) not in graph.accepted,
            )
            tally["messages read"] += len(chat)

    def check_sight(self, viewer):
        graph = self.graph
        if graph.here(viewer):
            assert list(read_posts(viewer, list(graph.items))) == [
                id for id in graph.items if graph.sees(viewer, id)
            ]

    def check_catching_up(self, viewer):
        """It has home's posts that the reader's follows responded to, but three by each at most."""
        graph, entries = self.graph, catch_up(viewer, 40, since_id=0).entries
        by_author = Counter(entry.post.author.id for entry in entries)
        reasons = {entry.post.id: entry.reason for entry in entries}
        assert reasons.keys() <= set(graph.home(viewer))
        for id in graph.home(viewer):
            item = graph.items[id]
            shown_id = item.original or id
            people = graph.responders(viewer, shown_id)
            if viewer in (item.author, graph.items[shown_id].author, graph.way_home(viewer, id)):
                assert id not in reasons
            elif id not in reasons:
                assert not people or by_author[item.author] == 3
            elif reasons[id].response:
                assert {each.id for each in reasons[id].accounts} <= people
                assert 0 < reasons[id].people <= len(people)
                tally["caught up with"] += 1
            else:
                assert not people

    def check_post(self, viewer, loaded):
        graph, post = self.graph, loaded.row
        assert post.text == graph.items[post.id].text
        assert post.visibility == graph.items[post.id].visibility
        assert {each.account.id for each in loaded.topics} == graph.items[post.id].topics
        counts = (post.reply_count, post.quote_count, post.repost_count, post.like_count)
        assert counts == graph.counts(post.id)
        item, quote = graph.items[post.id], quote_in(loaded)
        assert (quote and quote.state) == graph.quote_state(viewer, item)
        if item.votes is not None:
            assert loaded.poll.totals == [[*item.votes.values()].count(n) for n in range(2)]
            assert next(iter(loaded.poll.own_choices), None) == item.votes.get(viewer)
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
