"""The rules of relationships in plain Python. It shares no code with the product."""

from dataclasses import dataclass, field
from itertools import count

DEFAULT_OPTIONS = {"shows_reposts": True, "notifies": False, "daily_cap": 0}


class No(Exception):
    """The rules refuse it."""


@dataclass
class Person:
    suspended: bool = False
    locked: bool = False
    hides_lists: bool = False


@dataclass
class Tie:
    approved: bool
    since: int
    options: dict = field(default_factory=DEFAULT_OPTIONS.copy)


class Graph:
    """Lists are dictionaries from an account to when it joined the list."""

    def __init__(self, max_follows, max_blocks):
        self.max_follows, self.max_blocks = max_follows, max_blocks
        self.people, self.ties, self.blocks, self.mutes = {}, {}, {}, {}
        self.quiet_mutes = set()
        self.clock = count()

    def here(self, id):
        return id in self.people and not self.people[id].suspended

    def blocked(self, a, b):
        return (a, b) in self.blocks or (b, a) in self.blocks

    def follows(self, a, b):
        return (a, b) in self.ties and self.ties[a, b].approved and self.here(a) and self.here(b)

    def asks(self, a, b):
        return (a, b) in self.ties and not self.ties[a, b].approved

    def status(self, a, b):
        return [["none", "follower"], ["following", "mutual"]][self.follows(a, b)][
            self.follows(b, a)
        ]

    def follow(self, a, b, options, approved=False):
        if a == b or not (self.here(a) and self.here(b)) or self.blocked(a, b):
            raise No
        if (a, b) not in self.ties:
            if sum(one == a for one, _ in self.ties) >= self.max_follows:
                raise No
            self.ties[a, b] = Tie(False, next(self.clock))
        if approved or not self.people[b].locked:
            self.approve(b, a)
        self.ties[a, b].options |= options

    def unfollow(self, a, b):
        self.ties.pop((a, b), None)

    def remove(self, a, b):
        if not self.asks(b, a):
            self.unfollow(b, a)

    def approve(self, a, b):
        if (b, a) not in self.ties:
            raise No
        if self.asks(b, a):
            self.ties[b, a].approved, self.ties[b, a].since = True, next(self.clock)

    def reject(self, a, b):
        if (b, a) in self.ties and not self.asks(b, a):
            raise No
        self.unfollow(b, a)

    def block(self, a, b):
        self._restrict(self.blocks, a, b)
        self.unfollow(a, b)
        self.unfollow(b, a)

    def unblock(self, a, b):
        self.blocks.pop((a, b), None)

    def mute(self, a, b, hides_notifications):
        self._restrict(self.mutes, a, b)
        (self.quiet_mutes.add if hides_notifications else self.quiet_mutes.discard)((a, b))

    def unmute(self, a, b):
        self.mutes.pop((a, b), None)

    def _restrict(self, table, a, b):
        if a != b and (a, b) not in table:
            if sum(one == a for one, _ in [*self.blocks, *self.mutes]) >= self.max_blocks:
                raise No
            table[a, b] = next(self.clock)

    def configure(self, a, locked, hides_lists):
        self.people[a].locked, self.people[a].hides_lists = locked, hides_lists
        now = next(self.clock)
        for (_, followee), tie in self.ties.items():
            if followee == a and not locked and not tie.approved:
                tie.approved, tie.since = True, now

    def suspend(self, a):
        self.people[a].suspended = True

    def restore(self, a):
        self.people[a].suspended = False

    def delete(self, a):
        del self.people[a]
        for table in (self.ties, self.blocks, self.mutes):
            for ends in [ends for ends in table if a in ends]:
                del table[ends]

    def following(self, a):
        return {b: self.ties[a, b].since for b in self.people if self.follows(a, b)}

    def followers(self, a):
        return {b: self.ties[b, a].since for b in self.people if self.follows(b, a)}

    def own_lists(self, a):
        others = [b for b in self.people if self.here(b)]
        return {
            "received_requests": {b: self.ties[b, a].since for b in others if self.asks(b, a)},
            "sent_requests": {b: self.ties[a, b].since for b in others if self.asks(a, b)},
            "blocked_accounts": {b: self.blocks[a, b] for b in others if (a, b) in self.blocks},
            "muted_accounts": {b: self.mutes[a, b] for b in others if (a, b) in self.mutes},
        }

    def profile_lists(self, viewer, a):
        mine, theirs, fans = self.following(viewer), self.following(a), self.followers(a)
        lists = {
            "followers": fans,
            "following": theirs,
            "mutuals": {b: since for b, since in theirs.items() if b in fans},
            "common_following": {b: since for b, since in mine.items() if b in theirs},
            "followers_you_know": {b: since for b, since in mine.items() if b in fans},
            "new_to_you": {b: since for b, since in theirs.items() if b not in mine},
            "all_following": theirs | mine,
        }
        hidden = viewer != a and (self.people[a].hides_lists or (a, viewer) in self.blocks)
        return {name: {} for name in lists} if hidden else lists
