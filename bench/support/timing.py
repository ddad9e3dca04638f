import time
from collections.abc import Callable, Mapping
from statistics import median
from typing import TypeVar

K = TypeVar("K")


def median_ms(
    cases: Mapping[K, Callable[[], object]], rounds: int, warming: int = 10
) -> dict[K, float]:
    """The cases take turns, so that a noisy moment is shared. The first rounds only warm up."""
    times: dict[K, list[float]] = {name: [] for name in cases}
    for _ in range(rounds + warming):
        for name, case in cases.items():
            started = time.perf_counter()
            case()
            times[name].append(time.perf_counter() - started)
    return {name: 1000 * median(taken[warming:]) for name, taken in times.items()}
