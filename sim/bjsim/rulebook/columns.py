"""What a player sees of the dealer's hand: the columns of a chart."""

from typing import NamedTuple

from bjsim.rulebook.cards import UPCARDS, Hand, name_of


class Columns(NamedTuple):
    """A column's number is what a `Question` calls the upcard."""

    title: str
    numbers: tuple[int, ...]
    names: tuple[str, ...]
    aces_and_pairs: bool = True  # the chart has rows for soft hands and pairs

    def name(self, upcard: int) -> str:
        return self.names[self.numbers.index(upcard)]


def exposed_column(dealer: Hand) -> int:
    """Hard 16 is 116, and soft 17 is 217."""
    return dealer.total + (200 if dealer.soft else 100)


def exposed_hand(column: int) -> Hand:
    """The inverse of `exposed_column`."""
    soft = column > 200
    return Hand(column % 100 - 10 * soft, soft, cards=2)


_EXPOSED = (*range(104, 121), *range(212, 221))
EXPOSED_NATURAL = 221

BY_UPCARD = Columns("upcard", UPCARDS, tuple(map(name_of, UPCARDS)))
BY_HAND = Columns("hand", _EXPOSED, tuple(f"{'S' if column > 200 else 'H'}{column % 100}" for column in _EXPOSED))
BY_TOTAL = Columns("total", tuple(range(2, 23)), tuple(map(str, range(2, 23))), aces_and_pairs=False)
ALL_COLUMNS = (BY_UPCARD, BY_HAND, BY_TOTAL)


def like_upcard(column: int) -> int:
    """The upcard that is most like an exposed hand, for a chart that has only upcards."""
    dealer = exposed_hand(column)
    if dealer.total >= 17:
        return dealer.total - 10
    return min(dealer.total, 10) if dealer.total <= 11 else 6


def column_name(upcard: int) -> str:
    """Of an upcard or an exposed hand."""
    return (BY_HAND if upcard in BY_HAND.numbers else BY_UPCARD).name(upcard)
