"""A `Player` as JSON: a key for each option, and under `inputs` the tables behind the names.

So a result holds its whole player, and needs none of the user's files again. Where an older format did not keep a
table, the player that is loaded has only its name.
"""

from dataclasses import fields
from fractions import Fraction
from functools import lru_cache
from typing import Any

from bjsim.inputs.grid import numbered
from bjsim.player.chart import Chart, columns_of, from_csv, is_from_the_solver, lines_of, rows_of, thresholds_of
from bjsim.player.counts import Count
from bjsim.player.errors import Errors, Estimate
from bjsim.player.functions import MOST_COUNT
from bjsim.player.habits import first_answer_lines, first_answers_in, habit_lines, habits_from_lines
from bjsim.player.indices import Indices, has_its_plays, index_lines
from bjsim.player.player import BY_THE_COUNT, Player
from bjsim.player.policy import Policy, saved_policy
from bjsim.player.ramps import Ramp
from bjsim.player.systems import read_cover
from bjsim.rulebook.columns import BY_UPCARD
from bjsim.rulebook.pay_tables import PayLine, PayTable
from bjsim.storage.json_records import Document, JsonRecord, custom, from_json, nested, optional, read_value, to_json

# Every other field is a number or a word, and is saved as it is.
_WITH_OWN_CODE = ("strategy", "count", "indices", "errors", "side_bet", "ramp", "side_ramp", "cover", "miscount")
_PLAIN_FIELDS = {one.name: one.type for one in fields(Player) if one.name not in _WITH_OWN_CODE}
_ONLY_WITH_A_COUNT = (*BY_THE_COUNT, "balanced")


class _Inputs(JsonRecord):
    chart: list[str] | None = optional()  # as lines of CSV
    chart_is_solved: bool = False  # so that another game gets a chart of its own
    policy: dict[str, bool] | None = optional()  # in place of a chart: whether it `bets`
    charts_by_count: list[dict[str, Any]] | None = optional()  # for a function of the count: `from` and `chart`
    tags: list[float] | None = optional()
    own_start: int | None = optional()
    own_start_per_deck: int | None = optional()
    index_plays: list[list[Any]] | None = optional()
    error_rate: float | None = optional()
    habits: list[list[Any]] | None = optional()  # a record's: hand, upcard, right play, answer and its rate
    first_answers: list[list[str]] | None = optional()  # a drill's: hand, upcard, right play and answer
    side_pays: dict[str, dict[str, float]] | None = optional()


class _Names(JsonRecord):
    strategy: str
    count: str | None = optional()
    indices: str | None = optional()
    index_count: int | None = optional()
    ramp: str | None = optional()
    miscount: float | None = optional()
    cover: str | None = optional()
    side_bet: str | None = optional()  # with spaces between
    side_ramp: str | None = optional()
    errors: str | None = optional()  # a rate such as 2%, or a record's name
    unasked: float | None = optional()  # the share of decisions that the record says nothing of
    unasked_cost_se: float | None = optional()  # of what those cost, in bets a round, if they were estimated
    inputs: _Inputs = nested()


def player_field() -> Any:
    """Declare a record's field that holds a `Player`."""
    return custom(player_to_json, player_from_json)


def player_to_json(player: Player) -> Document:
    """Return a player's keys. Those that go by a count are there only if the player keeps one."""
    document: Document = {"strategy": player.strategy.name}
    for name in _PLAIN_FIELDS:
        if player.count or name not in _ONLY_WITH_A_COUNT:
            document[name] = getattr(player, name)
    if player.count:
        document["indices"] = None
    if player.side_bet:
        document["side_ramp"] = None
    return {**document, **to_json(_names_of(player))}


def player_from_json(document: Document) -> Player:
    """Return the player whose keys are in a document."""
    names = from_json(_Names, document)
    inputs = names.inputs
    wanted = [name for name in _PLAIN_FIELDS if names.count or name not in _ONLY_WITH_A_COUNT]
    return Player(
        strategy=_chart(names.strategy, inputs),
        count=_count(names.count, inputs) if names.count else None,
        indices=_indices(names.indices, inputs) if names.indices else None,
        ramp=Ramp.parse(names.ramp or "0:1"),
        miscount=names.miscount or 0,
        cover=read_cover(names.cover or ()),
        side_bet=tuple(_side_bet(name, inputs) for name in (names.side_bet or "").split()),
        side_ramp=Ramp.parse(names.side_ramp or "0:1"),
        errors=_errors(names.errors, names) if names.errors else None,
        **{name: read_value(_PLAIN_FIELDS[name], document[name], name) for name in wanted},
    )


def _names_of(player: Player) -> _Names:
    count = player.count
    errors = player.errors
    return _Names(
        strategy=player.strategy.name,
        count=count.name if count else None,
        indices=None if player.indices is None else player.indices.name,
        index_count=len(player.indices or ()) if count else None,
        ramp=str(player.ramp) if count else None,
        miscount=player.miscount or None,
        cover=",".join(player.cover) or None,
        side_bet=" ".join(bet.name for bet in player.side_bet) or None,
        side_ramp=str(player.side_ramp) if count and player.side_bet else None,
        errors=errors.name if errors else None,
        unasked=errors.unasked if errors else None,
        unasked_cost_se=errors.cost_se if errors else None,
        inputs=_inputs_of(player),
    )


def _inputs_of(player: Player) -> _Inputs:
    chart = Chart({}, BY_UPCARD, "") if player.policy else player.chart
    count = player.count
    indices = player.indices
    errors = player.errors
    by_count = None
    if thresholds := thresholds_of(chart):
        by_count = [{"from": start, "chart": _chart_lines(chart, start)} for start in (-MOST_COUNT, *thresholds)]
    has_plays = indices is not None and (len(indices) > 0 or has_its_plays(indices))
    return _Inputs(
        chart=_chart_lines(chart, 0) if rows_of(chart) else None,
        chart_is_solved=is_from_the_solver(chart),
        policy={"bets": player.bets_by_policy} if player.policy else None,
        charts_by_count=by_count,
        tags=[float(tag) for tag in count.tags] if count and count.tags else None,
        own_start=count.start if count else None,
        own_start_per_deck=count.start_per_deck if count else None,
        index_plays=index_lines(indices) if indices is not None and has_plays else None,
        error_rate=errors.rate if errors and errors.rate else None,
        habits=habit_lines(errors) if errors and not errors.rate else None,
        first_answers=first_answer_lines(errors) if errors else None,
        side_pays={bet.name: dict(bet.lines) for bet in player.side_bet} or None,
    )


def _chart_lines(chart: Chart, count: int) -> list[str]:
    return [",".join([f'"{label}"' if "," in label else label, *codes]) for label, *codes in lines_of(chart, count)]


@lru_cache(maxsize=256)
def _read_chart(lines: tuple[str, ...]) -> Chart:
    """Read a saved chart once, though many rows of a sweep have it."""
    return from_csv(list(lines), "")


def _chart(name: str, inputs: _Inputs) -> Chart | Policy:
    if inputs.policy is not None:
        return saved_policy(name, bets=inputs.policy["bets"])
    if inputs.chart is None:
        return Chart({}, BY_UPCARD, name, is_from_the_solver=inputs.chart_is_solved)
    chart = _read_chart(tuple(inputs.chart))
    by_count = [(one["from"], rows_of(_read_chart(tuple(one["chart"])))) for one in inputs.charts_by_count or ()]
    return Chart(rows_of(chart), columns_of(chart), name, by_count=by_count, is_from_the_solver=inputs.chart_is_solved)


def _count(name: str, inputs: _Inputs) -> Count:
    tags = tuple(Fraction(tag).limit_denominator(100) for tag in inputs.tags or ())
    return Count(name, tags, inputs.own_start, inputs.own_start_per_deck)


def _indices(name: str, inputs: _Inputs) -> Indices:
    if inputs.index_plays is None:
        return Indices(name, (), _sources=(name,))
    header, *lines = inputs.index_plays
    if not lines:
        return Indices(name, ())
    from bjsim.player.reading.indices import read_indices

    plays = [play for _, play in read_indices(numbered("", inputs.index_plays), "").plays]
    if header[-1] == "worth":
        plays = [play._replace(worth=line[-1]) for play, line in zip(plays, lines, strict=True)]
    return Indices(name, tuple(plays))


def _errors(name: str, names: _Names) -> Errors:
    inputs = names.inputs
    if inputs.error_rate:
        return Errors(name, 0, inputs.error_rate)
    return Errors(
        name,
        0,
        habits=habits_from_lines(inputs.habits or []),
        unasked=names.unasked,
        first_answers=None if inputs.first_answers is None else first_answers_in(inputs.first_answers),
        estimate=None if names.unasked_cost_se is None else Estimate({}, names.unasked_cost_se),
    )


def _side_bet(name: str, inputs: _Inputs) -> PayTable:
    """Return a bet's name and pays. Which cards win is not saved, and comes from the name again."""
    lines = tuple(PayLine(*line) for line in (inputs.side_pays or {}).get(name, {}).items())
    return PayTable(name, lines, b"", (1, 1, 1, 1), dealer_plays_out=False)
