"""`scout`: which of some real tables to sit at."""

import math
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Union

from bjsim.answers.saved import Records, rules_figures
from bjsim.answers.scouting import Scouting
from bjsim.betting.earnings import read_pace
from bjsim.betting.sizing import Bounds, read_sizing
from bjsim.confidence import errors_for
from bjsim.errors import InputError, warn
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number
from bjsim.player.reading.tables import ListedTable, read_tables
from bjsim.rulebook.rules import MOST_SEATS, MOST_SEATS_AT_ONE_DECK
from bjsim.studies.ramp import Pricer, warn_if_noisy
from bjsim.studies.simulate import run_document
from bjsim.work.options import Play, Running, Sizing, accepts, check_names, take
from bjsim.work.preparing import prepared
from bjsim.work.running import Work, uses_expected
from bjsim.work.seating import Request, play_figures, play_inputs, read_play

if TYPE_CHECKING:
    import pandas as pd

_USUAL_HANDS = 3 * 10**7
_KEPT = (
    *("ramp", "unit", "rounds_per_hour", "win_per_hour", "sd_per_hour", "n0", "score", "ruin", "ruin_se", "kelly"),
    *("hours_to_n0", "certainty_equivalent", "ev", "ev_se", "sd", "mean_bet", "played_rate", "rounds", "within_risk"),
    *("indices", "balanced", "others", "spots", "note", "by_count"),
)


@accepts(Sizing, Play, Running, but=["ramp", "others", "side_bet", "side_ramp"], rules=False)
def scout(
    tables: Union[PathLike, "pd.DataFrame"],
    bankroll: Number | None = None,
    *,
    count: Any = "hi-lo",
    indices: Any = "solved",
    rounds_per_hour: Number = "auto",
    **options: Any,
) -> Scouting:
    """Rank tables by what each wins an hour, with its own indices and its own best ramp for the bankroll.

    `tables` is a file or a DataFrame with the columns name, rules, penetration, min, max, others and, if known,
    rounds_per_hour. The options are `best_ramp`'s and `simulate`'s. Each table is dealt 3e7 rounds by default.
    """
    options = check_names(options, scout) | {"bankroll": bankroll, "count": count, "indices": indices}
    if bankroll is None:
        raise InputError("Which table is best depends on the money behind the bets. Add --bankroll.")
    sizing, play, running = take(Sizing, options), take(Play, options), take(Running, options)
    usual, _ = read_sizing(sizing), read_pace(rounds_per_hour)
    listed = read_tables(tables)
    requested = [_requested(table, sizing, play, uses_expected(running, True)) for table in listed]
    work = Work(running, _USUAL_HANDS)
    asked = {name: None if value is None else str(value) for name, value in vars(sizing).items()}
    asked["rounds_per_hour"] = str(rounds_per_hour)
    described = [[table.name, rules_figures(table.rules), *table[3:]] for table in listed]
    way, typed = play_figures(requested[0][0].seating), play_inputs(*requested[0][0][::-1])
    with work.started(
        asked | {"tables": described, "play": way, "inputs": typed, "estimator": running.estimator}, len(listed)
    ):
        left = list(zip(listed, requested, strict=True))[len(work.rows) :]
        with prepared([request for _, (request, _) in left], work.jobs, heavy=True) as seatings:
            for (table, (request, bounds)), seating in zip(left, seatings, strict=True):
                job = work.job(seating)
                document = run_document(job, work.deal(job), play_inputs(seating, request.play)) | work.figures
                work.rows.append(_row(table, document, bounds, rounds_per_hour))
                if work.interrupted:
                    break
    document = work.figures | {"bankroll": usual.bankroll, "kelly": usual.kelly, "count": way["count"]}
    document |= {"seconds": sum(row["seconds"] for row in work.rows), "tables": _ranked(work.rows)}
    source = os.fspath(tables) if isinstance(tables, str | os.PathLike) else "tables.csv"
    inputs = {"file": source, "sizing": asked, "play": way | typed["typed"], "estimator": running.estimator}
    return work.finish(Scouting(document | {"inputs": inputs}, work.checkpoint))


def _requested(table: ListedTable, sizing: Sizing, play: Play, expected: bool) -> tuple[Request, Bounds]:
    """A table with fewer seats free than `most_spots` gets those that it has."""
    if not table.minimum and sizing.table_min is None:
        warn(f"{table.place} has no minimum, so its bets may be as low as one chip. Fill it in, or add --table-min.")
    try:
        limits: dict[str, Any] = {
            "table_min": table.minimum or sizing.table_min,
            "table_max": table.maximum or sizing.table_max,
        }
        bounds, request = (
            read_sizing(replace(sizing, **limits)),
            read_play(table.rules, replace(play, others=table.others), expected=expected),
        )
    except InputError as error:
        raise InputError(f"{table.place}: {error}") from None
    free = (MOST_SEATS_AT_ONE_DECK if table.rules.decks == 1 else MOST_SEATS) - table.others
    return request, bounds._replace(most_spots=bounds.most_spots and min(bounds.most_spots, free))


def _row(table: ListedTable, document: dict[str, Any], bounds: Bounds, rounds_per_hour: Number) -> dict[str, Any]:
    figures = Pricer(document, None, table.rounds_per_hour or rounds_per_hour).best(bounds).to_dict()
    warn_if_noisy(figures, f"The run of {table.name}")
    error = figures["ev_se"] and figures["ev_se"] * figures["unit"] * figures["rounds_per_hour"]
    row = {"name": table.name} | rules_figures(table.rules) | {"min": table.minimum, "max": table.maximum}
    return row | {key: figures[key] for key in _KEPT} | {"win_per_hour_se": error, "seconds": document["seconds"]}


def _ranked(rows: Records) -> Records:
    """Tables within the risk come first, by their win; then the rest, by their win less the price of their risk."""

    def merit(row: dict[str, Any]) -> tuple[bool, float]:
        return row["within_risk"], row["win_per_hour" if row["within_risk"] else "certainty_equivalent"]

    ranked = sorted(rows, key=merit, reverse=True)
    errors = errors_for(1 - 0.05 / max(len(rows) - 1, 1), 10**6)

    def too_close(row: dict[str, Any], after: dict[str, Any]) -> bool:
        if None in (row["win_per_hour_se"], after["win_per_hour_se"]):
            return True
        margin = errors * math.hypot(row["win_per_hour_se"], after["win_per_hour_se"])
        return merit(row)[0] == merit(after)[0] and merit(row)[1] - merit(after)[1] <= margin

    return [
        row | {"too_close_to": after["name"] if after and too_close(row, after) else None}
        for row, after in zip(ranked, [*ranked[1:], None], strict=True)
    ]
