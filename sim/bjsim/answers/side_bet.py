"""`SideBetOdds`: the exact figures of a side bet."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bjsim.answers.asked import GameRecord
from bjsim.answers.phrases import pay_words
from bjsim.answers.saved import flat_rows, frame
from bjsim.display.page import Grid, Output, Page, Printable, percent
from bjsim.rulebook.pay_tables import pays_text
from bjsim.rulebook.side_bets import SIDE_BETS
from bjsim.storage.json_records import JsonRecord, to_json

if TYPE_CHECKING:
    import pandas as pd

_STRONG = 0.85


class LineOdds(JsonRecord):
    """The pay and the chance of one line."""

    line: str
    pays: float
    probability: float


class SideBetPriced(JsonRecord):
    """The record of a side bet's odds. The fields from `removal` on need a shoe that is not infinite."""

    game: GameRecord
    name: str
    shoe: list[float] | None
    ev: float
    house_edge: float
    sd: float
    hit_rate: float
    lines: list[LineOdds]
    removal: dict[str, float] | None
    count: str | None
    correlation: float | None  # with the effects of removal
    correlation_in_play: float | None  # with the exact EV of part-dealt shoes
    favourable_rate: float | None  # of those shoes
    warnings: list[str]


class SideBetOdds(Printable):
    """A side bet's exact odds, as fractions of it. `count` is tags for `simulate`, or None with an infinite deck."""

    def __init__(self, priced: SideBetPriced) -> None:
        self._priced = priced
        self.name = priced.name
        self.ev = priced.ev
        self.house_edge = priced.house_edge
        self.sd = priced.sd
        self.hit_rate = priced.hit_rate
        self.count = priced.count
        self.correlation = priced.correlation

    @property
    def lines(self) -> pd.DataFrame:
        """Each line's pay and its chance."""
        return frame(self._priced.lines, "line")

    @property
    def removal(self) -> pd.Series[float]:
        """The change in `ev` when one card of a value leaves the shoe."""
        import pandas as pd

        return pd.Series(self._priced.removal or {}, name="effect", dtype=float).rename_axis("removed")

    def to_dict(self) -> dict[str, Any]:
        """Return every figure as plain dicts and lists, as the command line prints them in JSON."""
        return dict(to_json(self._priced))

    def _csv_rows(self) -> list[dict[str, Any]]:
        return [flat_rows([self._priced])[0] | line for line in flat_rows(self._priced.lines)]

    def _page(self) -> Page:
        priced = self._priced
        facts = [
            ("House edge", percent(self.house_edge, 4)),
            ("Deviation", f"{self.sd:.3f} bets"),
            ("Hit rate", percent(self.hit_rate, 3)),
        ]
        grids = [Grid(["Line", "Pays", "Chance", "One in", "Returns"], list(map(_line, priced.lines)))]
        notes = []
        if priced.removal:
            effects = [[card, percent(effect, 4, signed=True)] for card, effect in priced.removal.items()]
            grids.append(Grid(["Removed", "Change in EV"], effects))
        if self.count:
            facts.append(("A count for it", f'`count="{self.count}"`  (correlation {self.correlation:.2f})'))
            facts += _weakness(priced)
            notes.append("The count goes by values, not suits. `simulate()` with it and `side_bet=` shows if it pays.")
        return Page(self.name, f"{priced.game.description.title}; exact", facts, grids, notes, priced.warnings)


def _weakness(priced: SideBetPriced) -> list[tuple[str, str]]:
    if (correlation := priced.correlation_in_play) is None:
        return []
    verdict = ": a weak count, as this bet gains more from an uneven shoe" if correlation < _STRONG else ""
    often = f"about {priced.favourable_rate:.0%}" if (priced.favourable_rate or 0) >= 0.01 else "under 1%"
    return [
        ("In dealt shoes", f"it follows the exact EV with a correlation of {correlation:.2f}{verdict}"),
        ("At best", f"a player who knew every value left would have the edge in {often} of rounds"),
    ]


def _line(odds: LineOdds) -> list[str]:
    one_in = f"{1 / odds.probability:,.1f}" if odds.probability > 1e-15 else "never"
    return [
        odds.line,
        pay_words(odds.pays),
        percent(odds.probability, 5),
        one_in,
        percent(odds.probability * odds.pays, 3),
    ]


def side_bet_list() -> Output:
    """Return the bets that go by name."""
    listed = [{"name": bet.name, "pays": pays_text(bet), "lines": ", ".join(bet.pays)} for bet in SIDE_BETS.values()]
    grid = Grid(["Bet", "Pays", "Lines, best first"], [list(row.values()) for row in listed], 3)
    return Output(Page("Side bets", "NAME=PAYS gives another pay table.", [], [grid]), {"side_bets": listed}, listed)
