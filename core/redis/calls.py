"""What is sent to the cache."""

from collections.abc import Sequence
from typing import NamedTuple

# Lua's `unpack` fails near 8,000 values, and one long command holds up every other client.
COMMAND_SIZE = 500


class Call(NamedTuple):
    """A command, split so that its keys can be given the prefix. Each key has a hash tag."""

    head: Sequence[str | int]
    keys: Sequence[str] = ()
    arguments: Sequence[str | bytes | int] = ()
    per_key: int | None = None
    """Set if it treats each key alone: how many of the last arguments belong to each."""

    def apart(self) -> list["Call"]:
        """One call for each key, if it allows that. In a cluster, a call has one hash tag."""
        if (each := self.per_key) is None:
            return [self]
        head = (*self.head[:2], 1) if self.head[0] == "EVAL" else self.head
        split = len(self.arguments) - each * len(self.keys)
        shared, own = self.arguments[:split], self.arguments[split:]
        return [
            Call(head, [key], [*shared, *own[n * each : (n + 1) * each]])
            for n, key in enumerate(self.keys)
        ]


class Script:
    """Lua, for steps that must not be interleaved. Sent whole, so a new server needs no set-up."""

    def __init__(self, source: str, *, per_key: int | None = None) -> None:
        self.source = "\n".join(map(str.strip, source.strip().splitlines()))
        self.per_key = per_key

    def __call__(self, keys: Sequence[str], *arguments: str | bytes | int) -> Call:
        return Call(("EVAL", self.source, len(keys)), keys, arguments, self.per_key)
