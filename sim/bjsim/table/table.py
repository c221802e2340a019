"""`Table`: any game, one round at a time, with decisions from the caller."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bjsim.display.money import dollars
from bjsim.errors import IllegalActionError, InputError, OutOfCardsError, unknown
from bjsim.inputs.numbers import Number, money, seed_or_random, whole
from bjsim.rulebook.cards import Cards
from bjsim.rulebook.events import ACTION_WORDS, Action, Need, Question
from bjsim.rulebook.game import Game
from bjsim.rulebook.pay_tables import SideBetLike, read_side_bets
from bjsim.rulebook.rules import (
    GameLike,
    Rules,
    RulesLike,
    as_it_is_now,
    build_game,
    check_seats,
    game_of,
    with_overrides,
)
from bjsim.rulebook.side_bets import SideBet
from bjsim.table.round import Round
from bjsim.table.shoe import JavaShoe, Shoe, StackedShoe
from bjsim.table.view import Happening, Holding

if TYPE_CHECKING:
    from bjsim.solver.advice import Advice


class Table:
    """Any game, one round at a time. Call `deal`, then `act` while `in_round`; each returns what happened.

    Without a `bankroll` money is unlimited and the bet is 1, so results are in bets. `cards` stacks
    the shoe. Other players sit first and play `basic` by themselves. An error leaves the round as it was.

    Args:
        rules: Words such as `"h17,ls"`, a TOML file, or `Rules`.
        seed: Repeats the shuffles. The default is a new one, kept in `seed`.
        cards: The cards to deal, in order, in place of a shuffled shoe.
        bankroll: The player's money.
        others: How many other players there are.
        spots: How many hands the player has, from 1 to 3.
        java_seed: In `twentyone`, draw as `java.util.Random` does with this seed.
        side_bet: Up to three side bets, each a name, `"NAME=PAYS"` or a function.
        game: A game's name, file or class, in place of that of the rules.
    """

    def __init__(
        self,
        rules: RulesLike = "",
        seed: int | None = None,
        *,
        cards: Cards | None = None,
        bankroll: Number | None = None,
        others: int = 0,
        spots: int = 1,
        java_seed: int | None = None,
        side_bet: SideBetLike | Sequence[SideBetLike] | None = None,
        game: GameLike | None = None,
    ) -> None:
        self.rules = with_overrides(rules, game=game)
        self.seed = seed_or_random(seed)
        self._others, self._spots = check_seats(self.rules, others, spots)
        self._side_bets = read_side_bets(side_bet, game_of(self.rules))
        self._games: dict[int, Game[Any]] = {}
        self._game = self._game_for(self._spots)
        self.bankroll = None if bankroll is None else money(bankroll, "The bankroll")
        house = self._game.money.house
        self.house_bankroll = None if bankroll is None or house is None else Decimal(house)
        self._shoe = Shoe(self.rules, self.seed)
        if java_seed is not None:
            if self._game.by_hand() or cards is not None:
                raise InputError("A Java seed draws the numbers of twentyone. Use it with that game, and no cards.")
            self._shoe = JavaShoe(self.rules, whole(java_seed, "The Java seed", -(2**63), 2**63 - 1))
        if cards is not None:
            self._shoe = StackedShoe(self.rules, self._game.read_cards(cards))
        self._round: Round | None = None

    @property
    def in_round(self) -> bool:
        """Whether a decision is due."""
        return self._round is not None and self._round.net is None

    @property
    def hands(self) -> tuple[Holding, ...]:
        """The hands of this round or the last, in the order of play."""
        return tuple(self._round.hands) if self._round else ()

    @property
    def active(self) -> int | None:
        """The place in `hands` of the one to act."""
        return self._round.active if self._round and self.in_round else None

    @property
    def dealer(self) -> Holding:
        """The dealer's hand, as far as it can be seen."""
        return self._round.dealer if self._round else Holding()

    @property
    def bet(self) -> Decimal:
        """The bet of this round or the last, before doubles and splits."""
        return self._round.bet if self._round else Decimal(0)

    @property
    def stake(self) -> Decimal:
        """The player's money on the table. It leaves `bankroll` only when it is lost."""
        return self._round.staked if self._round and self.in_round else Decimal(0)

    @property
    def net(self) -> Decimal | None:
        """What the round won, once it is over."""
        return self._round.net if self._round else None

    @property
    def side_net(self) -> Decimal | None:
        """What the side bets won, once the round is over. It is no part of `net`."""
        return self._round.side_net if self._round else None

    @property
    def cards_used(self) -> int:
        """The number of cards in this round or the last."""
        return self._round.cards_used if self._round else 0

    @property
    def unseen(self) -> tuple[int, ...]:
        """How many cards of each value, ace first, are in the shoe or face down.

        At an offer, so are those that earlier seats drew: in a casino they would not be out yet.
        """
        hidden = self._round.hidden if self._round else []
        values = Counter(card.value for card in self._shoe.remaining + hidden)
        return tuple(values[value] for value in range(1, len(self._game.deck) + 1))

    @property
    def most_bet(self) -> Decimal | None:
        """What the player and the house can both cover. At zero the game is over."""
        if self.bankroll is None:
            return None
        own = self.bankroll if self._spots == 1 else (100 * self.bankroll // self._spots) / 100
        return own if self.house_bankroll is None else min(own, self.house_bankroll)

    @property
    def legal_actions(self) -> tuple[str, ...]:
        """The moves that are legal and affordable. An offer comes with `"decline"`."""
        if self._round is None or not self.in_round:
            return ()
        return tuple(map(question_at(self).word, self._affordable(self._round)))

    @property
    def offers_even_money(self) -> bool:
        """Whether the insurance on offer makes a natural win exactly one bet."""
        return self._round is not None and self.in_round and self._round.game.is_even_money(self._round.state)

    def check_bet(self, bet: Number | None = None) -> Decimal:
        """Return the amount that `deal` would stake, or the error that it would raise."""
        most = self.most_bet
        usual = self._game.money
        if most == 0:
            raise IllegalActionError(f"The {'house' if self.bankroll else 'player'} has no money left.")
        default = Decimal(1) if most is None else min(Decimal(usual.bet), most)
        amount = default if bet is None else most if bet == most else self._amount(bet)
        if not amount:
            raise IllegalActionError("A bet must be more than zero.")
        if most is not None and usual.fixed_bet and amount != default:
            raise IllegalActionError(f"The bet in {self.rules.game} is always {dollars(usual.bet)}.")
        if most is not None and amount > most:
            whose = "the house's" if most == self.house_bankroll != self.bankroll else "your"
            raise IllegalActionError(f"{dollars(amount)} is more than {whose} bankroll. Bet {dollars(most)} at most.")
        return amount

    def deal(
        self, bet: Number | None = None, *, spots: int | None = None, side_stake: Number | None = None
    ) -> list[Happening]:
        """Start a round and deal up to the first decision. The default bet is the game's, or all there is.

        `spots` is for this round alone. Each side bet gets `side_stake` on each spot: by default the bet,
        or nothing if the bankroll does not cover that.
        """
        if self.in_round:
            raise IllegalActionError("A round is in play. Finish it before the next deal.")
        amount = self.check_bet(bet)
        _, spots = check_seats(self.rules, self._others, self._spots if spots is None else spots)
        aside = amount if side_stake is None else self._amount(side_stake)
        if self.bankroll is not None and (needed := spots * (amount + aside * len(self._side_bets))) > self.bankroll:
            if side_stake is not None or spots * amount > self.bankroll:
                raise IllegalActionError(f"Those bets come to {dollars(needed)}, which is more than your bankroll.")
            aside = Decimal(0)
        playing = Round(self._game_for(spots), amount, self._others, self._side_bets if aside else [], aside)
        return self._continue(playing, lambda _: [])

    def shuffle(self) -> None:
        """Start a new shoe, as a player does who walks to another table."""
        if self.in_round:
            raise IllegalActionError("A round is in play. Finish it before the shuffle.")
        self._shoe.shuffle()

    def act(self, action: str, amount: Number = 0) -> list[Happening]:
        """Make a move, named by its word or its letter. `amount` goes with `"bet"`."""
        move = read_action(action)
        if self._round is None or not self.in_round:
            raise IllegalActionError(f"Cannot {move}: no round is in play. Deal first.")
        if move not in question_at(self).actions:
            raise IllegalActionError(f"Cannot {move}: {self._round.game.refusal(self._round.state, move)}.")
        extra = self._amount(amount) if move is Action.BET else Decimal(0)
        if not self._covers(self._round, cost := extra + self._round.cost(move)):
            spare = dollars((self.bankroll or 0) - self.stake)
            raise IllegalActionError(
                f"Cannot {move}: that takes {dollars(cost)} more, and your bankroll has {spare} to spare."
            )
        return self._continue(self._round.copy(), lambda playing: playing.act(move, extra))

    def hint(self, *, counting: bool = False) -> Advice:
        """Return the exact EV of each legal move, in bets.

        It allows for the cards on the table; with `counting`, for every card seen since the shuffle.
        """
        from bjsim.table.hints import hint_for

        if self._round is None or not self.in_round:
            raise IllegalActionError("There is no hint: no round is in play. Deal first.")
        unseen = self.unseen if counting else None
        return hint_for(self._solved_rules, self._round, self._affordable(self._round), unseen)

    def __repr__(self) -> str:
        hands = " | ".join(" ".join(map(str, hand.cards)) for hand in self.hands)
        dealer = " ".join(str(card or "?") for card in self.dealer.cards)
        return f"<Table {self.rules.game} {self.rules}{f': {hands} against {dealer}' if hands else ''}>"

    @cached_property
    def _solved_rules(self) -> Rules:
        """The rules to ask the solver about. Seeing whether a user's own have changed is left until then."""
        return as_it_is_now(self.rules)

    def _game_for(self, spots: int) -> Game[Any]:
        if spots not in self._games:
            plays_out = any(bet.dealer_plays_out for bet in self._side_bets)
            self._games[spots] = build_game(self.rules, self._others + spots, plays_out)
        return self._games[spots]

    def _affordable(self, playing: Round) -> tuple[Action, ...]:
        actions = playing.game.question(playing.state).actions
        return tuple(action for action in actions if self._covers(playing, playing.cost(action)))

    def _amount(self, bet: Number) -> Decimal:
        try:
            return money(bet, "A bet")
        except InputError as error:
            raise IllegalActionError(str(error)) from None

    def _covers(self, playing: Round, cost: Decimal) -> bool:
        return not cost or self.bankroll is None or playing.staked + cost <= self.bankroll

    def _continue(self, playing: Round, first: Callable[[Round], list[Happening]]) -> list[Happening]:
        """Play on to the player's next real choice. The round becomes the table's only if all goes well."""
        used = playing.cards_used
        try:
            story = first(playing)
            while playing.state.need is not Need.NOTHING and (more := self._next(playing)):
                story += more
        except OutOfCardsError:
            self._shoe.put_back(playing.cards_used - used)
            raise
        self._round = playing
        if playing.net is not None:
            won = playing.net + (playing.side_net or 0)
            if self.bankroll is not None:
                self.bankroll += won
            if self.house_bankroll is not None:
                self.house_bankroll -= won
            if self._shoe.end_round():
                story.append(Happening("shuffle", detail="The cards are shuffled."))
        return story

    def _next(self, playing: Round) -> list[Happening]:
        if playing.state.need is Need.REVEAL:
            return playing.reveal()
        if playing.state.need is not Need.DECISION:
            news = self._shoe.restock()
            story = [Happening("shuffle", detail=f"The shoe is dry: {news}.")] if news else []
            return story + playing.take(self._shoe.draw())
        if playing.game.seat(playing.state) < self._others:
            from bjsim.player.decisions import ChartPlayer
            from bjsim.solver.strategies import chart_for

            basic = ChartPlayer(self.rules, chart_for(self._solved_rules, "basic"))
            return playing.act(basic.choose(playing.game.question(playing.state)))
        affordable = self._affordable(playing)
        return playing.act(affordable[0]) if len(affordable) == 1 else []


def question_at(table: Table) -> Question:
    """Return the decision that is due, as a chart is asked it."""
    assert table._round is not None
    return table._round.game.question(table._round.state)


def is_free(table: Table, move: str) -> bool:
    """Return whether the house puts up the money for a move."""
    return table._round is not None and table._round.is_free(read_action(move))


def side_bets_at(table: Table) -> list[SideBet]:
    """Return the side bets that the table offers."""
    return table._side_bets


def side_stake_at(table: Table) -> Decimal:
    """Return what was staked on each of them in the latest round, over all spots."""
    return table._round.side_stake * (table._round.game.seats - table._others) if table._round else Decimal(0)


def read_action(word: str) -> Action:
    """Return a move by its word or its letter, in any case."""
    spelt = str(word).strip().lower()
    if spelt not in ACTION_WORDS:
        raise IllegalActionError(str(unknown("action", word, map(str, Action), "Use h, s, d, p, r or i.")))
    return ACTION_WORDS[spelt]
