"""`drill` and `drill_report`: practice, and its price."""

import math
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from bjsim.confidence import range_of_cost
from bjsim.display.page import counted
from bjsim.errors import InputError, one_of, quietly, warn, warnings_so_far
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, seed_or_random, whole
from bjsim.options.flags import flag_for
from bjsim.options.keywords import DrillKeywords
from bjsim.options.money import read_stakes
from bjsim.options.options import Options
from bjsim.options.player import read_player, with_usual_counter
from bjsim.options.public import public
from bjsim.options.solving import set_up
from bjsim.options.work import Work
from bjsim.player.card import NOT_ON_A_CARD
from bjsim.player.errors import Errors
from bjsim.player.habits import errors_in, game_key, habits_in
from bjsim.player.ramps import FLAT
from bjsim.player.reading.record import MOST_ANSWERS
from bjsim.rulebook.rules import RulesLike, full_shoe, game_of
from bjsim.solver.index_sets import usual_ramp
from bjsim.training.course import Course
from bjsim.training.drill import Drill
from bjsim.training.questions import DRILLS
from bjsim.training.record import Logbook
from bjsim.work.plans import read_options

if TYPE_CHECKING:
    from bjsim.answers.drilling import DrillReport

_USUAL_CARDS = 10
_DEALT_ROUNDS = 2 * 10**7
_FEWEST_PLAYS = 100
_FEWEST_OF_NUMBERS = 20


@public
def drill(
    kind: str = "plays",
    rules: RulesLike = "",
    *,
    questions: Number = 25,
    seed: Number | None = None,
    record: PathLike | None = None,
    cards: Number | None = None,
    **keywords: Unpack[DrillKeywords],
) -> Drill:
    """Start a drill. A counter has hi-lo, `solved-18`, half decks and the usual spread, unless the options differ.

    Args:
        kind: `plays`, `indices`, `count` or `bets`.
        questions: How many to ask.
        record: The CSV file that each answer is added to as it is given. The default is in the user's data folder.
        cards: How many cards the count drill shows for a question. The default is 10.
    """
    options = read_options(keywords, rules=rules, leave_out=NOT_ON_A_CARD)
    kind = one_of("drill", kind, DRILLS)
    rules = options.rules
    wanted = whole(questions, "Questions", 1, MOST_ANSWERS)
    seed = seed_or_random(seed)
    flashed = whole(_USUAL_CARDS if cards is None else cards, "The cards for a question", 1, sum(full_shoe(rules)))
    if cards is not None and kind != "count":
        warn("`cards=` is for the count drill, so it has no effect.")
    kept = Logbook(record, game_key(rules))
    return Drill(kind, _course({kind}, options), kept, wanted, seed, flashed)


@public
def drill_report(
    kind: str | None = None,
    rules: RulesLike = "",
    *,
    record: PathLike | None = None,
    seed: Number = 0,
    **keywords: Unpack[DrillKeywords],
) -> "DrillReport":
    """Return what a record of answers says of this game's player, and what their mistakes cost.

    At flat bets the cost is solved. With a count it is dealt, against flawless play on the same shoes.

    Args:
        kind: One drill to report on, for the same counter as that drill had. The default is every drill.
        record: The CSV file of answers. The default is in the user's data folder.
        seed: Of the shoes, where the cost is dealt.
    """
    from bjsim.answers.asked import AskedOfPlayer, GameRecord
    from bjsim.answers.drilling import DrillReport, DrillReportRecord
    from bjsim.options.command_line import command_line
    from bjsim.solver.erring import errors_at
    from bjsim.training import reckoning

    began = time.perf_counter()
    options = read_options(keywords, rules=rules, leave_out=NOT_ON_A_CARD)
    rules = options.rules
    seed = seed_or_random(seed)
    named = set() if kind is None else {one_of("drill", kind, DRILLS)}
    kept = Logbook(record, game_key(rules))
    course = _course(named, options)
    if record is not None and not kept.path.exists():
        raise InputError(f"There is no record at {record}. Check the path, or drill with `record=` first.")
    answers = [one for one in kept.answers if one.drill in named or not named]
    setup = course.setup
    habits = habits_in(answers)
    with quietly():
        errors = errors_in(answers, kept.path.name, is_a_sample=kept.is_a_sample)
        errors = errors_at(rules, errors, setup.player.chart, setup.player.indices)
    miscount = reckoning.implied_miscount(answers, game_of(rules).deck)
    bets = reckoning.cost_of_bets(course, answers) if setup.counter and len(setup.player.ramp.steps) > 1 else None
    cost, error = _cost(course, errors, miscount, seed)
    cost += bets or 0
    plays = sum(one.flashcard in errors.habits for one in answers)

    unpriced = sum(one.flashcard not in errors.habits for one in answers if one.flashcard or not setup.counter)
    counts = sum(one.drill == "count" for one in answers)
    is_count_idle = miscount and setup.counter and not (setup.player.indices or len(setup.player.ramp.steps) > 1)
    hourly = course.unit * course.rounds_per_hour
    low = None
    high = None
    if plays and errors.cost_se is not None:
        doubt = math.hypot(errors.cost_se * course.mean_stake, error or 0)
        low, high = (hourly * one for one in range_of_cost(cost, doubt))
    is_of_counts_alone = not plays and setup.counter and len(answers) >= _FEWEST_OF_NUMBERS
    notes = {
        f"Left out, as for other games: {counted(kept.of_other_games, 'answer')}.": kept.of_other_games,
        f"Not priced, as about plays, counts or bets that this player does not make: {counted(unpriced, 'answer')}. "
        "Report on their drill by name, or give their `count=`, `indices=` and `ramp=`, or `like=`.": unpriced,
        "A miscount costs nothing while the count changes no bet or play. Give `ramp=` or `indices=`.": is_count_idle,
        f"A miscount rate takes {reckoning.FEWEST_COUNTED} answers in the count drill.": counts and miscount is None,
    }
    given = options.giving(record=record, seed=seed or None)
    asked = AskedOfPlayer(
        seed=seed,
        partial=False,
        warnings=warnings_so_far(),
        typed=command_line(given, [*filter(None, [kind]), flag_for("report")]),
        game=GameRecord.of(rules),
        player=setup.player,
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
        )
    )


def _course(kinds: set[str], options: Options) -> Course:
    """Return what these drills teach, with the usual counter and ramp where they need them and have none."""
    rules = options.rules
    if kinds - {"plays"} or any(options.has(name) for name in ("count", "indices", "ramp")):
        options = with_usual_counter(options)
    player = read_player(options)
    counter = player.counter(game_of(rules).deck)
    if counter and player.ramp == FLAT and ("bets" in kinds or not options.has("ramp")):
        player = replace(player, ramp=usual_ramp(counter, rules))
    stakes = read_stakes(options, walks=player.abandon is not None)
    pace = 1 / stakes.hours_a_round(player.spots, player.others)
    return Course(set_up(rules, player, expected=True, taught=True), stakes.unit, pace)


def _cost(course: Course, errors: Errors, miscount: float | None, seed: int) -> tuple[float, float | None]:
    """Return what a player's errors and miscounts cost in units a round, with its standard error."""
    from bjsim.solver.players import cost_of_errors

    setup = course.setup
    errs = any(errors.habits.values())
    if setup.counter is None or not (errs or miscount):
        return cost_of_errors(course.rules, setup.player.chart, errors) * setup.player.spots if errs else 0.0, None
    from bjsim.options.command_line import CommandLine
    from bjsim.work.running import Runner

    runner = Runner(Work(hands=_DEALT_ROUNDS, seed=seed, progress=True), CommandLine(arguments=[], options={}))
    job = runner.job(
        setup, setup.with_player(errors=errors if errs else None, miscount=miscount or 0), whole_shoes=True
    )
    with runner.started():
        sums = runner.deal(job)
    if runner.interrupted:
        raise KeyboardInterrupt
    gain, error = sums.difference(job, 1)
    return -gain, error
