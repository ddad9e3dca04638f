"""What the writes that were answered must have left."""

from dataclasses import dataclass, field

FollowKey = tuple[int, int]


@dataclass
class Truth:
    following: set[FollowKey] = field(default_factory=set)
    requested: set[FollowKey] = field(default_factory=set)
    blocking: set[FollowKey] = field(default_factory=set)
    muting: set[FollowKey] = field(default_factory=set)

    def apply(self, verb: str, a: int, b: int, *, locked: bool) -> int:
        """Make the write, and return the status that it must be answered with."""
        out, back = (a, b), (b, a)
        if verb == "follow":
            if self.is_blocked(a, b):
                return 403
            (self.requested if locked and out not in self.following else self.following).add(out)
        elif verb == "authorize":
            if back not in self.requested and back not in self.following:
                return 404
            self.requested.discard(back)
            self.following.add(back)
        elif verb == "reject" and back in self.following:
            return 404
        elif verb in ("block", "mute"):
            (self.blocking if verb == "block" else self.muting).add(out)
        ended = {
            "unfollow": [(self.following, out), (self.requested, out)],
            "remove_from_followers": [(self.following, back)],
            "reject": [(self.requested, back)],
            "block": [
                (ties, ends) for ties in (self.following, self.requested) for ends in (out, back)
            ],
            "unblock": [(self.blocking, out)],
            "unmute": [(self.muting, out)],
        }
        for table, ends in ended.get(verb, []):
            table.discard(ends)
        return 200

    def is_blocked(self, a: int, b: int) -> bool:
        return bool(self.blocking & {(a, b), (b, a)})

    def is_in_home(self, author: int, reader: int) -> bool:
        return author == reader or (reader, author) in self.following - self.muting

    def would_change(self, verb: str, a: int, b: int, *, locked: bool) -> bool:
        pair = {(a, b), (b, a)}
        trial = Truth(*(table & pair for table in vars(self).values()))
        trial.apply(verb, a, b, locked=locked)
        return vars(trial) != {k: v & pair for k, v in vars(self).items()}

    def relationship(self, a: int, b: int) -> dict[str, bool]:
        out, back = (a, b), (b, a)
        return {
            "following": out in self.following,
            "followed_by": back in self.following,
            "requested": out in self.requested,
            "requested_by": back in self.requested,
            "blocking": out in self.blocking,
            "blocked_by": back in self.blocking,
            "muting": out in self.muting,
        }
