"""`scout`: which of some real tables to sit at."""

import math
import os
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from bjsim.answers.asked import Asked, GameRecord, Inputs
from bjsim.answers.scouting import Scouting, ScoutInputs, ScoutRecord, ScoutRow
from bjsim.betting.earnings import Pace
from bjsim.betting.sizing import Bounds, read_sizing
from bjsim.confidence import critical_value
from bjsim.defaults import OTHERS_TO_WATCH
from bjsim.errors import InputError, quietly, warn, warnings_about
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number
from bjsim.player.reading.tables import ListedTable, read_tables
from bjsim.player.systems import cover_of_plays, read_cover
from bjsim.rulebook.games import USUAL_GAME
from bjsim.rulebook.rules import GameLike, Rules, as_it_is_now, game_of, most_seats
from bjsim.storage.json_records import JsonRecord, nested
from bjsim.studies.fitting import RampFitter
from bjsim.studies.simulate import run_of
from bjsim.work.figures import RunSummary
from bjsim.work.options import Play, Running, Sizing, study, take, with_usual_counter
from bjsim.work.repeating import as_typed_game, inputs_of, playing, typed
from bjsim.work.running import Runner, uses_expected
from bjsim.work.seating import Request, read_play

if TYPE_CHECKING:
    import pandas as pd

_USUAL_HANDS = 3 * 10**7
_NO_COUNT = "the shoe is full for every round, so counting cannot win. This is the least bet, played by the chart."


class _Visit(NamedTuple):
    """How one table is to be played."""

    table: ListedTable
    request: Request
    bounds: Bounds
    pace: Pace
    cover: tuple[str, ...]  # the first run goes without what bends a bet


class _Visited(JsonRecord):
    scouted: ScoutRow
    inputs: Inputs = nested()


@study(Sizing, Play, Running, but=["ramp", "others", "side_bet", "side_ramp"], rules=False)
def scout(
    tables: Union[PathLike, "pd.DataFrame"],
    bankroll: Number | None = None,
    *,
    rounds_per_hour: Number | None = None,
    walk_minutes: Number | None = None,
    game: GameLike = USUAL_GAME,
    **options: Any,
) -> Scouting:
    """Rank tables by what each wins an hour, with its own indices and its own best ramp for the bankroll.

    `tables` is a file or a DataFrame with the columns name, rules, penetration, min and max; and, if known, others,
    spread and rounds_per_hour. The options are `best_ramp`'s and `simulate`'s, and the counter is the usual one unless
    they say otherwise. Each table is dealt 3e7 rounds by default, and more if its figures are still too noisy.
    """
    if bankroll is None:
        raise InputError("Which table is best depends on the money behind the bets. Add --bankroll.")
    options |= {"bankroll": bankroll, "rounds_per_hour": rounds_per_hour, "walk_minutes": walk_minutes}
    options = with_usual_counter(options)
    sizing, play, running = take(Sizing, options), take(Play, options), take(Running, options)
    usual, pace = read_sizing(sizing, decks=None), Pace.read(rounds_per_hour, walk_minutes)
    with quietly():  # so that a bad option is refused even if no table can use it
        for_any_game = replace(play, strategy=Play.strategy, indices=None, errors=None)
        counter = read_play(Rules(), for_any_game, expected=False).setup.counter
    pace.check_walks(play.abandon)
    visits = []
    for table in read_tables(tables, game):
        try:
            with warnings_about(table.name):
                visits.append(_visit(table, sizing, play, pace, uses_expected(running)))
        except InputError as error:
            raise InputError(f"{table.place}: {error}") from None
    file = os.fspath(tables) if isinstance(tables, str | os.PathLike) else "tables.csv"
    work = Runner(running, typed(None, options | {"game": as_typed_game(Rules(game=game))}, [file]), _USUAL_HANDS)
    given = {"tables": list(map(_all_that_matters, visits))}
    visited = work.each(
        [one.request for one in visits], given, _Visited, lambda at, dealt: _visited(visits[at], dealt, work, running)
    )
    ranked = _ranked([one.scouted for one in visited])
    counting = ranked[0].priced.player.counting
    ranking = ScoutRecord(
        asked=work.asked(Asked),
        bankroll=usual.bankroll or 0,
        kelly=usual.kelly,
        count=counter.count.name if counter else "none",
        start=counting.start if counting else None,
        seconds=sum(table.seconds for table in ranked),
        tables=ranked,
        inputs=ScoutInputs(players={one.scouted.name: one.inputs for one in visited}),
    )
    return work.finish(Scouting(ranking, work.checkpoint))


def _visit(table: ListedTable, sizing: Sizing, play: Play, pace: Pace, expected: bool) -> _Visit:
    """Return how to play one table. What it does not allow is left out, with a warning."""
    for note in table.notes:
        warn(note)
    if not table.minimum and sizing.table_min is None:
        raise InputError("min is empty, and the bets hang on it. Fill it in, or add --table-min.")
    table = table._replace(rules=as_it_is_now(table.rules))
    sizing = replace(
        sizing,
        table_min=table.minimum or sizing.table_min,
        table_max=table.maximum or sizing.table_max,
        spread=table.spread or sizing.spread,
    )
    others: Number | None = table.others
    if table.rules.cut is None:
        play = Play(play.strategy, spots=play.spots, errors=play.errors)
        sizing = replace(sizing, sit_out_below=None, most_spots=None)
    elif play.enter is not None or sizing.sit_out_below is not None:
        if obstacle := _obstacle_to_watching(table):
            warn(f"{obstacle}, so it is priced without watching or sitting out.")
            play, sizing = replace(play, enter=None, leave=None), replace(sizing, sit_out_below=None)
        elif others is None:
            others = OTHERS_TO_WATCH
    cover = read_cover(play.cover or ())
    play = replace(play, cover=cover_of_plays(cover), others=others)
    request = read_play(table.rules, play, expected=expected)._replace(name=table.name)
    bounds = read_sizing(sizing, table.rules.decks)
    if bounds.most_spots:
        free_seats = most_seats(table.rules.decks) - request.setup.others
        bounds = bounds._replace(most_spots=min(bounds.most_spots, free_seats))
    pace = pace._replace(rounds_per_hour=table.rounds_per_hour or pace.rounds_per_hour)
    return _Visit(table, request, bounds, pace, cover)


def _obstacle_to_watching(table: ListedTable) -> str:
    if not table.rules.mid_shoe_entry:
        return "There is no mid-shoe entry at this table"
    if table.others == 0 or not game_of(table.rules).seats_several:
        return "Nobody deals to an empty table"
    return ""


def _all_that_matters(visit: _Visit) -> list[Any]:
    """To a table's figures, for a checkpoint."""
    table, (play, setup, _), bounds, pace, cover = visit
    solved = play.indices if isinstance(play.indices, str) and setup.indices is None else None
    player = playing(setup), inputs_of(setup), solved, setup.expected
    return [table.name, GameRecord.of(table.rules), *player, repr((bounds, pace, cover))]


def _visited(visit: _Visit, summary: RunSummary, work: Runner, running: Running) -> _Visited:
    table, run = visit.table, run_of(summary, work)
    running = replace(running, progress=False)
    fitting = RampFitter(visit.pace, visit.cover, running, rules=table.rules, was_stopped=work.interrupted)
    with warnings_about(table.name):
        priced = fitting.answer(run, lambda pricer: pricer.best(visit.bounds), watches=False)  # its seats are settled
    if not priced.player.counting and priced.ev <= 0:
        priced = replace(priced, note=_NO_COUNT)
    scouted = ScoutRow(
        name=table.name,
        min=table.minimum,
        max=table.maximum,
        priced=priced,
        win_per_hour_se=priced.win_error,
        seconds=run.seconds,
        pace=visit.pace.rounds_per_hour,
        spread_given=table.spread,
    )
    return _Visited(scouted=scouted, inputs=run.inputs)


def _ranked(tables: list[ScoutRow]) -> list[ScoutRow]:
    """Tables within the risk come first, by their win; then the rest, by their win less the price of their risk."""

    def merit(table: ScoutRow) -> tuple[bool, float]:
        if table.priced.within_risk:
            return True, table.priced.money.win_per_hour
        return False, table.priced.exposure.certainty_equivalent or 0

    def too_close(table: ScoutRow, after: ScoutRow) -> bool:
        if table.win_per_hour_se is None or after.win_per_hour_se is None:
            return True
        margin = errors * math.hypot(table.win_per_hour_se, after.win_per_hour_se)
        return merit(table)[0] == merit(after)[0] and merit(table)[1] - merit(after)[1] <= margin

    ranked, errors = sorted(tables, key=merit, reverse=True), critical_value(1 - 0.05 / max(len(tables) - 1, 1), 10**6)
    marked = [
        replace(one, too_close_to=after.name) if too_close(one, after) else one for one, after in pairwise(ranked)
    ]
    return [*marked, ranked[-1]]
