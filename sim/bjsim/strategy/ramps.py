"""Bet ramps: how many units to bet at each count."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from bjsim.errors import InputError
from bjsim.inputs.files import plain
from bjsim.inputs.numbers import exact, whole
from bjsim.strategy.indices import MOST_INDEX

MOST_UNITS = 10**6
RampLike: TypeAlias = str | Mapping[int, float]


class Ramp(NamedTuple):
    """Each bet holds from its count up to the next; the first holds below too."""

    steps: tuple[tuple[int, float], ...] = ((0, 1.0),)

    @classmethod
    def parse(cls, ramp: RampLike) -> "Ramp":
        """Read `"0:1,1:2,2:4"` or `{0: 1, 1: 2, 2: 4}`."""
        if isinstance(ramp, str):
            parts = re.findall(r"[^\s,;+][^\s,;+]*", re.sub(r"\s*:\s*\+?", ":", plain(ramp)))
        else:
            parts = [f"{count}:{bet}" for count, bet in ramp.items()]
        steps: dict[int, float] = {}
        for number, part in enumerate(parts, 1):
            place = f"Step {number} of the ramp, {part!r}"
            if part.count(":") != 1:
                raise InputError(f"{place}, is not count:bet. Write a ramp like 0:1,1:2,2:4.")
            count = whole(part.split(":")[0], f"{place}: the count", -MOST_INDEX, MOST_INDEX)
            bet = exact(part.split(":")[1], f"{place}: the bet", "4")
            if not 0 <= bet <= MOST_UNITS:
                raise InputError(f"{place}: a bet is from 0 (sit out) to {MOST_UNITS:,} units.")
            if count in steps:
                raise InputError(f"{place}: the count {count} already has a bet. Keep one.")
            steps[count] = float(bet)
        if not any(steps.values()):
            raise InputError("The ramp never bets. Write a ramp like 0:1,1:2,2:4.")
        return cls(tuple(sorted(steps.items())))

    def bet(self, count: int) -> float:
        return next((bet for start, bet in reversed(self.steps) if start <= count), self.steps[0][1])

    def __str__(self) -> str:
        return ",".join(f"{count}:{bet:.12g}" for count, bet in self.steps)
