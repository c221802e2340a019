"""What every game provides. `Table`, the engine and the solver know games only through this."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache, cached_property, partial
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from bjsim.rulebook.cards import NO_CARDS, PACK, STARTING_NAMES, SUITS, VALUES, Card, Cards, Hand, Known, parse_cards
from bjsim.rulebook.columns import (
    BY_HAND,
    EXPOSED_NATURAL,
    Columns,
    Showing,
    Sight,
    columns_for,
    showings_for,
    upcard_in,
)
from bjsim.rulebook.events import Action, DealerFinished, Event, Finished, Need, Payoffs, Position, Question, Wager
from bjsim.rulebook.memory import with_least_memory
from bjsim.rulebook.settings import Settings
from bjsim.rulebook.turn import DealersTurn, Turn


class Money(NamedTuple):
    """How a game is staked at the terminal, in dollars."""

    bankroll: int = 100
    bet: int = 10
    fixed_bet: bool = False
    house: int | None = None  # the house's own bankroll, where it can go broke


class HasNeed(Protocol):
    """A game's state: immutable and hashable."""

    @property
    def need(self) -> Need: ...


State = TypeVar("State", bound=HasNeed)
Step: TypeAlias = tuple[State, tuple[Event, ...]]


class Game(ABC, Generic[State]):
    """A round as pure transitions. A subclass with a `name` in `games/` is a game by that name."""

    name: ClassVar[str] = ""
    title: ClassVar[str] = ""
    source_file: ClassVar[str] = ""  # of a game that was read from one
    defaults: ClassVar[dict[str, Any]] = {}  # the fields of Rules that differ from the casino's
    choices: ClassVar[tuple[str, ...]] = ()  # the fields of Rules that a user may change
    variants: ClassVar[dict[str, str]] = {}  # this game's own words for the rules, with their meaning
    money: ClassVar[Money] = Money()
    dealer_name: ClassVar[str] = "Dealer"
    natural_name: ClassVar[str] = "Blackjack"
    starting_names: ClassVar[tuple[str, ...]] = STARTING_NAMES
    reserve: ClassVar[int | None] = None  # cards behind the default cut card; else a quarter of the shoe
    seats_several: ClassVar[bool] = False
    counts_dealers_cards: ClassVar[bool] = False  # it can honour `dealer_plays_out`
    open_rules: ClassVar[dict[str, Any]] = {}  # the methods that a user's subclass may override, and what each returns
    _build_again: Callable[[], "Game[Any]"]  # set by `build_game`

    def __init__(self, rules: Settings, seats: int = 1, dealer_plays_out: bool = False) -> None:
        self.rules = rules
        self.seats = seats
        self.dealer_plays_out = dealer_plays_out

    @property
    def label(self) -> str:
        """The game's name in messages and results."""
        return self.rules.game

    @property
    def most_cards(self) -> int:
        """How far a player needs to count a hand's cards."""
        return 3

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only how to build the game again, and none of the answers that it has cached."""
        return self._build_again, ()

    def __deepcopy__(self, memo: object) -> Self:
        """Return this very game, since a game never changes."""
        return self

    # The deck

    def pack(self) -> tuple[Card, ...]:
        """Return the cards of one deck."""
        return PACK

    @cached_property
    def deck(self) -> tuple[int, ...]:
        """How many cards of each value it has, ace first."""
        values = [card.value for card in self.pack()]
        return tuple(values.count(value) for value in range(1, max(*values, len(VALUES)) + 1))

    @classmethod
    def read_cards(cls, cards: Cards) -> list[Card]:
        """Read cards as a user typed them."""
        return parse_cards(cards)

    def total(self, hand: Hand) -> int:
        """Return what a hand counts."""
        return hand.total

    def why_lost(self, total: int, dealers: int) -> str:
        """Return a sentence on why a hand lost with these totals, or nothing where the verdicts say it."""
        dealer = self.dealer_name.lower()
        if total > 21:
            return f"Your {total} is over 21."
        if total == dealers:
            return f"You both have {total}, and the {dealer} wins ties."
        return f"The {dealer}'s {dealers} beats your {total}."

    # The dealer

    @property
    @abstractmethod
    def columns(self) -> Columns:
        """What the player can have seen of the dealer's hand at a decision."""

    @property
    def starting_columns(self) -> Columns:
        """The columns that rounds are tallied by."""
        return self.columns

    @cached_property
    def outcomes(self) -> tuple[str, ...]:
        """The ways in which the dealer's hand can end, as far as a payoff depends on them."""
        return ("any",)

    # The transitions

    @abstractmethod
    def start(self) -> State:
        """Return the state before the first card."""

    @abstractmethod
    def take(self, state: State, card: int) -> Step[State]:
        """Deal or reveal a card."""

    @abstractmethod
    def question(self, state: State) -> Question:
        """Return the decision that is due."""

    @abstractmethod
    def act(self, state: State, action: Action) -> Step[State]:
        """Take one of the question's actions."""

    def refusal(self, state: State, action: Action) -> str:
        """Return why an action is not among the question's."""
        return f"the choice now is to {' or '.join(self.question(state).actions)}"

    def seat(self, state: State) -> int:
        """Return the seat whose turn it is."""
        return 0

    def is_draw(self, state: State) -> bool:
        """Return whether the card that is due is drawn to a hand in play. At an offer, those count as unseen."""
        return False

    def is_unseen(self, state: State) -> bool:
        """Return whether the dealer's card that is due stays face down until the hole card is turned."""
        return False

    # The money

    def wagers_after(self, state: State, action: Action) -> tuple[Wager, ...]:
        """Return the active hand's wager after a move: two after a split, and none if the move changes nothing."""
        return ()

    def cost(self, state: State, action: Action) -> float:
        """Return the further money of the player's own that a move puts at risk, in bets."""
        return 0

    def is_even_money(self, state: State) -> bool:
        """Return whether the insurance on offer makes the hand win exactly one bet."""
        return False

    def verdict(self, finished: Finished, outcome: int) -> str:
        """Return a settled hand's result, in words."""
        return finished.verdict

    def whatever_the_dealer_has(self, payoff: float) -> Payoffs:
        """Return the payoffs of a hand that is already decided."""
        return (payoff,) * len(self.outcomes)

    @property
    def suits_matter(self) -> bool:
        """Whether any finished hand may be `suited`."""
        return False

    def mean_payoffs(self, finished: Finished, known: Known = NO_CARDS) -> Payoffs:
        """Return a hand's mean payoffs over its possible suits, which come from the shoe less the known cards."""
        if not finished.suited:
            return finished.payoffs
        mean = list(finished.payoffs)
        for suit in SUITS:
            chance = self._chance_of_suit(finished.values, suit, known)
            best = next((one for one in finished.suited if one.suit in ("", suit)), None)
            for outcome, payoff in enumerate(best.payoffs if best else ()):
                mean[outcome] += chance * (payoff - finished.payoffs[outcome])
        return tuple(mean)

    def _chance_of_suit(self, values: tuple[int, ...], suit: str, known: Known) -> float:
        to_come = list(values)
        chance = 1.0
        for card in (card for card in known.held if card.suit and card.value in to_come):
            to_come.remove(card.value)
            if card.suit != suit:
                return 0.0
        out = [(card.value, card.suit) for card in (*known.held, *known.others) if card.suit]
        for value in to_come:
            in_suit = sum(card.value == value and card.suit == suit for card in self.pack())
            gone = [own for out_value, own in out if out_value == value]
            # From each deck; nothing from an infinite one.
            left = max(in_suit - gone.count(suit) / self.rules.decks, 0)
            if not left:
                return 0.0
            chance *= left / (self.deck[value - 1] - len(gone) / self.rules.decks)
            out.append((value, suit))
        return chance

    @classmethod
    def conflict(cls, rules: Settings) -> str:
        """Return what is contradictory in these rules, if anything."""
        return ""

    def by_hand(self) -> "CardGame[State] | None":
        """Return this game's rules for one hand at a time, or None if it is not dealt with playing cards."""
        return None


class CardGame(Game[State]):
    """A game of playing cards. Its transitions are built from these rules, and the solver asks them too."""

    def by_hand(self) -> "CardGame[State]":
        return self

    # What the player sees

    @property
    def sight(self) -> Sight:
        return Sight(1, self.rules.hole_card)

    @property
    @abstractmethod
    def has_hole_card(self) -> bool:
        """Whether the dealer's second card is dealt face down, before the play."""

    @property
    def columns(self) -> Columns:
        return columns_for(self.sight)

    @property
    def showings(self) -> tuple[Showing, ...]:
        """The deals of the dealer's first two cards, grouped as the player can tell them apart."""
        return showings_for(self.sight)

    @cached_property
    def starting_columns(self) -> Columns:
        shown = columns_for(Sight(self.sight.face_up))
        return Columns.of(shown.title, (*shown.numbers, EXPOSED_NATURAL)) if shown == BY_HAND else shown

    # What a round remembers

    def turn(self, counted: int = 3) -> Turn:
        """Return every hand that can come, for a chart that counts so many cards."""
        return self._turn(max(counted, 3))

    @cached_property
    def _turn(self) -> Callable[[int], Turn]:
        upcards = tuple(dict.fromkeys(map(upcard_in, self.columns.numbers)))
        return cache(lambda counted: with_least_memory(partial(Turn, self, upcards, counted), counted))

    @property
    def most_cards(self) -> int:
        return self.turn().memory.cards

    @cached_property
    def reads_number_of_cards(self) -> bool:
        """Whether a rule goes by how many cards a hand has, as a Charlie does. A natural does not count."""
        turn = self.turn()
        if turn.memory.cards > 3:
            return True
        payoffs_by_total = defaultdict(set)
        for situation in turn.situations:
            hand, _, wager, split_pair, _ = situation.example
            if hand.total <= 21 and not split_pair and not situation.stood[0].natural:
                payoffs_by_total[hand.hard, hand.soft, wager].add(tuple(one.payoffs for one in situation.stood))
        return any(len(payoffs) > 1 for payoffs in payoffs_by_total.values())

    @cached_property
    def dealers_turn(self) -> Callable[[int], DealersTurn]:
        """Every hand of the dealer's against a hand with some aim."""
        return cache(lambda aim: with_least_memory(partial(DealersTurn, lambda hand: self.dealer_ending(hand, aim)), 3))

    @abstractmethod
    def remembered(self, state: State, turn: Turn) -> State:
        """Return the one state that the engine keeps for all with this one's future."""

    def hand_in_play(self, state: State) -> tuple[Hashable, Position] | None:
        """Return where a game can say so: the table around a hand that is about to draw, and that hand.

        The engine then plays the hand by the `turn` alone, and asks what the casino game has for the rest:
        `drawing`, `after_split`, `owed_to` and `after_hand`.
        """
        return None

    # The dealer

    @abstractmethod
    def dealer_ending(self, dealer: Hand, aim: int) -> DealerFinished | None:
        """Return how a dealer's hand of two cards or more ends when played out, or None if the dealer draws on."""

    @property
    def natural_outcome(self) -> int | None:
        """The place of a dealer's natural in `outcomes`, if it has one of its own."""
        return None

    def forfeit(self, upcard: int) -> float | None:
        """Return what a dealer's natural pays an ordinary hand, if it ends the round whatever the player does."""
        return None

    def dealer_table(self) -> dict[str, int]:
        """Return the outcomes that are worth a table by upcard, by their names."""
        return {}

    # The moves

    @abstractmethod
    def plays(self, position: Position) -> tuple[Action, ...]:
        """Return the legal moves of a hand. If there is only one, it is made; a hand that is over has only STAND."""

    def opening_plays(self, position: Position) -> tuple[Action, ...]:
        """Return the legal moves of a hand, with any surrender that is offered beforehand."""
        return self.plays(position)

    @abstractmethod
    def position(self, state: State) -> Position:
        """Return the hand at a decision."""

    def doubled(self, position: Position) -> Wager:
        """Return the money on a hand after a double."""
        raise NotImplementedError(f"{self.label} allows a double, and must say what it costs")

    def split(self, position: Position) -> tuple[Wager, Wager]:
        """Return the money on the first hand and on the new one."""
        raise NotImplementedError(f"{self.label} allows a split, and must say what it costs")

    # The payoffs

    @abstractmethod
    def finished(self, position: Position) -> Finished:
        """Return a hand that stands or has bust."""

    def surrendered(self, position: Position) -> Finished:
        """Return a hand that is given up."""
        raise NotImplementedError(f"{self.label} allows a surrender, and must say what it pays")

    def insurance(self, upcard: int) -> Payoffs | None:
        """Return what it pays, if it is offered."""
        return None
