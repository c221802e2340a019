"""Every keyword of the API, declared once with its type, default and meaning.

Type checkers read these classes through `Unpack`. `help()` and the command line's flags are made from them.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypedDict

from bjsim import defaults
from bjsim.player.library import COUNTS, INDICES, shipped
from bjsim.player.systems import COVER_WORDS, PROGRESSIONS
from bjsim.rulebook.games import USUAL_GAME, all_games

if TYPE_CHECKING:
    import pandas as pd

    from bjsim.inputs.files import PathLike
    from bjsim.inputs.numbers import Number
    from bjsim.player.chart import Chart as Strategy
    from bjsim.player.counts import Count
    from bjsim.player.indices import Indices
    from bjsim.player.policy import Policy
    from bjsim.rulebook.game import Game
    from bjsim.rulebook.rules import Rules


class Option(NamedTuple):
    """What a keyword means. A `default` of None is an option that is off unless it is given."""

    metavar: str  # what the command line's help calls its value; empty for a switch
    meaning: str
    default: object = None
    repeats: bool = False  # its flag may be given several times, and is then a list


_Game = Annotated[
    "PathLike | type[Game[Any]] | None", Option("NAME|FILE.py", f"{', '.join(all_games())}, or your own.", USUAL_GAME)
]
_Rules = Annotated[
    "Rules | PathLike | Sequence[PathLike] | None",
    Option("WORDS|FILE", 'Such as h17,ls or "8 decks, no DAS"; or a TOML file.', "6d,s17", repeats=True),
]
_Strategy = Annotated[
    "PathLike | Strategy | Policy | pd.DataFrame | Callable[..., Any] | Mapping[Any, Any] | None",
    Option("NAME|FILE", "Such as never-bust or perfect; or your own chart, or FILE.py.", "basic"),
]
_Count = Annotated[
    "PathLike | Count | Sequence[Number] | Mapping[Any, Number] | None",
    Option("NAME|FILE|TAGS", f"{', '.join(shipped(COUNTS))}, or your own."),
]
_Indices = Annotated[
    "PathLike | Indices | pd.DataFrame | Sequence[Any] | None",
    Option(
        "NAME|FILE",
        f"solved, solved-18, {', '.join(shipped(INDICES))}, or your own; join several with +.",
        repeats=True,
    ),
]
_Ramp = Annotated[
    "str | Mapping[int, Number] | None",
    Option("STEPS", "Units by count, as 0:1,1:2,3:2x6 (two spots of 6). 0 sits out.", "flat bets"),
]
_Others = Annotated["Number | None", Option("N", "Other players, who play basic. They set the pace.", 0)]
_Seat = Annotated["Number | None", Option("N", "Your place among them, from 1 at first base.", "the last")]
_Errors = Annotated[
    "Number | PathLike | None", Option("RATE|FILE", "Wrong plays: a rate such as 2%, or a drill's record.")
]
_Unit = Annotated["Number | None", Option("MONEY", "What one unit is worth.", defaults.USUAL_UNIT)]
_Pace = Annotated[
    "Number | None",
    Option(
        "N|auto",
        "For the figures per hour; auto goes by the seats in play.",
        f"auto with `others=`, else {defaults.USUAL_PACE}",
    ),
]
_Hands = Annotated["Number | None", Option("N", "Rounds, as 1e7, 10M or 10,000,000.", "1e7")]
_Seed = Annotated["Number | None", Option("N", "Repeats a run.", "a new one, which is shown")]
_Bankroll = Annotated["Number | None", Option("MONEY", "Size the bets to this.")]
_Chip = Annotated["Number | None", Option("MONEY", "Bets are whole chips.", "25 if the least bet is, else 5")]
_Spread = Annotated[
    "Number | tuple[Number, Number] | None",
    Option(
        "N|$LOW-$TOP",
        "The top bet over the least, as 12 or 1-12; or both in money, as 25-300.",
        f"{defaults.usual_spread(1)} for one deck, {defaults.usual_spread(2)} for two, else {defaults.usual_spread(6)}",
    ),
]


class LeadingKeywords(TypedDict, total=False):
    """The options that some calls take as their first parameters."""

    rules: _Rules
    strategy: _Strategy
    hands: _Hands
    seed: _Seed
    count: _Count
    indices: _Indices
    ramp: _Ramp
    bankroll: _Bankroll
    spread: _Spread


class GameKeywords(TypedDict, total=False):
    """The options that override the rules."""

    game: _Game
    decks: Annotated["Number | None", Option("N", "1 to 12, or inf.", "as in the rules")]
    penetration: Annotated["Number | None", Option("CUT", '75%, 4.5/6, cards as 78/104, or "5 rounds".', "75%")]
    hole_card: Annotated["str | None", Option("READ", "What you learn of it: exact, or groups such as T or 2-5/6-9.")]


class PlanKeywords(TypedDict, total=False):
    """The options that take a saved result for the defaults."""

    like: Annotated[Any, Option("FOLDER", "Take the game, player and bets of a saved run or scout.")]
    table: Annotated["str | None", Option("NAME", "With `like=`, one of a scout's tables.", "the best")]


class CountingKeywords(TypedDict, total=False):
    """The keywords that say how a count is kept."""

    start: Annotated[
        "Number | None", Option("COUNT", "The first running count of an unbalanced count.", "the count's own")
    ]
    true_count: Annotated["str | None", Option("floor|truncate|round", "How it is rounded.", defaults.USUAL_ROUNDING)]
    deck_estimate: Annotated[
        "str | None",
        Option(
            "exact|quarter|half|full", "How the decks left are judged.", "exact; half where bjsim chooses the counter"
        ),
    ]


class MovingKeywords(CountingKeywords, total=False):
    """What a counter does between rounds, beside following a ramp."""

    side_count: Annotated["str | None", Option("aces", "Adjust the bet by a side count of aces.")]
    enter: Annotated["Number | None", Option("COUNT", "Watch each shoe until this count.")]
    leave: Annotated["Number | None", Option("COUNT", "Having entered, get up below this count.")]
    abandon: Annotated["Number | None", Option("COUNT", "Walk to a new shoe at this count or below.")]
    cover: Annotated[
        "str | Sequence[str] | None",
        Option("WORDS", f"How you hide the count: {', '.join(COVER_WORDS)}.", repeats=True),
    ]


class CounterKeywords(MovingKeywords, total=False):
    """All that a card to carry states, but for the chart and the bets."""

    count: _Count
    indices: _Indices
    spots: Annotated["Number | None", Option("N", "Your own hands, 1 to 3.", 1)]


class HumanKeywords(TypedDict, total=False):
    """The mistakes that a player makes."""

    errors: _Errors
    miscount: Annotated["Number | None", Option("RATE", "The chance that a card is left out of the count.")]


class PlayerKeywords(CounterKeywords, HumanKeywords, total=False):
    """Each field of `Player`, but for its strategy."""

    ramp: _Ramp
    others: _Others
    seat: _Seat
    side_bet: Annotated[
        "PathLike | Callable[..., Any] | Sequence[PathLike | Callable[..., Any]] | None",
        Option("NAME[=PAYS]", "Or FILE.py. Up to three; see `side_bet()`.", repeats=True),
    ]
    side_ramp: Annotated[
        "str | Mapping[int, Number] | None", Option("STEPS", "Units on each side bet by count, as 0:0,3:1.", "one unit")
    ]


class PaceKeywords(TypedDict, total=False):
    """The keywords that say how a player's time goes."""

    rounds_per_hour: _Pace
    walk_minutes: Annotated[
        "Number | None", Option("N", "The time to reach a new shoe, with `abandon=`.", defaults.USUAL_WALK_MINUTES)
    ]


class StakesKeywords(PaceKeywords, total=False):
    """What turns units into money."""

    unit: _Unit


class ExpenseKeywords(TypedDict, total=False):
    """The keyword for what it costs to be at the table."""

    expenses: Annotated["Number | None", Option("MONEY", "What an hour costs you; below zero, your comps.", 0)]


class LimitKeywords(TypedDict, total=False):
    """The bets that a table takes."""

    table_min: Annotated["Number | None", Option("MONEY", "The table's least bet.")]
    table_max: Annotated["Number | None", Option("MONEY", "The table's largest bet.")]


class RiskLimitKeywords(LimitKeywords, total=False):
    """How much of a bankroll may be risked."""

    kelly: Annotated["Number | None", Option("SHARE", "The fraction of the Kelly bet.", defaults.USUAL_KELLY)]
    ruin: Annotated["Number | None", Option("RISK", "A lifetime risk of ruin, as 5%, in place of `kelly=`.")]


class FittingKeywords(RiskLimitKeywords, total=False):
    """The keywords that say what a fitted ramp may do."""

    chip: _Chip
    steps: Annotated["Number | None", Option("N", "The most different bets.", defaults.USUAL_STEPS)]
    sit_out_below: Annotated["Number | None", Option("COUNT", "Bet nothing under this count.")]
    most_spots: Annotated["Number | None", Option("N", "Choose from 1 to N hands at each count.")]


class AccuracyKeywords(TypedDict, total=False):
    """How sharp a run's figures are."""

    precision: Annotated["Number | None", Option("SE", "Run until the standard error is this small, as 0.001%.")]
    estimator: Annotated[
        "str | None",
        Option("expected|plain", "`expected` takes the luck of the draw out of the EV.", defaults.USUAL_ESTIMATOR),
    ]


class WorkerKeywords(TypedDict, total=False):
    """The keywords that say which threads or workers deal."""

    jobs: Annotated["Number | None", Option("N", "Threads. The figures do not depend on it.", "all cores")]
    executor: Annotated[Any, Option("ADDRESS", "Deal on a dask.distributed cluster; in Python, on any executor too.")]
    progress: Annotated[bool, Option("", "Show a bar during long work.", False)]


class CheckpointKeywords(WorkerKeywords, total=False):
    """The keywords for the workers, and for where unfinished work is kept."""

    checkpoint: Annotated["PathLike | None", Option("DIR", "Keep progress here, until the result is saved here.")]
    resume: Annotated[bool, Option("", "Finish the work in `checkpoint=`. Give the same options again.", False)]


class DealKeywords(GameKeywords, PlayerKeywords, total=False):
    """The keywords of `deal`."""


class SimulateKeywords(
    DealKeywords, PlanKeywords, StakesKeywords, ExpenseKeywords, AccuracyKeywords, CheckpointKeywords, total=False
):
    """The keywords of `simulate`."""


class CompareKeywords(SimulateKeywords, total=False):
    """The keywords of `compare`."""

    strategy: _Strategy


class SweepKeywords(DealKeywords, AccuracyKeywords, CheckpointKeywords, total=False):
    """The keywords of `sweep`."""

    strategy: _Strategy


class RiskKeywords(
    DealKeywords, PlanKeywords, StakesKeywords, ExpenseKeywords, LimitKeywords, CheckpointKeywords, total=False
):
    """The keywords of `risk`."""

    bankroll: Annotated["Number | None", Option("MONEY", "What you start with.", defaults.USUAL_BANKROLL)]
    ruin: Annotated["Number | None", Option("RISK", "Find the bankroll that keeps a trip's ruin to this, as 5%.")]
    rounds: Annotated["Number | None", Option("N", "The length of a trip.", defaults.USUAL_TRIP_ROUNDS)]
    hours: Annotated["Number | None", Option("N", "The length of a trip, in hours.")]
    actual: Annotated["Number | None", Option("MONEY", "A real trip's result, as -1500, to place among these.")]
    trips: Annotated["Number | None", Option("N", "How many trips to play.", defaults.USUAL_TRIPS)]
    progression: Annotated[
        "str | Sequence[float] | Callable[[float, float], float] | None",
        Option("NAME|LIST", f"{', '.join(PROGRESSIONS)}, or units such as 1-3-2-6.", "flat"),
    ]
    resize: Annotated[bool, Option("", "At each shuffle, scale the bets to the bankroll.", False)]
    chip: _Chip
    stop_loss: Annotated["Number | None", Option("MONEY", "Leave after losing this much.")]
    goal: Annotated["Number | None", Option("MONEY", "Leave after winning this much.")]
    seed: _Seed


class _CountedGameKeywords(
    CounterKeywords, HumanKeywords, PaceKeywords, ExpenseKeywords, AccuracyKeywords, total=False
):
    strategy: _Strategy
    seed: _Seed


class _RampKeywords(_CountedGameKeywords, GameKeywords, PlanKeywords, WorkerKeywords, total=False):
    rules: _Rules
    hands: _Hands
    others: _Others
    seat: _Seat
    bankroll: _Bankroll


class BestRampKeywords(_RampKeywords, FittingKeywords, total=False):
    """The keywords of `best_ramp`."""


class PriceRampKeywords(_RampKeywords, RiskLimitKeywords, total=False):
    """The keywords of `price_ramp`."""

    unit: _Unit


class ScoutKeywords(_CountedGameKeywords, FittingKeywords, CheckpointKeywords, total=False):
    """The keywords of `scout`."""

    game: _Game
    hands: Annotated["Number | None", Option("N", "Rounds at each table, and more if they are too few.", "2e7")]
    spread: _Spread


class DrillKeywords(GameKeywords, PlanKeywords, CounterKeywords, StakesKeywords, total=False):
    """The keywords of `drill` and `drill_report`."""

    strategy: _Strategy
    ramp: _Ramp
    others: _Others
    seat: _Seat


class CoachKeywords(MovingKeywords, total=False):
    """The keywords of `Coach`."""

    strategy: _Strategy
    ramp: _Ramp
    unit: _Unit
    like: Annotated[Any, Option("FOLDER", "Take the player and bets of a saved run or scout.")]


class CardKeywords(CounterKeywords, total=False):
    """The keywords of a strategy's card."""

    rules: _Rules
    ramp: _Ramp
    unit: Annotated["Number | None", Option("MONEY", "Show the ramp in money, at so much a unit.")]


class SolveKeywords(GameKeywords, total=False):
    """The keywords of `solve`."""

    errors: _Errors
    unit: _Unit
    rounds_per_hour: _Pace


class IndexKeywords(GameKeywords, CountingKeywords, total=False):
    """The keywords of `generate_indices`."""

    ramp: _Ramp
    top: Annotated["Number | None", Option("N", "Keep only the N most valuable.", "all")]


def options_in(*groups: type) -> dict[str, Option]:
    """Return the meaning of each keyword of some classes above. Where two have a keyword, the later one's holds."""
    return {name: hint.__metadata__[0] for group in groups for name, hint in group.__annotations__.items()}
