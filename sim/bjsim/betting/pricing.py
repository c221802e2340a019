"""Prices any bets on a counted run's game, and finds the best, with no more dealing."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from bjsim.answers.betting import Exposure, PricedRamp
from bjsim.answers.figures import CountRow, Earnings, Quality, Statistics
from bjsim.answers.run_page import RunRecord
from bjsim.betting.odds import Odds
from bjsim.betting.ruin import lifetime_ruin, lifetime_ruin_error
from bjsim.betting.search import CountTerms, Limits, best_bets
from bjsim.defaults import USUAL_KELLY
from bjsim.display.money import whole_dollars
from bjsim.engine.kernel.memory import Array
from bjsim.errors import InputError
from bjsim.inputs.numbers import Number
from bjsim.options.money import Sizing, Stakes
from bjsim.player.ramps import FLAT, Ramp, RampStep
from bjsim.player.systems import bends_bets
from bjsim.rulebook.rules import check_room, read_cut


class Pricer:
    """One counted game at one cut, ready to be bet in any way."""

    def __init__(self, run: RunRecord, stakes: Stakes, penetration: Number | None = None) -> None:
        self._run = run
        self._stakes = stakes
        self._player = run.asked.player
        game = run.asked.game
        own = game.penetration or 0
        cut = own if penetration is None else read_cut(penetration, game.description.cards)
        if cut > own:
            raise InputError(f"This run was cut at {own} cards, so it does not hold a cut at {cut}. Run that game.")
        if cut < own and run.tables.by_depth is None:
            raise InputError(f"This result was saved by bjsim 1.0, and holds only its own cut at {own}. Run it again.")
        self._game = replace(game, penetration=cut or None)
        self._odds = Odds.of(run, cut)
        self._walks = None if run.tables.walks is None else sum(run.tables.walks[:cut]) / float(self._odds.rounds.sum())

    def best(self, sizing: Sizing, share_of_the_risk: float = 1) -> PricedRamp:
        """Return the ramp that wins most within the sizing, or within only a share of the risk that it allows."""
        odds = self._odds
        usual = self._player.spots
        kelly = sizing.kelly or USUAL_KELLY
        allowed = None if sizing.bankroll is None else kelly * sizing.bankroll / sizing.chip * share_of_the_risk
        limits = Limits(*sizing.bets_in_chips(), sizing.spread.spread, allowed)
        first_played = -math.inf if sizing.sit_out_below is None else sizing.sit_out_below
        playing = odds.seated & (odds.counts >= first_played)
        if not playing.any():
            raise InputError(f"That sits out every round: the counts end at {odds.counts[-1]}. Give a lower count.")
        choices = np.arange(1, sizing.most_spots + 1) if sizing.most_spots else np.array([usual])
        by_choice = [self._terms(np.full(len(playing), spots)) for spots in choices]
        idle_rounds, idle_hours, *_ = self._terms(np.full(len(playing), usual))[:, ~playing].sum(1)
        idle_hours += self._stakes.hours_walking(self._walks)
        rounds, hours, win, risk = np.stack(by_choice, 2)[:, playing]
        found = best_bets(CountTerms(choices, rounds, hours, win, risk, idle_rounds, idle_hours), limits)
        steps = [RampStep(int(odds.counts[playing][0]) - 1, 0.0)] if first_played > odds.counts[0] else []
        chosen = zip(odds.counts[playing].tolist(), found.bets.tolist(), choices[found.choices].tolist(), strict=True)
        for count, bet, spots in chosen:
            step = RampStep(count, float(bet), 0 if spots == usual else spots)
            if not steps or step[1:] != steps[-1][1:]:
                steps.append(step)
        steps[0] = steps[0]._replace(start=steps[1].start - 1 if len(steps) > 1 else 0)
        priced = self.priced(Ramp(tuple(steps)), sizing.chip, sizing.bankroll, kelly, fitted=True)
        note = ""
        if priced.ev <= 0:
            note = "No ramp within this spread beats the game. Try a wider spread, sitting out, or a deeper cut."
        elif found.merit[0] == 1:
            note = too_risky(sizing)
        within_risk = found.merit[0] == 2 if sizing.bankroll else None
        return replace(priced, note=note, within_risk=within_risk, spread_allowed=limits.spread)

    def priced(
        self, ramp: Ramp, unit: float, bankroll: float | None, kelly: float | None, *, fitted: bool = False
    ) -> PricedRamp:
        """Return what a ramp earns. A Kelly fraction without a bankroll asks for the bankroll."""
        odds = self._odds
        run = self._run
        player = self._player
        bets = self._bets_of(ramp)
        spots = self._spots_of(ramp)
        terms = self._terms(spots)
        rounds, hours, win, risk = terms / math.fsum(terms[0])
        ev = math.fsum(win * bets)
        error = odds.error_of(bets * spots / odds.spots * rounds / odds.frequency)
        sd = math.sqrt(max(math.fsum(risk * bets**2) - ev**2, 0))
        is_same_cut = self._game.penetration == run.asked.game.penetration
        is_as_dealt = is_same_cut and player.count is not None and player.ramp == ramp
        if is_as_dealt and not fitted and run.figures.estimator == "expected":
            # Which also has the luck of the counts taken out.
            ev = run.figures.ev
            error = run.figures.ev_se
        mean_bet = math.fsum(rounds * bets * spots)
        if is_as_dealt and bends_bets(player.cover):
            ev = run.figures.ev
            error = run.figures.ev_se
            sd = run.figures.sd or 0
            mean_bet = run.figures.mean_bet
        walks = self._walks and self._walks / math.fsum(terms[0])
        money = Earnings.of(replace(self._stakes, unit=unit), ev, sd, math.fsum(hours), walks)
        quality = Quality.of(ev, sd)
        return PricedRamp(
            game=self._game,
            player=replace(player, ramp=ramp if player.count else FLAT, side_bet=(), side_ramp=FLAT),
            seed=run.asked.seed,
            estimator=run.figures.estimator,
            partial=run.asked.partial,
            rounds=int(odds.rounds.sum()),
            ramp=str(ramp),
            ev=ev,
            ev_se=error,
            sd=sd,
            quality=quality,
            mean_bet=mean_bet,
            played_rate=math.fsum(rounds[bets > 0]),
            money=money,
            hours_to_n0=quality.n0 and quality.n0 / money.rounds_per_hour,
            exposure=exposure(ev, error, sd, money, bankroll, kelly),
            by_count=self._by_count(rounds, risk / rounds, bets, spots),
        )

    def _bets_of(self, ramp: Ramp) -> Array:
        """Return the bet on each spot, for each row of the odds."""
        return np.where(self._odds.seated, [ramp.bet(count) for count in self._odds.counts.tolist()], 0.0)

    def _spots_of(self, ramp: Ramp) -> Array:
        """Return the spots that are dealt, for each row of the odds."""
        usual = self._player.spots
        wanted = [ramp.step(count).spots or usual for count in self._odds.counts.tolist()]
        return np.where(self._bets_of(ramp) > 0, wanted, usual)

    @cached_property
    def _spot_correlation(self) -> float:
        from bjsim.betting.spots import spot_correlation

        return spot_correlation(self._run)

    def _terms(self, spots: Array) -> Array:
        """Return the rounds, hours, win and risk of each row, when it is played on so many spots."""
        odds = self._odds
        others = self._player.others
        check_room(self._game.decks, others + int(spots.max()))
        together = self._spot_correlation if (spots != odds.spots).any() else 0.0
        # A round takes cards in proportion to its hands, the dealer's among them. So more spots mean fewer rounds.
        rounds = odds.frequency * (others + odds.spots + 1) / (others + spots + 1)
        hours = rounds * [self._stakes.hours_a_round(own, others) for own in spots.tolist()]
        risk = spots * (1 + (spots - 1) * together) / (odds.spots * (1 + (odds.spots - 1) * together))
        return np.array([rounds, hours, rounds * odds.ev * spots / odds.spots, rounds * odds.square * risk])

    def _by_count(self, rounds: Array, squares: Array, bets: Array, spots: Array) -> list[CountRow]:
        odds = self._odds
        by_count = []
        for count in np.unique(odds.counts).tolist():
            rows = np.flatnonzero(odds.counts == count)
            # The seated rounds', if there were any.
            row = rows[0]
            frequency = math.fsum(rounds[rows])
            known = odds.rounds[row] > 1
            scale = spots[row] / odds.spots[row]
            risk = squares[row] / odds.square[row] if odds.square[row] else 1
            spread = Statistics(
                rounds=int(odds.rounds[rows].sum()),
                ev=float(odds.ev[row] * scale),
                ev_se=float(odds.error[row] * scale) if known else None,
                sd=float(odds.sd[row] * math.sqrt(risk)) if known else None,
            )
            played = math.fsum(rounds[rows][bets[rows] > 0]) / frequency
            bet = float(bets[row])
            own = int(spots[row])
            by_count.append(
                CountRow(true_count=count, spread=spread, frequency=frequency, bet=bet, spots=own, played_rate=played)
            )
        return by_count


def too_risky(sizing: Sizing) -> str:
    """Return the note on a ramp that wins, but is over the risk."""
    return (
        f"Even with a least bet of {whole_dollars(sizing.bets_in_chips()[0] * sizing.chip)}, this bankroll is too "
        "small for that risk. This is the least risky ramp. Bring more money, or find a lower minimum."
    )


def exposure(
    ev: float, error: float | None, sd: float, money: Earnings, bankroll: float | None, kelly: float | None
) -> Exposure:
    """Return what some bets do to a bankroll. `ev`, its `error` and `sd` are in units a round."""
    if bankroll is None and kelly is not None and ev > 0:
        bankroll = money.unit * sd**2 / (ev * kelly)
    if bankroll is None:
        return Exposure()
    units = bankroll / money.unit
    price_of_risk = (money.sd_per_hour or 0) ** 2 / (2 * (kelly or USUAL_KELLY) * bankroll)
    return Exposure(
        bankroll=bankroll,
        ruin=lifetime_ruin(units, ev, sd),
        ruin_se=None if error is None else lifetime_ruin_error(units, ev, sd, error),
        kelly=sd**2 / (ev * units) if ev > 0 else None,
        certainty_equivalent=money.win_per_hour - price_of_risk,
    )
