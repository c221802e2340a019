"""What a game's events mean for the tallies, as records that can be added up along a path."""

from typing import Any, NamedTuple

from bjsim.engine.table_setup import TableSetup
from bjsim.errors import InputError
from bjsim.rulebook.cards import SUITS
from bjsim.rulebook.events import DealerFinished, Event, Finish, Finished, Insured, Opened, Payoffs, Split
from bjsim.rulebook.game import Game
from bjsim.rulebook.pay_tables import ending_of
from bjsim.rulebook.viewpoint import is_turned_up
from bjsim.rulebook.words import FINE

_NO_BONUS: tuple[tuple[int, ...], ...] = ()


class Record(NamedTuple):
    """What some transitions mean for one of the player's spots."""

    payoffs: tuple[int, ...] = ()  # by outcome, in 1/FINE of a bet; empty for none
    hands: int = 0
    busts: int = 0
    naturals: int = 0
    finish: int = 0  # the sum of a `Finish` for each hand, and for insurance
    cell: int = 0  # 1 + the place of the starting hand and upcard; 0 for none
    ending: DealerFinished | None = None
    closes: bool = False  # the spot is done, and the player's next one has its first card
    splits: int = 0  # only where suits matter
    bonus: tuple[tuple[int, ...], ...] = _NO_BONUS  # [suit, outcome]: the gain if the hand is all of that suit
    mean_bonus: tuple[float, ...] = ()  # [outcome], in bets
    bonus_cards: int = 0
    staked: float = 0  # the player's own money, in bets; only where a bankroll is followed
    shows: bool = False  # another seat turns its hand up; this is no event, and goes into `Program.sights`
    story: str = ""  # only where cards are logged: who got the card, then the letters of the moves

    def then(self, later: "Record") -> "Record":
        ending = self.ending or later.ending
        bonused = self if self.bonus else later
        payoffs = self.payoffs or later.payoffs
        if self.payoffs and later.payoffs:
            payoffs = tuple(a + b for a, b in zip(self.payoffs, later.payoffs, strict=True))
        if ending and payoffs:
            payoffs = (payoffs[ending.outcome],) * len(payoffs)
        return Record(
            payoffs=payoffs,
            hands=self.hands + later.hands,
            busts=self.busts + later.busts,
            naturals=self.naturals + later.naturals,
            finish=self.finish + later.finish,
            cell=self.cell or later.cell,
            ending=ending,
            closes=self.closes or later.closes,
            splits=self.splits + later.splits,
            bonus=bonused.bonus,
            mean_bonus=bonused.mean_bonus,
            bonus_cards=bonused.bonus_cards,
            staked=self.staked + later.staked,
            shows=self.shows or later.shows,
            story=self.story + later.story,
        )

    @property
    def ended_as(self) -> int:
        return ending_of(self.ending) if self.ending else 0


class Catalogue:
    """A numbering of the distinct records, in which 0 is the empty one."""

    def __init__(self) -> None:
        self.all = [Record()]
        self._numbers = {Record(): 0}
        self._joined: dict[tuple[int, int], int] = {}

    def number(self, record: Record) -> int:
        if record not in self._numbers:
            self._numbers[record] = len(self.all)
            self.all.append(record)
        return self._numbers[record]

    def join(self, first: int, later: int) -> int:
        """Return the record of one transition and then another."""
        if not first or not later:
            return first or later
        if (first, later) not in self._joined:
            self._joined[first, later] = self.number(self.all[first].then(self.all[later]))
        return self._joined[first, later]


def record_of(game: Game[Any], events: tuple[Event, ...], setup: TableSetup) -> Record:
    """Return what some events mean for the player's tallies."""
    record = Record()
    others = setup.player.others
    for event in events:
        if isinstance(event, DealerFinished):
            record = record.then(Record(ending=event))
        elif event.seat < others:
            is_shown = isinstance(event, Finished) and is_turned_up(event)
            if is_shown and setup.looks_at_the_table and setup.viewpoint.may_show(event.seat):
                record = record.then(Record(shows=True))
        elif isinstance(event, Opened):
            upcards = game.starting_columns.numbers
            cell = game.starting_names.index(event.hand) * len(upcards) + upcards.index(event.column)
            record = record.then(Record(cell=cell + 1))
        elif isinstance(event, Finished):
            record = record.then(_finished(game, event)._replace(staked=event.staked))
        elif isinstance(event, Insured):
            record = record.then(Record(_in_parts(game, event.payoffs), finish=Finish.INSURED, staked=event.staked))
        elif isinstance(event, Split) and game.suits_matter:
            record = record.then(Record(splits=1))
    return record if setup.logs_stakes else record._replace(staked=0)


def _finished(game: Game[Any], event: Finished) -> Record:
    record = Record(_in_parts(game, event.payoffs), 1, int(event.bust), int(event.natural), event.kind)
    if not event.suited:
        return record
    if not game.suits_matter or len(event.values) not in (2, 3):
        raise InputError(f"The engine cannot deal {game.label}: it pays by suit only on two or three cards.")
    gains = []
    for suit in SUITS:
        payoffs = next((one.payoffs for one in event.suited if one.suit in ("", suit)), event.payoffs)
        gains.append(tuple(a - b for a, b in zip(_in_parts(game, payoffs), record.payoffs, strict=True)))
    mean = tuple(a - b for a, b in zip(game.mean_payoffs(event), event.payoffs, strict=True))
    return record._replace(bonus=tuple(gains), mean_bonus=mean, bonus_cards=len(event.values))


def _in_parts(game: Game[Any], payoffs: Payoffs) -> tuple[int, ...]:
    for payoff in payoffs:
        if abs(payoff * FINE - round(payoff * FINE)) > 1e-6:
            raise InputError(
                f"The engine cannot deal {game.label}: its pay of {payoff} is no whole number of 1/{FINE}."
            )
    return tuple(round(payoff * FINE) for payoff in payoffs)
