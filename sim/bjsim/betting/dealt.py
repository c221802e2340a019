"""Prices the ramps that a run's tallies cannot: each of those is dealt."""

from collections.abc import Callable

from bjsim.answers.betting import PricedRamp
from bjsim.answers.run_page import RunRecord
from bjsim.betting.pricing import Pricer
from bjsim.inputs.numbers import Number
from bjsim.options.money import Stakes
from bjsim.player.ramps import Ramp


class DealingPricer(Pricer):
    """A pricer that deals a ramp where bets change more than the money.

    Under cover a bet hangs on the rounds before it, and other spots than the run's take other cards.
    `deal` plays the run's game again for a ramp and a cut, with the cover if the player `has_cover`.
    """

    def __init__(
        self,
        run: RunRecord,
        stakes: Stakes,
        penetration: Number | None,
        deal: Callable[[Ramp, int | str | None], RunRecord],
        *,
        has_cover: bool,
    ) -> None:
        super().__init__(run, stakes, penetration)
        self._deal = deal
        self.has_cover = has_cover
        self._dealt: dict[Ramp, Pricer] = {}

    def priced(
        self, ramp: Ramp, unit: float, bankroll: float | None, kelly: float | None, *, fitted: bool = False
    ) -> PricedRamp:
        if not self.has_cover and (self._spots_of(ramp) == self._odds.spots).all():
            return super().priced(ramp, unit, bankroll, kelly, fitted=fitted)
        self.has_dealt = True
        if ramp not in self._dealt:
            self._dealt[ramp] = Pricer(self._deal(ramp, self._game.penetration), self.stakes)
        return self._dealt[ramp].priced(ramp, unit, bankroll, kelly)
