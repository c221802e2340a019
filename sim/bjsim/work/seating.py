"""Checks what a user asked to play, and seats the player."""

from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from bjsim.defaults import OTHERS_TO_WATCH, is_given
from bjsim.engine.table_setup import TableSetup
from bjsim.errors import InputError, quietly, warn, warnings_about
from bjsim.inputs.numbers import rate, whole
from bjsim.player.chart import Chart, thresholds_of
from bjsim.player.counts import CardCounter
from bjsim.player.functions import MOST_COUNT
from bjsim.player.habits import read_errors
from bjsim.player.indices import Indices, without_ten_splits
from bjsim.player.ramps import BetRules, Ramp
from bjsim.player.systems import NO_TEN_SPLITS, bends_bets, read_cover
from bjsim.rulebook.pay_tables import read_side_bets
from bjsim.rulebook.rules import Rules, check_seats, game_of
from bjsim.solver.erring import errors_at
from bjsim.solver.index_sets import check_indices, indices_for, is_solved
from bjsim.solver.strategies import chart_for, solved_name
from bjsim.work.options import Play

Given = TypeVar("Given")

BY_THE_COUNT = ("indices", "ramp", "start", "side_count", "enter", "leave", "abandon", "side_ramp", "miscount", "cover")
EMPTY_TABLE = (
    "With --others 0, a round that you watch or sit out is dealt as if a stranger had your seat, as in the textbooks. "
    "No casino deals to an empty table."
)


class Request(NamedTuple):
    """A setup with all its input read and checked. What takes a solve is left for `seated`."""

    play: Play
    setup: TableSetup
    name: str = ""  # for its warnings, where it is one of a list

    def seated(self, *, taught: bool = False) -> TableSetup:
        with warnings_about(self.name):
            return self._solved(taught)

    def _solved(self, taught: bool) -> TableSetup:
        play, setup = self.play, self.setup
        rules = setup.rules
        if solved_name(play.strategy):
            setup = replace(setup, chart=chart_for(rules, play.strategy))
        if setup.counter and play.indices is not None:
            indices = indices_for(rules, setup.counter, play.indices, setup.plan.ramp, taught=taught)
            setup = replace(setup, indices=indices)
        if NO_TEN_SPLITS in setup.plan.cover:
            setup = replace(setup, indices=without_ten_splits(setup.indices))
        if setup.errors:
            setup = replace(setup, errors=errors_at(rules, setup.errors, setup.chart, setup.indices))
        return replace(setup, others_chart=chart_for(rules, "basic") if setup.others else None)


def read_play(rules: Rules, play: Play, *, expected: bool) -> Request:
    """Refuse whatever is wrong, before any long work."""
    uncounted = _unless_none(play.count) is None
    judging = (play.true_count, play.deck_estimate) != (Play.true_count, Play.deck_estimate)
    if play.count is None and judging:
        raise InputError("--true-count and --deck-estimate go by a count. Add one, such as --count hi-lo.")
    cleared: dict[str, Any] = {name: _unless_none(getattr(play, name)) for name in ("count", "errors", *BY_THE_COUNT)}
    play = replace(play, **cleared, others=_unless_none(play.others))
    if uncounted and (needy := [name for name in BY_THE_COUNT if is_given(getattr(play, name))]):
        flags = " and ".join(f"--{name.replace('_', '-')}" for name in needy)
        raise InputError(f"{flags} must go by a count. Add one, such as --count hi-lo.")
    others, spots = check_seats(rules, play.others or 0, play.spots)
    chart = _own_chart(rules, play)
    counter, indices = None, None
    if play.count is not None:
        counter = CardCounter.at(rules, play.count, play.true_count, play.deck_estimate, play.side_count, play.start)
        indices = _own_indices(rules, play, counter)
        _warn_of_idle_judging(play, counter)
    side_bets = read_side_bets(play.side_bet, game_of(rules))
    if play.side_ramp is not None and not side_bets:
        raise InputError("--side-ramp sizes a side bet. Add one, such as --side-bet lucky-ladies.")
    plan = plan_of(rules, play, counter, spots)
    if plan.watches:
        check_may_watch(rules)
        if play.others is None and game_of(rules).seats_several:
            others = int(OTHERS_TO_WATCH)
        if not others:
            warn(EMPTY_TABLE)
    check_seats(rules, others, max(plan.spots_dealt))
    if bends_bets(plan.cover) and len({bet_state.bet for bet_state in plan.bet_states} - {0}) < 2:
        warn("--cover bends a ramp's bets, and these are flat, so it changes none. Add --ramp.")
    errors, miscount = read_errors(play.errors, rules), rate(play.miscount or 0, "--miscount")
    setup = TableSetup(rules, chart, expected, counter, indices, plan, others, errors=errors, miscount=miscount)
    setup = replace(setup, others_given=is_given(play.others))
    if side_bets:
        from bjsim.solver.side_bets import checked_table

        setup = replace(setup, side_bets=tuple(checked_table(bet, rules) for bet in side_bets))
    return Request(play, setup)


def check_may_watch(rules: Rules) -> None:
    """Refuse a table at which a player cannot watch or sit out, and then bet."""
    if not rules.mid_shoe_entry:
        raise InputError(
            "This table has no mid-shoe entry (nm), so nobody may watch or sit out and then bet. "
            "Bet on every round, with --abandon to leave a bad shoe; or leave nm out of the rules."
        )


def _unless_none(value: Given) -> Given | None:
    words = value if isinstance(value, list | tuple) and len(value) == 1 else [value]
    return None if isinstance(words[0], str) and words[0].strip().lower() == "none" else value


def _own_chart(rules: Rules, play: Play) -> Chart:
    if name := solved_name(play.strategy):
        return Chart({}, game_of(rules).columns, name)
    chart = chart_for(rules, play.strategy)
    if thresholds_of(chart) and play.count is None:
        raise InputError(f'{chart.name} goes by the count. Add one, such as count="hi-lo".')
    return chart


def _own_indices(rules: Rules, play: Play, counter: CardCounter) -> Indices | None:
    if play.indices is None:
        return None
    with quietly():  # its warnings come when the player is seated
        check_indices(rules, counter, play.indices)
        return None if is_solved(play.indices) else Indices.load(play.indices)


def _warn_of_idle_judging(play: Play, counter: CardCounter) -> None:
    if counter.balanced:
        return
    name = counter.count.name
    if counter.count.balanced:
        warn(
            f"{name} is unbalanced in this deck, so bets and plays go by the running count, "
            f"which starts at {counter.start / counter.scale:g}."
        )
    if is_given(play.deck_estimate) and play.deck_estimate.lower() != Play.deck_estimate:
        warn(f"{name} is unbalanced and goes by its running count, so --deck-estimate has no effect.")
    if counter.rounding != Play.true_count and counter.scale == 1 and not counter.counts_aces:
        warn(f"{name} is unbalanced and goes by its running count, so --true-count has no effect.")


def plan_of(rules: Rules, play: Play, counter: CardCounter | None, spots: int) -> BetRules:
    """The bets and moves."""
    if counter is None:
        return BetRules(spots=spots)
    enter, leave, abandon = (
        None if (count := getattr(play, name)) is None else whole(count, f"--{name}", -MOST_COUNT, MOST_COUNT)
        for name in ("enter", "leave", "abandon")
    )
    if leave is not None and enter is None:
        raise InputError("--leave is the count at which to get up after --enter. Add --enter, or use --abandon.")
    if leave is not None and enter is not None and leave > enter:
        raise InputError(f"--leave {leave} is above --enter {enter}, so you would get up as you sat down. Lower it.")
    if abandon is not None and enter is not None and abandon >= enter:
        raise InputError(
            f"--abandon {abandon} is not below --enter {enter}, so you would walk from a shoe worth playing."
        )
    ramp, side_ramp = (Ramp() if given is None else Ramp.parse(given) for given in (play.ramp, play.side_ramp))
    if any(step.spots for step in side_ramp.steps):
        raise InputError("A side bet is made on every spot that is played. Take the x out of --side-ramp.")
    if play.start is None and (len(ramp.steps) > 1 or (enter, abandon) != (None, None)):
        _check_unit_of_count(counter)
    low, high = counter.usual_range(int(rules.decks))
    return BetRules(range(low, high + 1), spots, ramp, side_ramp, enter, leave, abandon, read_cover(play.cover or ()))


def _check_unit_of_count(counter: CardCounter) -> None:
    """Refuse bets that may be meant for a true count, where this game's deck makes it a running count."""
    if counter.count.balanced and not counter.balanced:
        raise InputError(
            f"{counter.count.name} is unbalanced in this deck, so bets go by its running count, and not by a true "
            f"count. If yours are running counts, say where they start, as --start={counter.first_count:g}. "
            "Or let `bjsim ramp` fit some."
        )
