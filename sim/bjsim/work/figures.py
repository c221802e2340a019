"""From the engine's tallies to the figures and tables of a result."""

import math
from typing import Any

import numpy as np

from bjsim.answers.saved import Records, rules_figures
from bjsim.confidence import quality, spread_of
from bjsim.engine.kernel import memory
from bjsim.engine.kernel.memory import Array
from bjsim.engine.runner.chunks import Job
from bjsim.engine.runner.sums import Sums, ratio
from bjsim.player.ramps import Stance
from bjsim.rulebook.rules import game_of
from bjsim.work.seating import play_figures
from bjsim.work.side_figures import side_figures


class Tallied:
    """One seating's part of a run."""

    def __init__(self, job: Job, sums: Sums, place: int = 0) -> None:
        self._job, self._sums, self._place = job, sums, place
        self.seating, self._tally = job.seatings[place], sums.tallies[place]
        program = job.compiled[place].program
        self._unit, self._nets = program.unit, np.arange(-program.most_net, program.most_net + 1)
        self._by_stance = self._tally.by_stance if self.seating.counter else self._tally.outcomes[None]
        self._stances = self.seating.plan.stances
        self.rounds_by_stance: Array = self._by_stance.sum(1)
        self.rounds = int(self.rounds_by_stance.sum())

    def figures(self) -> dict[str, Any]:
        """The headline figures."""
        seating, outcomes = self.seating, self._outcomes()
        ev, error = self._sums.estimate(self._job, self._place)
        total, squares = (math.fsum(net**power * rounds for net, rounds in outcomes.items()) for power in (1, 2))
        sd = spread_of(self.rounds, total, squares)["sd"]
        mean_bet = self._mean([stance.bet * stance.spots for stance in self._stances])
        figures = rules_figures(seating.rules) | play_figures(seating)
        figures |= {
            "estimator": "expected" if seating.expected else "plain",
            "rounds": self.rounds,
            "shoes": self._sums.shoes,
            "ev": ev,
            "ev_se": error,
            "sd": sd,
            "house_edge": _share(-ev, mean_bet),
            "mean_bet": mean_bet,
            **quality(ev, sd),
            **self._rates(),
        }
        if seating.plan.spots_dealt[0] == seating.plan.spots_dealt[-1] > 1:
            figures |= self._spot_figures(seating.plan.spots_dealt[0])
        if counter := seating.counter:
            figures["flat_ev"], figures["flat_ev_se"] = self._sums.estimate(self._job, self._place, flat=True)
            figures["mean_spots"] = self._mean([stance.spots for stance in self._stances])
            figures["betting_correlation"], figures["insurance_correlation"] = counter.correlations()
            figures["by_count"] = self._by_count()
        if seating.side_bets:
            figures |= side_figures(self._job, self._sums, self._place, self.rounds_by_stance, total, squares)
        return figures

    def upcard_records(self) -> Records:
        """For a flat bet on each spot, from the real outcomes."""
        names = game_of(self.seating.rules).starting_columns.names
        return [
            {"upcard": name, **self._spread(*sums[:3]), **_bust_rates(sums)}
            for name, sums in zip(names, self._cells().sum(0).tolist(), strict=True)
        ]

    def tables(self) -> dict[str, Any]:
        """The tables of a single seating's run."""
        game, sums = game_of(self.seating.rules), self._sums
        by_hand = [
            {"hand": hand, "upcard": name, **self._spread(*sums[:3])}
            for hand, row in zip(game.starting_names, self._cells().tolist(), strict=True)
            for name, sums in zip(game.starting_columns.names, row, strict=True)
        ]
        outcomes = [{"net": net, "rounds": n, "frequency": n / self.rounds} for net, n in self._outcomes().items()]
        final = sums.estimate(self._job, 0)
        earlier = [moments for moments in sums.trace if moments[0, 1] < sums.rounds]
        points = [(int(one[0, 1]), final if final.error == 0 else ratio(one, 1, 2, self._unit)) for one in earlier]
        convergence = [{"rounds": n, "ev": ev, "ev_se": error} for n, (ev, error) in (*points, (self.rounds, final))]
        tables = {
            "by_upcard": self.upcard_records(),
            "by_hand": by_hand,
            "outcomes": outcomes,
            "convergence": convergence,
        }
        return tables | self.depth_tables() if self.seating.counter else tables

    def depth_tables(self) -> dict[str, Any]:
        """Sums in bets, by the cards dealt before a round and the stance that met it: every shallower cut is in
        them.
        """
        sums = self._tally.by_depth
        depth, stance = np.nonzero(sums[..., memory.ROUNDS])
        rounds, net, squares = sums[depth, stance].T
        score, score_squares = self._tally.scores[depth, stance].T if self.seating.expected else (net, squares)
        columns = {
            "depth": depth,
            "stance": stance,
            "rounds": rounds,
            "net": net / self._unit,
            "squares": squares / self._unit**2,
            "score": score / self._unit,
            "score_squares": score_squares / self._unit**2,
        }
        return {
            "stances": [one._asdict() for one in self._stances],
            "by_depth": {name: column.tolist() for name, column in columns.items()},
        }

    def _mean(self, by_stance: list[float]) -> float:
        return math.fsum(np.array(by_stance) * self.rounds_by_stance) / self.rounds

    def _rates(self) -> dict[str, float | None]:
        """Over the rounds that had a bet."""
        played = self._by_stance[[stance.bet > 0 for stance in self._stances]].sum(0)
        rounds, sums = int(played.sum()), (self._tally.by_cell.sum(0) - self._tally.unplayed[0]).tolist()
        rates: dict[str, float | None] = {"played_rate": rounds / self.rounds}
        for name, sign in (("win_rate", 1), ("push_rate", 0), ("loss_rate", -1)):
            rates[name] = _share(int(played[np.sign(self._nets) == sign].sum()), rounds)
        return rates | {"blackjack_rate": _share(sums[memory.NATURALS], rounds), **_bust_rates(sums)}

    def _spot_figures(self, spots: int) -> dict[str, float | None]:
        if self.rounds < 2:
            return {"spot_variance": None, "spot_covariance": None}
        own = self._spread(*self._tally.by_cell.sum(0)[:3].tolist())["sd"] ** 2
        whole = self._spread_of_nets(self._tally.outcomes)["sd"] ** 2
        return {"spot_variance": own, "spot_covariance": (whole / spots - own) / (spots - 1)}

    def _cells(self) -> Array:
        """[starting hand, upcard, column]."""
        game = game_of(self.seating.rules)
        hands, upcards = len(game.starting_names), len(game.starting_columns.names)
        return self._tally.by_cell[1 : 1 + hands * upcards].reshape(hands, upcards, -1)

    def _outcomes(self) -> dict[float, int]:
        """Rounds by their net result, at the bets that were made."""
        outcomes: dict[float, int] = {}
        for stance, counts in zip(self._stances, self._by_stance, strict=True):
            for units, rounds in zip(self._nets[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True):
                net = round(stance.bet * units / self._unit, 9) + 0.0
                outcomes[net] = outcomes.get(net, 0) + rounds
        return dict(sorted(outcomes.items()))

    def _by_count(self) -> Records:
        """For the counts that came up. Where some rounds were watched on other spots, the EV is the seated rounds'."""
        came_up: dict[int, list[tuple[int, Stance]]] = {}
        for row in np.flatnonzero(self.rounds_by_stance).tolist():
            came_up.setdefault(self._stances[row].true_count, []).append((row, self._stances[row]))
        records = []
        for count, stances in sorted(came_up.items()):
            first = stances[0][1]
            alike = [row for row, stance in stances if stance.spots == first.spots]
            real = estimate = self._spread_of_nets(self._by_stance[alike].sum(0))
            if self.seating.expected:
                scores = self._tally.scores[:, alike].reshape(-1, 2)
                estimate = self._spread(real["rounds"], math.fsum(scores[:, 0]), math.fsum(scores[:, 1]))
            rounds = int(sum(self.rounds_by_stance[row] for row, _ in stances))
            played = int(sum(self.rounds_by_stance[row] for row, stance in stances if stance.bet))
            record = {"true_count": count, **real, "rounds": rounds, "ev": estimate["ev"], "ev_se": estimate["ev_se"]}
            records.append(
                record
                | {
                    "frequency": rounds / self.rounds,
                    "bet": first.bet,
                    "spots": first.spots,
                    "played_rate": played / rounds,
                }
            )
        return records

    def _spread_of_nets(self, counts: Array) -> dict[str, Any]:
        """In Python's integers, which cannot overflow."""
        seen = list(zip(self._nets[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True))
        return self._spread(*(sum(net**power * rounds for net, rounds in seen) for power in range(3)))

    def _spread(self, rounds: int, units: float, squares: float) -> dict[str, Any]:
        return spread_of(rounds, units / self._unit, squares / self._unit**2)


def _bust_rates(sums: list[int]) -> dict[str, float | None]:
    return {
        "player_bust_rate": _share(sums[memory.BUSTS], sums[memory.HANDS]),
        "dealer_bust_rate": _share(sums[memory.DEALER_BUSTS], sums[memory.DEALER_PLAYED]),
    }


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
