"""What a card to carry says beside its chart: the count, the index plays, and the bets."""

from itertools import groupby
from typing import NamedTuple

from bjsim.display.money import whole_dollars
from bjsim.player.counts import CardCounter
from bjsim.player.differences import index_marks
from bjsim.player.indices import plays_of
from bjsim.player.player import Player
from bjsim.player.ramps import FLAT, Ramp
from bjsim.player.systems import COVER_SENTENCES
from bjsim.rulebook.cards import UPCARDS, name_of
from bjsim.rulebook.columns import column_name
from bjsim.rulebook.rules import Rules, game_of

NOT_ON_A_CARD = ("errors", "miscount", "side_bet", "side_ramp")
_HOW_TO_READ = (
    "Decide surrender first, then splitting, doubling and standing. An index settles its own play: "
    "S+2 stands at a count of +2 or more, and hits below. "
    "D doubles, P splits and R surrenders from its count up, and not below it. "
    "With <, as in R<+1, the play is made only below the count."
)


class StrategyCard(NamedTuple):
    """A player, to be shown for a game. Without a `unit`, the bets are in units."""

    rules: Rules
    player: Player
    unit: float | None = None

    @property
    def has_bets(self) -> bool:
        """Whether there is more to say of the bets than that they are flat."""
        player = self.player
        return player.ramp != FLAT or player.spots > 1 or bool(player.cover) or self.unit is not None

    def marks(self, lines: list[list[str]]) -> dict[tuple[str, str], str]:
        """Return the index to show in each cell that has one, by the row and column of a chart's `lines`."""
        cells = {(label, upcard) for label, *_ in lines[1:] for upcard in lines[0][1:]}
        return {cell: mark for cell, mark in index_marks(plays_of(self.player.indices)).items() if cell in cells}

    def footnotes(self, lines: list[list[str]]) -> list[str]:
        """Return the sentences under a chart. An index play that has no cell in it is spelt out."""
        marks = self.marks(lines)
        notes = self.count_in_words()
        for hand, upcard, count, above, below, _ in plays_of(self.player.indices):
            if hand is None:
                notes.append(f"Insure at {count:+d} or more.")
            elif (str(hand), column_name(upcard)) not in marks:
                notes.append(f"{hand} against {column_name(upcard)}: {above} at {count:+d} or more, else {below}.")
        if self.has_bets:
            notes.append(f"Bet {bets_in_words(self.player.ramp, self.unit, self.player.spots)}.")
            notes += [COVER_SENTENCES[word] for word in self.player.cover]
        if marks:
            notes.append(_HOW_TO_READ)
        return notes

    def count_in_words(self) -> list[str]:
        """Return the sentences that say how to keep the count, if there is one."""
        counter = self.player.counter(game_of(self.rules).deck)
        if counter is None:
            return []
        reading = "Divide by the decks unseen" if counter.balanced else "Do not divide by the decks"
        if counter.counts_aces:
            reading += f". For the bet, first add {abs(counter.count.tags[-1])} for each ace unseen beyond its share"
        return [
            f"Count {self.player.count_in_words(cover=False)}.",
            f"Start each shoe at {counter.first_count:g}. Add {_tags_in_words(counter)}. {reading}.",
        ]


def _tags_in_words(counter: CardCounter) -> str:
    highest_first = sorted(UPCARDS, key=lambda card: -counter.tags[card - 1])
    by_tag = groupby(highest_first, lambda card: counter.count.tags[card - 1])
    return "; ".join(f"{float(tag):+g} for {' '.join(map(name_of, cards))}" for tag, cards in by_tag if tag)


def bets_in_words(ramp: Ramp, unit: float | None, usual_spots: int = 1) -> str:
    """Describe a ramp, in money if there is a `unit`."""

    def size(bet: float, spots: int) -> str:
        if not bet:
            return "nothing"
        if unit is None:
            money = "1 unit" if bet == 1 else f"{bet:g} units"
        else:
            money = whole_dollars(bet * unit)
        spots = spots or usual_spots
        return f"{spots} x {money}" if spots > 1 else money

    first, *later = ramp.steps
    start = size(first.bet, first.spots)
    if later:
        start += f" below {later[0].start:+d}"
    return "; ".join([start, *(f"{size(bet, spots)} from {count:+d}" for count, bet, spots in later)])
