"""The rules of feeds in plain Python. It shares no code with the product."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.machines.graph_model import Graph, No


@dataclass
class Item:
    author: int
    visibility: str
    time: datetime
    text: str = ""
    parent: int | None = None
    answered: int | None = None
    original: int | None = None
    place: int = 0
    to: frozenset = frozenset()
    quoted: int | None = None
    is_revoked: bool = False
    quote_policy: str = "public"
    reply_policy: str = "everyone"
    votes: dict | None = None
    ref: str = ""
    is_backdated: bool = False
    topics: set = field(default_factory=set)
    sent: dict = field(default_factory=dict)
    """The topics whose feeds it was sent to, each with its place in that topic's day."""
    is_closed: bool = False
    """Whether it is for its topics' followers for good."""

    def settle(self):
        """A closed reply for mutuals needs a topic. Its own author's holds nobody back."""
        if self.is_closed and self.visibility == "mutuals" and self.topics <= {self.author}:
            self.is_closed = not self.topics
            self.visibility = "mutuals" if self.topics else "topics"


class Feeds(Graph):
    """Each feed is a list of ids, highest first."""

    def __init__(self, *limits):
        super().__init__(*limits)
        self.items, self.likes, self.members = {}, set(), set()
        self.made, self.accepted = Counter(), set()
        # Who follows #tag, hides "hello", has made their list exclusive, and keeps out of search.
        self.tag_followers, self.filterers = set(), set()
        self.exclusive, self.unsearchable = set(), set()
        # The accounts that are topics, and those that are the service key's.
        self.topics, self.keyed = set(), set()

    def is_locked_topic(self, id):
        return id in self.topics and self.people[id].locked

    def is_in(self, viewer, topic):
        return viewer == topic or self.follows(viewer, topic)

    def is_shut_out(self, viewer, id):
        return self.is_locked_topic(id) and not self.is_in(viewer, id)

    def is_held(self, item):
        return item.is_closed or any(map(self.is_locked_topic, item.topics))

    def sees(self, viewer, id):
        item = self.items.get(id)
        if item is None or not self.here(item.author) or self.blocked(viewer, item.author):
            return False
        if item.original and not self.sees(viewer, item.original):
            return False
        if item.original and self.is_shut_out(viewer, item.author):
            return False
        if viewer in (item.author, item.answered, *item.to):
            return True
        if self.is_held(item) and not any(self.is_in(viewer, each) for each in item.topics):
            return False
        return {
            "public": True,
            "unlisted": True,
            "topics": True,
            "private": self.follows(viewer, item.author),
            "mutuals": self.status(viewer, item.author) == "mutual",
            "direct": False,
        }[item.visibility]

    def target(self, actor, id):
        if not (self.here(actor) and self.sees(actor, id)):
            raise No
        return self.items[id].original or id

    def draft_post(self, author, visibility, time, text, parent, quoted, topics, way, **more):
        if not self.here(author):
            raise No
        parent, quoted = (id and self.target(author, id) for id in (parent, quoted))
        answered = parent and self.items[parent].author
        item = Item(author, visibility, time, text, parent, answered, quoted=quoted, **more)
        if parent and not self.may_reply(author, self.items[parent], visibility):
            raise No
        if quoted and not self.may_quote(author, self.items[quoted]):
            raise No
        if visibility == "direct" and len(self.members_of(item)) > 1 and not self.reached(item):
            raise No
        if parent and visibility != "direct" and self.is_held(self.items[parent]):
            item.topics, item.is_closed = set(self.items[parent].topics), True
            if any(self.blocked(author, each) for each in item.topics):
                raise No
        self.send(item, topics, way)
        return item

    def send(self, item, topics, way):
        if not all(self.may_post_to(item.author, each, way) for each in topics):
            raise No
        own = {item.author} & self.topics if item.visibility != "direct" else set()
        item.topics |= {*topics, *own}
        item.sent = {each: 0 for each in topics if each != item.author}
        if item.visibility in ("mutuals", "direct"):
            if topics:
                raise No
            item.settle()
        elif item.is_closed or any(map(self.is_locked_topic, item.topics)):
            item.visibility, item.is_closed = "topics", True
        elif topics and item.visibility == "private":
            raise No

    def may_post_to(self, author, topic, way):
        """A key's history takes a locked topic's approval as given."""
        if topic not in self.topics or not self.here(topic) or self.blocked(author, topic):
            return False
        is_own = {author, topic} <= self.keyed
        if way == "history":
            return is_own
        return self.is_in(author, topic) or (
            way == "key" and is_own and not self.is_locked_topic(topic)
        )

    def take_out(self, topic, id):
        """Says if it was there. What a topic wrote itself stays."""
        item = self.items[id]
        if topic not in item.topics or topic == item.author:
            return False
        item.topics.remove(topic)
        item.sent.pop(topic, None)
        item.settle()
        return True

    def may_reply(self, actor, parent, visibility):
        if parent.visibility == "direct" != visibility:
            return False
        return (
            actor in self.members_of(parent)
            or {
                "everyone": True,
                "followers": self.follows(actor, parent.author),
                "mutuals": self.status(actor, parent.author) == "mutual",
                "mentioned": False,
            }[parent.reply_policy]
        )

    def may_quote(self, actor, item):
        if actor == item.author:
            return item.visibility != "direct"
        if self.is_held(item):
            return False
        is_allowed = {
            "public": True,
            "followers": self.follows(actor, item.author),
            "nobody": False,
        }
        return item.visibility in ("public", "unlisted") and is_allowed[item.quote_policy]

    def quote_state(self, viewer, item):
        if item.quoted is None:
            return "revoked" if item.is_revoked else None
        if item.quoted not in self.items:
            return "deleted"
        if not self.sees(viewer, item.quoted):
            return "unauthorized"
        return (
            "muted_account"
            if (viewer, self.items[item.quoted].author) in self.mutes
            else "accepted"
        )

    def vote(self, actor, id, choice):
        item = self.items[self.target(actor, id)]
        if actor == item.author or actor in item.votes:
            raise No
        item.votes[actor] = choice

    def members_of(self, item):
        return frozenset({item.author, item.answered or item.author, *item.to})

    def reached(self, item):
        others = self.members_of(item) - {item.author}
        return {id for id in others if self.here(id) and not self.blocked(id, item.author)}

    def deliver(self, item):
        through = {id for id in self.reached(item) if self.follows(id, item.author)}
        self.accepted |= {(id, self.members_of(item)) for id in {item.author, *through}}

    def chat(self, viewer, members):
        return [
            id
            for id, item in sorted(self.items.items(), reverse=True)
            if item.visibility == "direct"
            and self.members_of(item) == members
            and self.sees(viewer, id)
        ]

    def draft_repost(self, author, visibility, time, id):
        original = self.target(author, id)
        if self.items[original].visibility not in ("public", "unlisted") or visibility == "direct":
            raise No
        if self.is_held(self.items[original]) or author in self.items[original].sent:
            raise No
        return Item(author, visibility, time, original=original)

    def add(self, id, item):
        same = [
            n
            for n, each in self.items.items()
            if item.original and (each.author, each.original) == (item.author, item.original)
        ]
        assert same == ([id] if id in self.items else [])
        if not same:
            if item.visibility == "direct":
                self.deliver(item)
            elif item.answered in (None, item.author):
                self.made[item.author, item.time.date()] += 1
                item.place = self.made[item.author, item.time.date()]
            for topic in item.sent:
                self.made[topic, item.time.date()] += 1
                item.sent[topic] = self.made[topic, item.time.date()]
            self.items[id] = item

    def remove_item(self, id):
        self.items = {n: each for n, each in self.items.items() if id not in (n, each.original)}

    def delete(self, a):
        super().delete(a)
        for id in [id for id, item in self.items.items() if item.author == a]:
            self.remove_item(id)
        for id, item in self.items.items():
            (item.votes or {}).pop(a, None)
            self.take_out(a, id)
        self.topics.discard(a)

    def catch_up(self):
        for item in self.items.values():
            quoted = self.items.get(item.quoted)
            if quoted and (quoted.author, item.author) in self.blocks:
                item.quoted, item.is_revoked = None, True
        self.members = {ends for ends in self.members if ends in self.ties}

    def counts(self, id):
        living = [
            item
            for item in self.items.values()
            if self.here(item.author)
            and item.visibility != "direct"
            and (item.answered, item.author) not in self.blocks
        ]
        return (
            sum(item.parent == id for item in living),
            sum(item.quoted == id for item in living),
            sum(item.original == id for item in living),
            sum(post == id and self.here(account) for account, post in self.likes),
        )

    def hears(self, reader, id):
        item = self.items[id]
        involved = [
            item.author,
            item.answered,
            item.original and self.items[item.original].author,
        ]
        return self.sees(reader, id) and not any(
            (reader, other) in self.mutes or self.blocked(reader, other) for other in involved
        )

    def passes(self, reader, id, by_tag=False):
        item = self.items[id]
        if not self.hears(reader, id):
            return False
        if item.author == reader:
            return True
        if self.follows(reader, item.author):
            options = self.ties[reader, item.author].options
        elif by_tag and item.visibility == "public" and "#tag" in item.text:
            options = {"daily_cap": 0}
        else:
            return False
        if item.original and not options["shows_reposts"]:
            return False
        if 0 < options["daily_cap"] < item.place:
            return False
        if options["daily_cap"] and item.answered not in (None, reader, item.author):
            return False
        return item.answered in (None, reader, item.author) or self.follows(reader, item.answered)

    def passes_through(self, reader, id, topic):
        if not (self.hears(reader, id) and self.is_in(reader, topic)):
            return False
        if reader == topic:
            return True
        cap = self.ties[reader, topic].options["daily_cap"]
        return (reader, topic) not in self.mutes and not 0 < cap < self.items[id].sent[topic]

    def ways(self, reader, id, by_tag=False):
        """The accounts through which a post comes to a reader: its author, and then its topics."""
        item = self.items[id]
        topics = [each for each in item.sent if self.passes_through(reader, id, each)]
        return [item.author, *topics] if self.passes(reader, id, by_tag) else topics

    def way_home(self, reader, id):
        """The first of those that no exclusive list has, if there is one."""
        set_aside = self.members if reader in self.exclusive else ()
        ways = self.ways(reader, id, reader in self.tag_followers)
        return next((each for each in ways if (reader, each) not in set_aside), None)

    def without_repeats(self, ids):
        def is_repeat(id):
            item = self.items[id]
            return item.original and any(
                other < id
                and item.original in (other, self.items[other].original)
                and self.items[other].time >= item.time - timedelta(days=7)
                for other in ids
            )

        return [id for id in ids if not is_repeat(id)]

    def where(self, test):
        """No feed has a message."""
        posts = (id for id, item in self.items.items() if item.visibility != "direct")
        return [id for id in sorted(posts, reverse=True) if test(id, self.items[id])]

    def home(self, reader):
        ids = self.where(lambda id, item: self.way_home(reader, id))
        return self.unfiltered(reader, self.without_repeats(ids))

    def unfiltered(self, reader, ids):
        def is_hidden(item):
            shown = self.items.get(item.original, item)
            said = [shown, *([self.items[shown.quoted]] if self.sees(reader, shown.quoted) else [])]
            return reader != shown.author and any(
                "Hello" in each.text and each.author != reader for each in said
            )

        return [id for id in ids if not (reader in self.filterers and is_hidden(self.items[id]))]

    def found(self, viewer, word):
        return [
            id
            for id, item in sorted(self.items.items(), reverse=True)
            if word in item.text
            and self.sees(viewer, id)
            and (viewer, item.author) not in self.mutes
            and (item.author == viewer or item.author not in self.unsearchable)
        ]

    def responders(self, reader, id):
        """Those of the reader's follows whom the reader can see responding to a post."""
        people = {account for account, post in self.likes if post == id} | {
            item.author
            for other, item in self.items.items()
            if id in (item.parent, item.original, item.quoted)
            and item.visibility != "direct"
            and self.sees(reader, other)
        }
        unheard = self.mutes.keys() | (self.members if reader in self.exclusive else set())
        heard = {each for each in people if (reader, each) not in unheard}
        return {each for each in heard if self.follows(reader, each)} - {self.items[id].author}

    def mutuals(self, reader):
        authors = {reader, *(id for id in self.followers(reader) if self.follows(reader, id))}
        return [id for id in self.home(reader) if self.way_home(reader, id) in authors]

    def listed(self, reader):
        ids = self.where(
            lambda id, item: any((reader, each) in self.members for each in self.ways(reader, id))
        )
        return self.unfiltered(reader, self.without_repeats(ids))

    def posts_of(self, account):
        return self.where(lambda id, item: account in (item.author, *item.sent))

    def profile(self, viewer, author):
        if self.blocked(viewer, author) or self.is_shut_out(viewer, author):
            return []
        return self.unfiltered(viewer, [n for n in self.posts_of(author) if self.sees(viewer, n)])

    def public(self, viewer):
        ids = self.where(
            lambda id, item: (
                item.visibility == "public"
                and not item.original
                and item.answered in (None, item.author)
                and self.hears(viewer, id)
            )
        )
        return self.unfiltered(viewer, ids)

    def tagged(self, viewer, tag):
        ids = self.where(
            lambda id, item: (
                item.visibility == "public" and f"#{tag}" in item.text and self.hears(viewer, id)
            )
        )
        return self.unfiltered(viewer, ids)
