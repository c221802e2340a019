"""`solve`: a game's exact EV off the top, its best chart, and the audit of another."""

import time
from collections.abc import Iterable

from bjsim.answers.solution import Solution
from bjsim.errors import warn
from bjsim.player.chart import rows_of, thresholds_of
from bjsim.player.decisions import Player
from bjsim.rulebook.rules import RulesLike, as_rules, game_of
from bjsim.solver.charts import Charting
from bjsim.solver.endless import Endless
from bjsim.solver.hands import pool_of, read_pool
from bjsim.solver.strategies import StrategyLike, chart_for, solved_name, titled
from bjsim.solver.tree import Tree


def solve(
    rules: RulesLike = "", strategy: StrategyLike = "basic", *, shoe: str | Iterable[int] | None = None
) -> Solution:
    """Solve a game exactly. Any other `strategy` than `basic` is valued and audited.

    `shoe` is ten counts of cards, ace first, in place of the full shoe.
    """
    rules, name = as_rules(rules), solved_name(strategy)
    pool = pool_of(rules) if shoe is None else read_pool(rules, shoe)
    chart = None if name else chart_for(rules, strategy)
    if chart and thresholds_of(chart):
        warn(f"{chart.name} goes by the count. The solver values its plays at a count of 0; simulate it for the rest.")
    began = time.perf_counter()
    if game := game_of(rules).by_hand():
        tree = Tree(game, pool)
        charting = Charting(tree)
        basic = charting.basic()
        chart = chart or titled(basic if name == "basic" else charting.composition(basic), rules, str(name))
        ev = tree.ev(tree.best())
        basic_ev = tree.ev(charting.follow(basic))
        chart_ev = basic_ev if name == "basic" else charting.ev(rows_of(chart))
        mistakes = [] if name else charting.mistakes(rows_of(chart), basic)
    else:
        best = Endless(game_of(rules))
        chart = chart or titled(best.chart(), rules, str(name))
        choose = Player(rules, chart).choose
        ev = basic_ev = best.ev
        chart_ev = Endless(game_of(rules), choose).ev
        mistakes = best.mistakes(choose)
    return Solution(rules, chart, ev, chart_ev, basic_ev, time.perf_counter() - began, pool, mistakes, not name)
