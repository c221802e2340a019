"""Prices the ramps that a run's tallies cannot: each of those is dealt."""

from collections.abc import Callable
from dataclasses import replace

from bjsim.answers.betting import PricedRamp
from bjsim.answers.run_page import RunRecord
from bjsim.betting.pricing import Pricer, too_risky
from bjsim.defaults import USUAL_KELLY
from bjsim.inputs.numbers import Number
from bjsim.options.money import Sizing, Stakes
from bjsim.player.ramps import Ramp

_MOST_TRIES = 5
_NEAR_ENOUGH = 0.06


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
        deal: Callable[[Ramp, int | None], RunRecord],
        *,
        has_cover: bool,
    ) -> None:
        super().__init__(run, stakes, penetration)
        self._deal = deal
        self._has_cover = has_cover
        self._dealt: dict[Ramp, Pricer] = {}

    def priced(
        self, ramp: Ramp, unit: float, bankroll: float | None, kelly: float | None, *, fitted: bool = False
    ) -> PricedRamp:
        if not self._has_cover and (self._spots_of(ramp) == self._odds.spots).all():
            return super().priced(ramp, unit, bankroll, kelly, fitted=fitted)
        if ramp not in self._dealt:
            self._dealt[ramp] = Pricer(self._deal(ramp, self._game.penetration), self._stakes)
        return self._dealt[ramp].priced(ramp, unit, bankroll, kelly)

    def best(self, sizing: Sizing, share_of_the_risk: float = 1) -> PricedRamp:
        """Fit a ramp to the run's tallies. If it has to be dealt, fit again for the risk that it turns out to have."""
        tries = []
        allowed = sizing.kelly or USUAL_KELLY
        for _ in range(_MOST_TRIES):
            priced = super().best(sizing, share_of_the_risk)
            if not self._dealt:
                return priced
            tries.append(priced)
            if sizing.bankroll is None or not priced.exposure.kelly:
                break
            room = allowed / priced.exposure.kelly
            if 1 <= room <= 1 + _NEAR_ENOUGH:
                break
            share_of_the_risk *= room / (1 + _NEAR_ENOUGH / 2)
        risks = [(one.exposure.kelly, one) for one in tries if one.exposure.kelly]
        if not risks:
            return replace(tries[0], within_risk=False if sizing.bankroll else None)
        if within := [one for kelly, one in risks if kelly <= allowed]:
            return replace(max(within, key=lambda one: one.money.win_per_hour), within_risk=True, note="")
        return replace(min(risks, key=lambda one: one[0])[1], within_risk=False, note=too_risky(sizing))
