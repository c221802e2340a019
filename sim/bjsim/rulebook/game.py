"""What every game provides. `Table`, the engine and the solver know games only through this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from bjsim.rulebook.cards import DECK, STARTING_NAMES, UPCARDS, Card, Cards, Hand, name_of, parse_cards

if TYPE_CHECKING:
    from bjsim.rulebook.rules import Rules

UNIT = 10  # payoffs are whole tenths of the initial bet, which holds 3:2, 6:5 and 7:5 exactly


class Need(IntEnum):
    """What a state waits for."""

    PLAYER_CARD = 0
    DEALER_CARD = 1
    HOLE_CARD = 2  # face down: the state may peek at it but does not keep it
    REVEAL = 3  # the hole card again, now face up
    DECISION = 4
    NOTHING = 5


class Action(StrEnum):
    """A player's move."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    BET = "bet"
    DECLINE = "decline"  # an offer of early surrender, insurance or a further bet


EVERY_PLAY = (Action.HIT, Action.STAND, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)


class Outcome(IntEnum):
    """How the dealer's hand ended."""

    SEVENTEEN = 0
    EIGHTEEN = 1
    NINETEEN = 2
    TWENTY = 3
    TWENTY_ONE = 4
    BUST = 5
    NATURAL = 6
    OTHER = 7  # not played out, or in a game whose payoffs do not depend on it


Payoffs: TypeAlias = tuple[int, ...]  # one for each Outcome


def whatever_the_dealer_has(payoff: int) -> Payoffs:
    """The payoffs of a hand that is already decided."""
    return (payoff,) * len(Outcome)


class Opened(NamedTuple):
    """A seat has its starting hand."""

    seat: int
    hand: str
    upcard: int


class Split(NamedTuple):
    """The active hand became two."""

    seat: int


class Peeked(NamedTuple):
    """The dealer looked at the hole card and has no natural."""

    seat: int


class Insured(NamedTuple):
    """A side bet was made."""

    seat: int
    payoffs: Payoffs


class Finished(NamedTuple):
    """A hand takes no more cards."""

    seat: int
    payoffs: Payoffs
    verdict: str = ""  # empty while it depends on the dealer
    bust: bool = False
    natural: bool = False


class DealerFinished(NamedTuple):
    """The round is over."""

    outcome: Outcome
    played: bool  # a hand was played out against the player's


Event: TypeAlias = Opened | Peeked | Split | Insured | Finished | DealerFinished


class Question(NamedTuple):
    """All that a player may know at a decision. An offer has DECLINE among its actions."""

    hand: Hand
    upcard: int
    actions: tuple[Action, ...]
    may_split: bool = False  # now, or once the offers are declined


class Money(NamedTuple):
    """How a game is staked in `bjsim play`, in dollars."""

    bankroll: int = 100
    bet: int = 10
    fixed_bet: bool = False
    house: int | None = None  # the house's own bankroll, where it can go broke


class HasNeed(Protocol):
    """A game's state: immutable, hashable and as small as the rules allow."""

    @property
    def need(self) -> Need: ...


State = TypeVar("State", bound=HasNeed)
Step: TypeAlias = tuple[State, tuple[Event, ...]]


class Game(ABC, Generic[State]):
    """A round as pure transitions. A subclass with a `name` in `games/` is a `--game`."""

    name: ClassVar[str] = ""
    title: ClassVar[str]
    defaults: ClassVar[dict[str, Any]] = {}  # the fields of Rules that differ from the casino's
    choices: ClassVar[tuple[str, ...]] = ()  # the fields of Rules that a user may change
    variants: ClassVar[dict[str, str]] = {}  # this game's own words for `--rules`, with their meaning
    money: ClassVar[Money] = Money()
    dealer_name: ClassVar[str] = "Dealer"
    deck: ClassVar[tuple[int, ...]] = DECK
    upcards: ClassVar[tuple[int, ...]] = UPCARDS
    starting_names: ClassVar[tuple[str, ...]] = STARTING_NAMES
    reserve: ClassVar[int | None] = None  # cards behind the default cut card; else a quarter of the shoe

    def __init__(self, rules: Rules, seats: int = 1, most_cards: int = 3) -> None:
        """`most_cards` is how far a hand's cards are counted: longer hands count as that many."""
        self.rules = rules
        self.seats = seats
        self.most_cards = max(most_cards, 3, rules.charlie)

    @abstractmethod
    def start(self) -> State:
        """The state before the first card."""

    @abstractmethod
    def take(self, state: State, card: int) -> Step[State]:
        """Deal or reveal a card."""

    @abstractmethod
    def question(self, state: State) -> Question:
        """The decision that is due."""

    @abstractmethod
    def act(self, state: State, action: Action) -> Step[State]:
        """Take one of the question's actions."""

    def refusal(self, state: State, action: Action) -> str:
        """Why an action is not among the question's."""
        return f"the choice now is to {' or '.join(self.question(state).actions)}"

    def seat(self, state: State) -> int:
        """Whose turn it is."""
        return 0

    def total(self, hand: Hand) -> int:
        """What a hand counts."""
        return hand.total

    @classmethod
    def conflict(cls, rules: Rules) -> str:
        """What is contradictory in these rules, if anything."""
        return ""

    @classmethod
    def upcard_name(cls, upcard: int) -> str:
        """The heading of a chart's column."""
        return name_of(upcard)

    @classmethod
    def read_cards(cls, cards: Cards) -> list[Card]:
        """Cards as a user typed them."""
        return parse_cards(cards)
