"""What a card to carry says beside its chart: the index plays, and the bets."""

from typing import NamedTuple

from bjsim.display.money import whole_dollars
from bjsim.inputs.numbers import Number, amount
from bjsim.player.differences import index_marks
from bjsim.player.indices import Indices, IndicesLike, plays_of, tags_behind
from bjsim.player.ramps import Ramp, RampLike
from bjsim.rulebook.columns import column_name


class Annotations(NamedTuple):
    """Marks by row and column, and lines for the foot."""

    marks: dict[tuple[str, str], str]
    footnotes: list[str]


def annotations_for(
    lines: list[list[str]], indices: IndicesLike | None, ramp: RampLike | None, unit: Number | None
) -> Annotations:
    """For a chart in its canonical layout. A play that has no cell there is spelt out."""
    loaded = None if indices is None else Indices.load(indices)
    plays = plays_of(loaded)
    codes = {
        (label, upcard): code for label, *cells in lines[1:] for upcard, code in zip(lines[0][1:], cells, strict=True)
    }
    in_cells = tuple(play for play in plays if (str(play.hand), column_name(play.upcard)) in codes)
    footnotes = [f"For a count with the tags {tags}, ace first." for tags in tags_behind(loaded)]
    if in_cells:
        footnotes.append(
            "Decide surrender first, then splitting, doubling and standing. An index settles its own play: "
            "S+2 stands at a count of +2 or more, and hits below. "
            "D doubles, P splits and R surrenders from its count up, and not below it. "
            "With <, as in R<+1, the play is made only below the count."
        )
    for play in plays:
        if play.hand is None:
            footnotes.append(f"Insure at {play.threshold:+d} or more.")
        elif play not in in_cells:
            footnotes.append(
                f"{play.hand} against {column_name(play.upcard)}: {play.at_or_above} at "
                f"{play.threshold:+d} or more, else {play.below}."
            )
    if ramp is not None:
        footnotes.append(f"Bet {_bets(Ramp.parse(ramp), None if unit is None else amount(unit, 'The unit'))}.")
    return Annotations(index_marks(in_cells), footnotes)


def _bets(ramp: Ramp, unit: float | None) -> str:
    def size(bet: float, spots: int) -> str:
        money = f"{bet:g} unit{'' if bet == 1 else 's'}" if unit is None else whole_dollars(bet * unit)
        return "nothing" if not bet else f"{spots} x {money}" if spots > 1 else money

    first, *later = ramp.steps
    start = f"{size(*first[1:])} below {later[0].start:+d}" if later else size(*first[1:])
    return "; ".join([start, *(f"{size(bet, spots)} from {count:+d}" for count, bet, spots in later)])
