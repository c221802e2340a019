"""What a card to carry says beside its chart: the count, the index plays, and the bets."""

from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from bjsim.display.money import whole_dollars
from bjsim.errors import InputError, warn
from bjsim.inputs.numbers import amount, whole
from bjsim.player.counts import CardCounter
from bjsim.player.differences import index_marks
from bjsim.player.functions import MOST_COUNT
from bjsim.player.indices import Indices, plays_of, without_ten_splits
from bjsim.player.ramps import BetRules, Ramp
from bjsim.player.statement import CountKept
from bjsim.player.systems import COVER_SENTENCES, NO_TEN_SPLITS, bends_bets, read_cover
from bjsim.rulebook.cards import UPCARDS, name_of
from bjsim.rulebook.columns import column_name
from bjsim.rulebook.rules import MOST_SPOTS, Rules

MOVING = ("spots", "enter", "leave", "abandon", "cover")
ON_A_CARD = ("count", "start", "indices", "ramp", "true_count", "deck_estimate", "side_count", *MOVING)
_RANGES = {"spots": (1, MOST_SPOTS)}
_NO_COUNT = "No count was named, so it is not known what these counts are in."
_HOW_TO_READ = (
    "Decide surrender first, then splitting, doubling and standing. An index settles its own play: "
    "S+2 stands at a count of +2 or more, and hits below. "
    "D doubles, P splits and R surrenders from its count up, and not below it. "
    "With <, as in R<+1, the play is made only below the count."
)


class CardNotes(NamedTuple):
    """What goes by the count."""

    counter: CardCounter | None = None
    indices: Indices | None = None
    plan: BetRules | None = None
    unit: float | None = None

    def marks(self, lines: list[list[str]]) -> dict[tuple[str, str], str]:
        """By row and column, for a chart in its canonical layout."""
        cells = {(label, upcard) for label, *_ in lines[1:] for upcard in lines[0][1:]}
        return {cell: mark for cell, mark in index_marks(plays_of(self.indices)).items() if cell in cells}

    def footnotes(self, lines: list[list[str]]) -> list[str]:
        """A play that has no cell in the chart is spelt out."""
        marks, notes = self.marks(lines), self.count_in_words()
        for hand, upcard, count, above, below, _ in plays_of(self.indices):
            if hand is None:
                notes.append(f"Insure at {count:+d} or more.")
            elif (str(hand), column_name(upcard)) not in marks:
                notes.append(f"{hand} against {column_name(upcard)}: {above} at {count:+d} or more, else {below}.")
        if self.plan:
            notes.append(f"Bet {bets_in_words(self.plan.ramp, self.unit, self.plan.spots)}.")
            notes += [COVER_SENTENCES[word] for word in self.plan.cover]
        return notes + [_HOW_TO_READ] * bool(marks)

    def count_in_words(self) -> list[str]:
        if (counter := self.counter) is None:
            return [_NO_COUNT] if self.indices or self.plan else []
        by_tag = groupby(
            sorted(UPCARDS, key=lambda card: -counter.tags[card - 1]), lambda card: counter.count.tags[card - 1]
        )
        tags = "; ".join(f"{float(tag):+g} for {' '.join(map(name_of, cards))}" for tag, cards in by_tag if tag)
        reading = "Divide by the decks unseen" if counter.balanced else "Do not divide by the decks"
        if counter.counts_aces:
            reading += f". For the bet, first add {abs(counter.count.tags[-1])} for each ace unseen beyond its share"
        kept = CountKept.of(counter, self.indices, replace(self.plan or BetRules(), cover=()))
        return [f"Count {kept.words()}.", f"Start each shoe at {counter.first_count:g}. Add {tags}. {reading}."]


def bets_in_words(ramp: Ramp, unit: float | None, usual_spots: int = 1) -> str:
    """In money, if there is a unit."""

    def size(bet: float, spots: int) -> str:
        money = f"{bet:g} unit{'s' * (bet != 1)}" if unit is None else whole_dollars(bet * unit)
        spots = spots or usual_spots
        return "nothing" if not bet else f"{spots} x {money}" if spots > 1 else money

    first, *later = ramp.steps
    start = f"{size(*first[1:])} below {later[0].start:+d}" if later else size(*first[1:])
    return "; ".join([start, *(f"{size(bet, spots)} from {count:+d}" for count, bet, spots in later)])


def read_notes(
    rules: Rules, indices: Indices | None = None, ramp: Any = None, unit: Any = None, count: Any = None, **judging: Any
) -> CardNotes:
    """Read a card's options. The `indices` are those that it shows."""
    moves = {name: value for name in MOVING if (value := judging.pop(name, None)) is not None}
    cover = read_cover(moves.pop("cover", ()))
    moves = {
        name: whole(value, f"--{name}", *_RANGES.get(name, (-MOST_COUNT, MOST_COUNT))) for name, value in moves.items()
    }
    judging = {name: value for name, value in judging.items() if value is not None}
    if count is None and (counted := [*judging, *moves.keys() - {"spots"}]):
        raise InputError(f"--{min(counted).replace('_', '-')} goes by a count. Add one, such as --count hi-lo.")
    counter = None if count is None else CardCounter.at(rules, count, **judging)
    if unit is not None and ramp is None:
        warn("--unit puts a ramp in money, so it has no effect without --ramp.")
    plan = BetRules(ramp=Ramp() if ramp is None else Ramp.parse(ramp), cover=cover, **moves)
    if bends_bets(plan.cover) and ramp is None:
        warn("--cover bends a ramp's bets, so it has no effect without --ramp.")
    if NO_TEN_SPLITS in plan.cover:
        indices = without_ten_splits(indices)
    return CardNotes(
        counter,
        indices,
        None if ramp is None and plan == BetRules() else plan,
        None if unit is None else amount(unit, "The unit"),
    )
