"""HyperLogLog sketches that are kept elsewhere. Redis only does the arithmetic."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import uuid4

from core.batches import batched
from core.redis import client
from core.redis.calls import COMMAND_SIZE, Call

SCRATCH_SECONDS = 60


class Sketch(NamedTuple):
    registers: bytes
    """12 KB at most, however many it has seen."""
    estimate: int


def merge(sketches: Iterable[bytes], members: Iterable[int]) -> Sketch:
    """One sketch of all that these have seen, and of these members. Raises `Unavailable`."""
    scratch = f"sketch:{{{uuid4().hex}}}"
    whole, part = f"{scratch}:whole", f"{scratch}:part"
    calls = [Call(["PFADD"], [whole]), Call(["EXPIRE"], [whole], [SCRATCH_SECONDS])]
    for registers in sketches:
        calls.append(Call(["SET"], [part], [registers, "EX", SCRATCH_SECONDS]))
        calls.append(Call(["PFMERGE"], [whole, part]))
    calls += [Call(["PFADD"], [whole], batch) for batch in batched(members, COMMAND_SIZE)]
    ending = [Call(["PFCOUNT"], [whole]), Call(["GET"], [whole]), Call(["UNLINK"], [whole, part])]
    *_, estimate, registers, _ = client.run(*calls, *ending)
    return Sketch(registers, estimate)
