"""Work to time in a warm process. Each version imports this, so it uses only what the manual shows."""

import numpy as np
import pandas as pd

import bjsim

ONE_DECK = "1d,h17,d10,ndas"
_DICE = np.random.default_rng()  # not seeded, so that no cache has seen these charts
_BASIC = bjsim.solve("h17").strategy
_FRAME = _BASIC.to_frame()


def new_charts(number: int) -> list[pd.DataFrame]:
    """Basic, with ten cells changed at random."""
    charts = []
    for _ in range(number):
        codes = _FRAME.to_numpy().copy()
        codes.flat[_DICE.integers(codes.size, size=10)] = _DICE.choice(["H", "S", "Dh"], 10)
        charts.append(pd.DataFrame(codes, _FRAME.index, _FRAME.columns))
    return charts


def solve_a_new_shoe(rules: str, **options: str) -> tuple[float, bjsim.Strategy]:
    """Six decks, less some cards."""
    full = np.array([24] * 9 + [72 if rules == "spanish21" else 96])
    shoe = full - _DICE.multivariate_hypergeometric(full, _DICE.integers(4, 12))
    solution = bjsim.solve(rules, shoe=shoe.tolist(), **options)
    return solution.ev, solution.strategy


def a_counters_trips() -> None:
    counter = {"count": "hi-lo", "indices": "illustrious-18", "ramp": "0:1,1:2,2:4,3:8,4:12", "unit": 25}
    bjsim.risk("h17,ls", penetration="5/6", bankroll=30_000, trips=1000, rounds=20_000, **counter)


def simulate_each(charts: list[pd.DataFrame]) -> None:
    for chart in charts:
        bjsim.simulate("h17", chart, hands=1e5, jobs=1)


def solve_each(charts: list[pd.DataFrame]) -> list[float]:
    return [bjsim.solve("h17", chart).chart_ev for chart in charts]


def basic_as_a_policy(rounds: float) -> None:
    bjsim.simulate("h17", bjsim.Policy(_BASIC.moves, vectorized=True), hands=rounds, jobs=1)


def table_loop(rounds: int) -> None:
    """Hit to 16 at a `Table`, which is less work than looking up a chart."""
    table = bjsim.Table("h17")
    for _ in range(rounds):
        table.deal()
        while table.in_round:
            if "decline" in table.legal_actions:
                table.act("decline")
            else:
                table.act("hit" if table.hands[table.active].total < 17 else "stand")


def table_by_hints(rounds: int) -> None:
    table = bjsim.Table(bjsim.Rules.parse(ONE_DECK, penetration="50%"))
    for _ in range(rounds):
        table.deal()
        while table.in_round:
            table.act(table.hint().best)


def perfect(rounds: float) -> None:
    bjsim.simulate(ONE_DECK, "perfect", penetration="50%", hands=rounds, jobs=1)
