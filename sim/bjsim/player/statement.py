"""The player that some figures are for, as every page, card and saved result states it."""

from bjsim.display.page import counted
from bjsim.player.counts import CardCounter
from bjsim.player.indices import Indices
from bjsim.player.ramps import BetRules
from bjsim.storage.json_records import JsonRecord, optional

ROUNDED = {"floor": "rounded down", "truncate": "truncated toward 0", "round": "rounded to the nearest"}
_JUDGED = {"exact": "exact decks", "half": "half-deck estimates", "full": "full-deck estimates"}


class CountKept(JsonRecord):
    """A count, and all that goes by it. What an older format did not keep is None."""

    count: str
    indices: str | None
    ramp: str
    true_count: str  # how it is rounded
    deck_estimate: str
    balanced: bool
    side_count: str | None = None
    enter: int | None = None
    leave: int | None = None
    abandon: int | None = None
    start: float | None = None
    index_count: int | None = None
    miscount: float | None = optional()
    cover: str | None = optional()

    @classmethod
    def of(
        cls, counter: CardCounter, indices: Indices | None, plan: BetRules = BetRules(), miscount: float = 0
    ) -> "CountKept":
        return cls(
            count=counter.count.name,
            indices=None if indices is None else indices.name,
            ramp=str(plan.ramp),
            true_count=counter.rounding,
            deck_estimate=counter.deck_estimate,
            balanced=counter.balanced,
            side_count="aces" if counter.counts_aces else None,
            enter=plan.enter,
            leave=plan.leave,
            abandon=plan.abandon,
            start=counter.first_count,
            index_count=len(indices or ()),
            miscount=miscount or None,
            cover=",".join(plan.cover) or None,
        )

    @property
    def name(self) -> str:
        """What the bets and plays go by."""
        return "True count" if self.balanced else "Running count"

    def words(self) -> str:
        """Such as `ko, as a running count from -20, rounded down, no indices`."""
        start = "" if self.start is None else f" from {self.start:g}"
        parts = [f"{self.count} as a {self.name.lower()}{start}", ROUNDED[self.true_count]]
        parts += [_JUDGED[self.deck_estimate]] * self.balanced + ["an ace side count"] * bool(self.side_count)
        number = {None: "the", 0: "no", 1: "1"}.get(self.index_count, str(self.index_count))
        plays = f"{number} {'index' if number == '1' else 'indices'} ({self.indices})" if self.indices else "no indices"
        moves = (("in at", self.enter), ("out below", self.leave), ("new shoe at", self.abandon))
        parts += [plays, *(f"{move} {count:+d}" for move, count in moves if count is not None)]
        parts += [f"missing {100 * self.miscount:g}% of the cards"] if self.miscount else []
        return ", ".join(parts + [f"cover {(self.cover or '').replace(',', ' + ')}"] * bool(self.cover))


class SideBetsMade(JsonRecord):
    """Their names, with spaces between."""

    side_bet: str
    side_ramp: str | None


class Playing(JsonRecord):
    """How a player plays and bets, and who else is at the table."""

    strategy: str
    others: int
    others_given: bool  # by the user, so that the pace went by the seats in play
    spots: int
    counting: CountKept | None = optional()
    aside: SideBetsMade | None = optional()
    errors: str | None = optional()  # a rate such as 2%, or a record's name
    unasked: float | None = optional()  # the share of decisions that the record says nothing of
    unasked_cost_se: float | None = optional()  # of what those cost, in bets a round, if they were estimated

    def words(self, *, ramp: bool = True) -> str:
        """Leave out the `ramp` where the bets are shown another way."""
        parts = [f"Strategy {self.strategy}"]
        if self.counting:
            parts.append(f"counting {self.counting.words()}")
            parts += [f"ramp {self.counting.ramp}"] * (ramp and self.counting.ramp != "0:1")
        parts += [errors_in_words(self.errors, self.unasked, self.unasked_cost_se)] if self.errors else []
        if self.aside:
            staked = "" if self.aside.side_ramp in (None, "0:1") else f" at {self.aside.side_ramp}"
            parts.append(f"with {' and '.join(self.aside.side_bet.split())}{staked}")
        parts += [f"{self.spots} spots"] * (self.spots > 1)
        return "; ".join(parts + [counted(self.others, "other player")] * bool(self.others))


def errors_in_words(name: str, unasked: float | None, cost_se: float | None) -> str:
    """Describe a rate of errors, or a record of them and what is assumed of the hands that it lacks."""
    if unasked is None:
        return f"errors in {name} of plays"
    if cost_se is None:
        return f"errors as in {name} (the {unasked:.0%} of decisions that it does not list are played rightly)"
    return (
        f"errors as in {name} ({unasked:.0%} of decisions were never asked, and are estimated from like hands, "
        f"so the EV may be out by {2 * cost_se:.2%} of a bet)"
    )
