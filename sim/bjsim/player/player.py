"""`Player`: how someone plays and bets, and who else is at their table."""

from dataclasses import dataclass

from bjsim.defaults import USUAL_ROUNDING
from bjsim.display.page import counted
from bjsim.player.chart import Chart
from bjsim.player.counts import CardCounter, Count
from bjsim.player.errors import Errors
from bjsim.player.indices import Indices, has_its_plays
from bjsim.player.policy import Policy, needs_a_chart
from bjsim.player.ramps import FLAT, Ramp
from bjsim.rulebook.pay_tables import PayTable

ROUNDED = {"floor": "rounded down", "truncate": "truncated toward 0", "round": "rounded to the nearest"}
_JUDGED = {
    "exact": "exact decks",
    "quarter": "quarter-deck estimates",
    "half": "half-deck estimates",
    "full": "full-deck estimates",
}

# The options that mean nothing without a count.
BY_THE_COUNT = (
    *("indices", "ramp", "true_count", "deck_estimate", "side_count", "enter", "leave", "abandon"),
    *("start", "miscount", "cover", "side_ramp"),
)


@dataclass(frozen=True)
class Player:
    """The one record of a player: the engine deals it, a result stores it, and a plan replaces parts of it.

    Each field but `balanced` is the keyword of that name, read and checked.
    """

    strategy: Chart | Policy
    others: int = 0
    seat: int = 1
    spots: int = 1
    count: Count | None = None
    indices: Indices | None = None
    ramp: Ramp = FLAT
    true_count: str = USUAL_ROUNDING
    deck_estimate: str = "exact"
    side_count: str | None = None
    enter: int | None = None
    leave: int | None = None
    abandon: int | None = None
    start: float | None = None
    miscount: float = 0
    cover: tuple[str, ...] = ()
    side_bet: tuple[PayTable, ...] = ()
    side_ramp: Ramp = FLAT
    errors: Errors | None = None
    balanced: bool = True  # whether the count is, in this game's deck

    @property
    def chart(self) -> Chart:
        """The player's chart. A policy has none, and is refused."""
        if isinstance(self.strategy, Policy):
            raise needs_a_chart(self.strategy.name)
        return self.strategy

    @property
    def policy(self) -> Policy | None:
        """The player's policy, if they have one in place of a chart."""
        return self.strategy if isinstance(self.strategy, Policy) else None

    @property
    def bets_by_policy(self) -> bool:
        """Whether a policy is asked for each bet."""
        return self.policy is not None and self.policy.bet is not None

    @property
    def watches(self) -> bool:
        """Whether some rounds are dealt with no bet of the player's."""
        return self.enter is not None or self.ramp.sits_out

    @property
    def count_name(self) -> str:
        """What the bets and plays go by, as a heading."""
        return "True count" if self.balanced else "Running count"

    def counter(self, deck: tuple[int, ...]) -> CardCounter | None:
        """Return the player's count in use with this deck, or None if they keep none."""
        if self.count is None:
            return None
        counts_aces = self.side_count is not None
        return CardCounter(self.count, deck, self.start or 0, self.true_count, self.deck_estimate, counts_aces)

    def words(self, *, ramp: bool = True) -> str:
        """Describe the player for a heading. Leave out the `ramp` where the bets are shown another way."""
        parts = [f"Strategy {self.strategy.name}"]
        if self.count:
            parts.append(f"counting {self.count_in_words()}")
        if self.bets_by_policy:
            parts.append("with its own bets")
        if ramp and self.ramp != FLAT:
            parts.append(f"ramp {self.ramp}")
        if self.errors:
            parts.append(errors_in_words(self.errors))
        if self.side_bet:
            staked = "" if self.side_ramp == FLAT else f" at {self.side_ramp}"
            parts.append(f"with {' and '.join(bet.name for bet in self.side_bet)}{staked}")
        if self.spots > 1:
            parts.append(f"{self.spots} spots")
        if self.others:
            place = "sitting last" if self.seat > self.others else f"in seat {self.seat}"
            parts.append(f"{place} with {counted(self.others, 'other player')}")
        return "; ".join(parts)

    def count_in_words(self, *, cover: bool = True) -> str:
        """Describe the count, as in `ko as a running count from -20, rounded down, no indices`."""
        assert self.count is not None
        start = "" if self.start is None else f" from {self.start:g}"
        parts = [f"{self.count.name} as a {self.count_name.lower()}{start}", ROUNDED[self.true_count]]
        if self.balanced:
            parts.append(_JUDGED[self.deck_estimate])
        if self.side_count:
            parts.append("an ace side count")
        parts.append(_indices_in_words(self.indices))
        moves = {"in at": self.enter, "out below": self.leave, "new shoe at": self.abandon}
        parts += [f"{move} {count:+d}" for move, count in moves.items() if count is not None]
        if self.miscount:
            parts.append(f"missing {100 * self.miscount:g}% of the cards")
        if cover and self.cover:
            parts.append(f"cover {' + '.join(self.cover)}")
        return ", ".join(parts)


def _indices_in_words(indices: Indices | None) -> str:
    if indices is None:
        return "no indices"
    if not has_its_plays(indices):
        return f"the indices ({indices.name})"
    if len(indices) == 1:
        return f"1 index ({indices.name})"
    return f"{len(indices) or 'no'} indices ({indices.name})"


def errors_in_words(errors: Errors) -> str:
    """Describe a rate of errors, or a record of them and what is assumed of the hands that it lacks."""
    if errors.unasked is None:
        return f"errors in {errors.name} of plays"
    if errors.cost_se is None:
        return f"errors as in {errors.name} (the {errors.unasked:.0%} of decisions that it lacks are played rightly)"
    return (
        f"errors as in {errors.name} ({errors.unasked:.0%} of decisions were never asked, and are estimated from like "
        f"hands, so the EV may be out by {2 * errors.cost_se:.2%} of a bet)"
    )
