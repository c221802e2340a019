"""`best_ramp` and `price_ramp`: bets for a counted result's game, with no more dealing."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from bjsim.answers.betting import Betting
from bjsim.answers.loading import load
from bjsim.answers.result import Result, counted_document
from bjsim.answers.saved import rules_figures, rules_from
from bjsim.betting.earnings import hours_a_round, money_figures, read_pace
from bjsim.betting.odds import Odds
from bjsim.betting.ruin import lifetime_ruin, lifetime_ruin_error
from bjsim.betting.search import CountTerms, best_bets
from bjsim.betting.sizing import Bounds, read_kelly, read_sizing, read_table_limits
from bjsim.confidence import quality
from bjsim.display.money import whole_dollars
from bjsim.engine.kernel.memory import Array
from bjsim.errors import InputError, warn
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, amount
from bjsim.player.ramps import Ramp, RampLike, RampStep
from bjsim.rulebook.rules import check_seats, with_overrides
from bjsim.work.options import Sizing, accepts, check_names, take

_NAMING = ("strategy", "count", "indices", "balanced", "others", "spots", "seed", "estimator", "partial")
_MOVING = ("side_count", "enter", "leave", "abandon")
_FIT_ERROR = 0.05  # of the EV. With more, the fit follows the noise, and its SCORE is off by a tenth or more


class Pricer:
    """One counted game at one cut, ready to be bet in any way."""

    def __init__(self, document: dict[str, Any], penetration: Number | None, rounds_per_hour: Number | None) -> None:
        self._document, self._pace = document, read_pace(rounds_per_hour)
        self.rules = with_overrides(rules_from(document), penetration=penetration)
        cut, own = self.rules.cut or 0, document["penetration"]
        if cut > own:
            raise InputError(
                f"This run was cut at {own} cards, so it does not hold a cut at {cut}. Run the deeper game."
            )
        if cut < own and "by_depth" not in document["tables"]:
            raise InputError(f"This result was saved by bjsim 1.0, and holds only its own cut at {own}. Run it again.")
        self._odds = Odds.of(document, cut)
        if document.get("side_bets"):
            warn("The ramp is for the main bet alone: this result's side bets are left out.")

    def best(self, bounds: Bounds) -> Betting:
        odds, usual = self._odds, self._document["spots"]
        playing = odds.seated & (odds.counts >= bounds.sit_out_below)
        if not playing.any():
            raise InputError(f"That sits out every round: the counts end at {odds.counts[-1]}. Give a lower count.")
        choices = np.arange(1, bounds.most_spots + 1) if bounds.most_spots else np.array([usual])
        by_choice = [self._terms(np.full(len(playing), spots)) for spots in choices]
        idle_rounds, idle_hours, *_ = self._terms(np.full(len(playing), usual))[:, ~playing].sum(1)
        rounds, hours, win, risk = np.stack(by_choice, 2)[:, playing]
        found = best_bets(CountTerms(choices, rounds, hours, win, risk, idle_rounds, idle_hours), bounds.limits)
        steps = [RampStep(int(odds.counts[playing][0]) - 1, 0.0)] if bounds.sit_out_below > odds.counts[0] else []
        for count, bet, spots in zip(
            odds.counts[playing].tolist(), found.bets.tolist(), choices[found.choices].tolist(), strict=True
        ):
            step = RampStep(count, float(bet), 0 if spots == usual else spots)
            if not steps or step[1:] != steps[-1][1:]:
                steps.append(step)
        steps[0] = steps[0]._replace(start=steps[1].start - 1 if len(steps) > 1 else 0)
        figures = self.figures(Ramp(tuple(steps)), bounds.chip, bounds.bankroll, bounds.kelly, fitted=True)
        if figures["ev"] <= 0:
            figures["note"] = (
                "No ramp within this spread beats the game. Try a wider spread, sitting out, or a deeper cut."
            )
        elif found.merit[0] == 1:
            figures["note"] = (
                f"Even with a least bet of {whole_dollars(bounds.limits.lowest * bounds.chip)}, this bankroll is too "
                "small for that risk. This is the least risky ramp. Bring more money, or find a lower minimum."
            )
        return Betting(figures | {"within_risk": found.merit[0] == 2 if bounds.bankroll else None})

    def figures(
        self, ramp: Ramp, unit: float, bankroll: float | None, kelly: float | None, *, fitted: bool = False
    ) -> dict[str, Any]:
        """What a ramp earns. A Kelly fraction without a bankroll asks for the bankroll."""
        odds, document = self._odds, self._document
        steps = [ramp.step(count) for count in odds.counts.tolist()]
        bets = np.array([step.bet for step in steps]) * odds.seated
        spots = np.where(bets > 0, [step.spots or document["spots"] for step in steps], document["spots"])
        terms = self._terms(spots)
        rounds, hours, win, risk = terms / math.fsum(terms[0])
        ev, error = math.fsum(win * bets), odds.error_of(bets * spots / odds.spots * rounds / odds.frequency)
        sd = math.sqrt(max(math.fsum(risk * bets**2) - ev**2, 0))
        if (
            not fitted
            and document["estimator"] == "expected"
            and (str(ramp), self.rules.cut) == (document["ramp"], document["penetration"])
        ):
            ev, error = document["ev"], document["ev_se"]  # which also has the luck of the counts taken out
        if bankroll is None and kelly is not None and ev > 0:
            bankroll = unit * sd**2 / (ev * kelly)
        figures = (
            rules_figures(self.rules)
            | {key: document[key] for key in _NAMING}
            | {key: document.get(key) for key in _MOVING}
        )
        figures |= {
            "rounds": int(odds.rounds.sum()),
            "ramp": str(ramp),
            "ev": ev,
            "ev_se": error,
            "sd": sd,
            **quality(ev, sd),
        }
        figures |= {"mean_bet": math.fsum(rounds * bets * spots), "played_rate": math.fsum(rounds[bets > 0])}
        figures |= money_figures(ev, sd, unit, self._pace or 1 / math.fsum(hours))
        figures["hours_to_n0"] = figures["n0"] and figures["n0"] / figures["rounds_per_hour"]
        figures |= _risk_figures(figures, bankroll, kelly)
        return figures | {"note": "", "by_count": self._by_count(rounds, risk / rounds, bets, spots)}

    @cached_property
    def _spot_correlation(self) -> float:
        from bjsim.betting.spots import spot_correlation

        return spot_correlation(self._document)

    def _terms(self, spots: Array) -> Array:
        """[(rounds, hours, win, risk), row], when each row is played on so many spots."""
        odds, others = self._odds, self._document["others"]
        check_seats(self.rules, others, int(spots.max()))
        together = self._spot_correlation if (spots != odds.spots).any() else 0.0
        # A round takes cards in proportion to its hands, the dealer's among them. So more spots mean fewer rounds.
        rounds = odds.frequency * (others + odds.spots + 1) / (others + spots + 1)
        hours = rounds * [hours_a_round(self._pace, others + own) for own in spots.tolist()]
        risk = spots * (1 + (spots - 1) * together) / (odds.spots * (1 + (odds.spots - 1) * together))
        return np.array([rounds, hours, rounds * odds.ev * spots / odds.spots, rounds * odds.square * risk])

    def _by_count(self, rounds: Array, squares: Array, bets: Array, spots: Array) -> list[dict[str, Any]]:
        odds, records = self._odds, []
        for count in np.unique(odds.counts).tolist():
            rows = np.flatnonzero(odds.counts == count)
            row, frequency = rows[0], math.fsum(rounds[rows])  # the seated rounds', if there were any
            known, scale = odds.rounds[row] > 1, spots[row] / odds.spots[row]
            risk = squares[row] / odds.square[row] if odds.square[row] else 1
            records.append(
                {
                    "true_count": count,
                    "rounds": int(odds.rounds[rows].sum()),
                    "ev": float(odds.ev[row] * scale),
                    "ev_se": float(odds.error[row] * scale) if known else None,
                    "sd": float(odds.sd[row] * math.sqrt(risk)) if known else None,
                    "frequency": frequency,
                    "bet": float(bets[row]),
                    "spots": int(spots[row]),
                    "played_rate": math.fsum(rounds[rows] * (bets[rows] > 0)) / frequency,
                }
            )
        return records


def _risk_figures(figures: dict[str, Any], bankroll: float | None, kelly: float | None) -> dict[str, float | None]:
    if bankroll is None:
        return dict.fromkeys(("bankroll", "ruin", "ruin_se", "kelly", "certainty_equivalent"))
    ev, sd, error, units = figures["ev"], figures["sd"], figures["ev_se"], bankroll / figures["unit"]
    return {
        "bankroll": bankroll,
        "ruin": lifetime_ruin(units, ev, sd),
        "ruin_se": None if error is None else lifetime_ruin_error(units, ev, sd, error),
        "kelly": sd**2 / (ev * units) if ev > 0 else None,
        # The sure wage an hour that is as good, to someone who bets this fraction of Kelly.
        "certainty_equivalent": figures["win_per_hour"] - figures["sd_per_hour"] ** 2 / (2 * (kelly or 0.5) * bankroll),
    }


@accepts(Sizing, rules=False)
def best_ramp(
    result: Result | PathLike,
    spread: Number = 12,
    *,
    penetration: Number | None = None,
    rounds_per_hour: Number = 100,
    **options: Any,
) -> Betting:
    """The best rising ramp in whole chips that the table takes, for a counted result or its folder.

    With a `bankroll` it is the one that wins most within a `kelly` fraction (0.5) or a lifetime risk of `ruin`.
    Without one it has the best SCORE, and its least bet is one chip or the table's minimum. `penetration`
    is any cut up to the result's own.
    """
    bounds = read_sizing(take(Sizing, check_names(options, best_ramp) | {"spread": spread}))
    betting = Pricer(_document(result), penetration, rounds_per_hour).best(bounds)
    warn_if_noisy(betting.to_dict())
    return betting


def price_ramp(
    result: Result | PathLike,
    ramp: RampLike,
    *,
    unit: Number = 10,
    bankroll: Number | None = None,
    rounds_per_hour: Number = 100,
    penetration: Number | None = None,
    kelly: Number | None = None,
    ruin: Number | None = None,
    table_min: Number | None = None,
    table_max: Number | None = None,
) -> Betting:
    """What a ramp earns in a counted result's game. `ruin` or `kelly`, with no `bankroll`, finds the one it needs."""
    steps, size, money, fraction = read_pricing(ramp, unit, bankroll, kelly, ruin, table_min, table_max)
    document = _document(result)
    low, high = document["inputs"]["count_range"]
    for step in steps.steps[1:]:
        if not low < step.start <= high:
            raise InputError(
                f"This result pools the counts beyond {low} and {high}, so it cannot price "
                f"a step at {step.start}. Run the game with that ramp instead."
            )
    figures = Pricer(document, penetration, rounds_per_hour).figures(steps, size, money, fraction)
    if fraction and figures["ev"] <= 0:
        figures["note"] = "This ramp does not beat the game, so no bankroll is enough."
    elif fraction and money and figures["kelly"] > fraction:
        figures["note"] = (
            "That is more risk than you asked for, which takes "
            f"{whole_dollars(math.ceil(money * figures['kelly'] / fraction))}."
        )
    return Betting(figures)


def read_pricing(
    ramp: RampLike,
    unit: Number = 10,
    bankroll: Number | None = None,
    kelly: Number | None = None,
    ruin: Number | None = None,
    table_min: Number | None = None,
    table_max: Number | None = None,
) -> tuple[Ramp, float, float | None, float | None]:
    """The ramp, its unit, the bankroll and the Kelly fraction. Refuses bets that the table would."""
    steps, size = Ramp.parse(ramp), amount(unit, "The unit")
    lowest, highest = read_table_limits(table_min, table_max)
    for step in steps.steps:
        if step.bet and not lowest <= round(step.bet * size, 6) <= highest:
            raise InputError(
                f"The ramp bets {whole_dollars(step.bet * size)} at {step.start:+d}, which "
                "is outside the table's limits."
            )
    return steps, size, None if bankroll is None else amount(bankroll, "The bankroll"), read_kelly(kelly, ruin)


def warn_if_noisy(figures: dict[str, Any], about: str = "This run") -> None:
    """A ramp that is fitted to noise flatters itself."""
    ev, error = figures["ev"], figures["ev_se"]
    if error is not None and (error <= _FIT_ERROR * abs(ev) or ev + 3 * error < 0):
        return
    plain = figures["estimator"] == "plain"
    rounds = (
        1e7
        if plain or error is None
        else figures["rounds"] * min((error / (_FIT_ERROR * abs(ev) + 1e-12)) ** 2, 1e3) * 1.5
    )
    warn(
        f"{about} is too noisy to fit a ramp on: the fit follows its luck, and the EV "
        "and SCORE that it claims are likely "
        f"too high. Run the game with --estimator expected --hands {max(rounds, 1e7):.0e}".replace("e+0", "e").replace(
            "e+", "e"
        )
        + "."
    )


def _document(result: Result | PathLike) -> dict[str, Any]:
    loaded = result if isinstance(result, Result) or hasattr(result, "to_dict") else load(result)
    if not isinstance(loaded, Result):
        raise InputError("A ramp needs a single run with a count. Save one with: bjsim run --count hi-lo --out DIR")
    return counted_document(loaded)
