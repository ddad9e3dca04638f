"""A figure by day, laid out for `core/chart.html`."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

STEP, HEIGHT = 20, 100


class Mark(NamedTuple):
    day: date
    value: int
    x: int
    y: int
    height: int


@dataclass(frozen=True)
class Chart:
    values: Mapping[date, int]
    is_line: bool = False
    """Bars stand on zero. A line starts from its lowest value, so that small changes show."""

    @cached_property
    def low(self) -> int:
        return max(min(*self.values.values(), self.high - 1), 0) if self.is_line else 0

    @cached_property
    def high(self) -> int:
        return max(1, *self.values.values())

    @property
    def width(self) -> int:
        return STEP * len(self.values)

    @cached_property
    def marks(self) -> list[Mark]:
        return [
            Mark(day, value, STEP * number, HEIGHT - height, height)
            for number, (day, value) in enumerate(self.values.items())
            for height in [round(HEIGHT * (value - self.low) / (self.high - self.low))]
        ]
