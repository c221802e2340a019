"""`drill` and `drill_report`: practice, and its price."""

from __future__ import annotations

import math
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bjsim.betting.earnings import read_stakes
from bjsim.confidence import range_of_cost
from bjsim.display.page import counted
from bjsim.errors import InputError, one_of, quietly, warn, warnings_so_far
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, seed_or_random, whole
from bjsim.player.errors import Errors
from bjsim.player.habits import errors_in, game_key, habits_in
from bjsim.player.reading.record import MOST_ANSWERS
from bjsim.rulebook.rules import Rules, RulesLike, full_shoe, game_of
from bjsim.solver.index_sets import usual_ramp
from bjsim.training.course import Course
from bjsim.training.drill import Drill
from bjsim.training.questions import DRILLS
from bjsim.training.record import Logbook
from bjsim.work.options import Play, Stakes, study, take, take_rules, with_usual_counter
from bjsim.work.plans import plannable
from bjsim.work.seating import read_play

if TYPE_CHECKING:
    from bjsim.answers.drilling import DrillReport

NOT_DRILLED = ("errors", "miscount", "side_bet", "side_ramp")
_USUAL_CARDS, _DEALT_ROUNDS = 10, 2 * 10**7
_FEWEST_PLAYS, _FEWEST_OF_NUMBERS = 100, 20


@plannable
@study(Play, Stakes, but=NOT_DRILLED)
def drill(
    kind: str = "plays",
    rules: RulesLike = "",
    *,
    questions: Number = 25,
    seed: Number | None = None,
    record: PathLike | None = None,
    cards: Number | None = None,
    **options: Any,
) -> Drill:
    """Start a drill of `plays`, `indices`, `count` or `bets`. Each answer is added to the `record` as it is given.

    A counter has hi-lo, `solved-18`, half decks and the game's usual spread, unless the options say otherwise.
    `cards` is how many the count drill shows for a question (10).
    """
    kind, rules = one_of("drill", kind, DRILLS), take_rules(rules, options)
    wanted, seed = whole(questions, "Questions", 1, MOST_ANSWERS), seed_or_random(seed)
    flashed = whole(_USUAL_CARDS if cards is None else cards, "The cards for a question", 1, sum(full_shoe(rules)))
    if cards is not None and kind != "count":
        warn("--cards is for the count drill, so it has no effect.")
    kept = Logbook(record, game_key(rules))
    return Drill(kind, _course(rules, {kind}, options), kept, wanted, seed, flashed)


@plannable
@study(Play, Stakes, but=NOT_DRILLED)
def drill_report(
    kind: str | None = None, rules: RulesLike = "", *, record: PathLike | None = None, seed: Number = 0, **options: Any
) -> DrillReport:
    """What the `record` says of this game's player, from every drill or from one `kind`.

    The report of a counter's drill is for the same usual counter as the drill.
    At flat bets the cost is exact. With a count it is dealt, with `seed`, against flawless play on the same shoes.
    """
    from bjsim.answers.asked import AskedOfPlayer, GameRecord
    from bjsim.answers.drilling import DrillReport, DrillReportRecord
    from bjsim.solver.erring import errors_at
    from bjsim.training import reckoning
    from bjsim.work.repeating import inputs_of, playing, typed

    began, rules = time.perf_counter(), take_rules(rules, options)
    named, seed = set() if kind is None else {one_of("drill", kind, DRILLS)}, seed_or_random(seed)
    kept, course = Logbook(record, game_key(rules)), _course(rules, named, options)
    if record is not None and not kept.path.exists():
        raise InputError(f"There is no record at {record}. Check the path, or drill with --record first.")
    answers, setup = [one for one in kept.answers if one.drill in named or not named], course.setup
    habits = habits_in(answers)
    with quietly():
        errors = errors_in(answers, kept.path.name, is_a_sample=kept.is_a_sample)
        errors = errors_at(rules, errors, setup.chart, setup.indices)
    miscount = reckoning.implied_miscount(answers, game_of(rules).deck)
    bets = reckoning.cost_of_bets(course, answers) if setup.counter and len(setup.plan.ramp.steps) > 1 else None
    cost, error = _cost(course, errors, miscount, seed)
    cost, plays = cost + (bets or 0), sum(one.flashcard in errors.habits for one in answers)

    unpriced = sum(one.flashcard not in errors.habits for one in answers if one.flashcard or not setup.counter)
    counts = sum(one.drill == "count" for one in answers)
    is_count_idle = miscount and setup.counter and not (setup.indices or len(setup.plan.ramp.steps) > 1)
    hourly, low, high = course.unit * course.rounds_per_hour, None, None
    if plays and errors.cost_se is not None:
        doubt = math.hypot(errors.cost_se * course.mean_stake, error or 0)
        low, high = (hourly * one for one in range_of_cost(cost, doubt))
    is_of_counts_alone = not plays and setup.counter and len(answers) >= _FEWEST_OF_NUMBERS
    notes = {
        f"Left out, as for other games: {counted(kept.of_other_games, 'answer')}.": kept.of_other_games,
        f"Not priced, as about plays, counts or bets that this player does not make: {counted(unpriced, 'answer')}. "
        "Report on their drill by name, or give their --count, --indices and --ramp, or --from a plan.": unpriced,
        "A miscount costs nothing while the count changes no bet or play. Give --ramp or --indices.": is_count_idle,
        f"A miscount rate takes {reckoning.FEWEST_COUNTED} answers in the count drill.": counts and miscount is None,
    }
    given = options | {"record": record, "seed": seed or None}
    asked = AskedOfPlayer(
        seed=seed,
        partial=False,
        warnings=warnings_so_far(),
        typed=typed(rules, given, [*filter(None, [kind]), "--report"]),
        game=GameRecord.of(rules),
        player=playing(setup),
    )
    return DrillReport(
        DrillReportRecord(
            asked=asked,
            record=kept.path.name,
            seconds=time.perf_counter() - began,
            answers=len(answers),
            right_rate=reckoning.right_rate(answers),
            cost_per_100=100 * cost,
            cost_per_100_se=error and 100 * error,
            cost_per_hour=cost * hourly,
            cost_per_hour_low=low,
            cost_per_hour_high=high,
            unit=course.unit,
            rounds_per_hour=course.rounds_per_hour,
            unasked=errors.unasked or 0,
            miscount=miscount,
            bets_cost_per_100=bets and 100 * bets,
            too_few=plays < _FEWEST_PLAYS and not is_of_counts_alone,
            notes=[note for note, applies in notes.items() if applies],
            weakest=reckoning.weaknesses(course, answers),
            over_time=reckoning.stretches(answers),
            cells=reckoning.cells_known(course, habits),
            inputs=inputs_of(setup),
        )
    )


def _course(rules: Rules, kinds: set[str], options: dict[str, Any]) -> Course:
    """With what these drills need and the user did not give."""
    unit, pace = read_stakes(take(Stakes, options))
    counts = kinds - {"plays"} or any(options.get(name) is not None for name in ("count", "indices", "ramp"))
    play = take(Play, with_usual_counter(options) if counts else options)
    counter = read_play(rules, replace(play, ramp=None), expected=True).setup.counter
    if counter and (play.ramp is None or ("bets" in kinds and play.ramp == "0:1")):
        play = replace(play, ramp=str(usual_ramp(counter, rules)), start=counter.first_count)
    setup = read_play(rules, play, expected=True).seated(taught=True)
    return Course(setup, unit, 1 / pace.hours_a_round(setup.plan.spots, setup))


def _cost(course: Course, errors: Errors, miscount: float | None, seed: int) -> tuple[float, float | None]:
    """In units a round, with its error."""
    from bjsim.solver.players import cost_of_errors

    setup, errs = course.setup, any(errors.habits.values())
    if setup.counter is None or not (errs or miscount):
        return cost_of_errors(course.rules, setup.chart, errors) * setup.plan.spots if errs else 0.0, None
    from bjsim.work.options import Running
    from bjsim.work.repeating import typed
    from bjsim.work.running import Runner

    work = Runner(Running(hands=_DEALT_ROUNDS, seed=seed, progress=True), typed(None, {}))
    job = work.job(setup, replace(setup, errors=errors if errs else None, miscount=miscount or 0), whole_shoes=True)
    with work.started():
        sums = work.deal(job)
    if work.interrupted:
        raise KeyboardInterrupt
    gain, error = sums.difference(job, 1)
    return -gain, error
