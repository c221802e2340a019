"""Walks one game from its first card, asking the players for their moves."""

from collections.abc import Callable, Hashable
from enum import IntEnum
from functools import cache, partial
from typing import Any, NamedTuple

from bjsim.engine.compiler.records import Catalogue, Record, record_of
from bjsim.engine.kernel.memory import CERTAIN
from bjsim.engine.table_setup import TableSetup
from bjsim.player.chart import cards_counted
from bjsim.player.decisions import ChartPlayer
from bjsim.player.errors import Wrongs
from bjsim.rulebook.columns import upcard_in
from bjsim.rulebook.events import LETTERS, Action, Event, Finished, Need, Question
from bjsim.rulebook.game import Game, Step
from bjsim.rulebook.rules import any_shoe, game_of

# Nodes: after a round's last card, and after a shoe's last.
END = 0
IDLE = 1
OWN_CARD, DEALERS_CARD, OTHERS_CARD = "PDO"  # how a story begins

Edge = tuple[int, int]  # a node, and the record on the way there


class Kind(IntEnum):
    """How a node picks its edge. The first three read a card from the shoe."""

    FACE_DOWN = 0
    FACE_UP = 1
    DEALER = 2  # the dealer draws against finished hands
    REVEAL = 3  # by the hole card
    BRANCH = 4  # the first edge below its threshold of the count, and the second from there up
    OFFER = 5  # the same, by the count without the cards that earlier seats drew
    CHANCE = 6  # the second edge with the chance of its threshold, in CERTAINs: an error
    END = 7


class Node(NamedTuple):
    """A place in the graph, apart from its edges."""

    kind: Kind
    threshold: int = 0
    draw: bool = False


class _Answer(NamedTuple):
    """A player's moves for one question.

    `moves[n]` is made below `thresholds[n]` of the count, and the last above all.
    """

    thresholds: tuple[int, ...]
    moves: tuple[Action, ...]
    errors: tuple[Wrongs, ...]  # for each of those


class _Frame:
    """The table around a hand in play. The same few hands come in hundreds of these, so they go by the turn."""

    def __init__(self, board: Any, upcard: int, is_own: bool) -> None:
        self.board = board
        self.upcard = upcard
        self.is_own = is_own
        self.after_a_card = self
        self.hands: dict[int, Edge] = {}  # by situation
        self.draws: dict[int, Edge] = {}  # by row
        self.onwards: dict[Hashable, tuple[int, int]] = {}  # by what a finished hand is owed


_DRAW = Node(Kind.FACE_UP, draw=True)
_HOLE_KINDS = {Need.HOLE_CARD: Kind.FACE_DOWN, Need.REVEAL: Kind.REVEAL}


class Walk:
    """A node is a state with the record that it holds back; a hand about to draw; or the rest of a choice."""

    def __init__(self, game: Game[Any], setup: TableSetup, catalogue: Catalogue, first_node: int) -> None:
        self._game: Any = game
        self._setup = setup
        self._catalogue = catalogue
        self._first_node = first_node
        rules = setup.rules
        basic_chart = setup.basic_chart or setup.player.strategy
        self._players = (
            ChartPlayer(rules, basic_chart),
            ChartPlayer(rules, setup.player.strategy, setup.player.indices),
        )
        by_hand = game_of(any_shoe(rules)).by_hand()
        self._turn: Any = by_hand and by_hand.turn(self._cards_counted())
        self._waiting: list[Callable[[], tuple[Node, list[Edge]]]] = []
        self._states: list[Any] = []
        self._numbers: dict[Any, int] = {}
        self._arrivals: dict[tuple[int, int], Edge] = {}
        self._frames: dict[Hashable, _Frame] = {}
        self._steps = cache(self._steps_from)
        self._answer = cache(self._answer_to)
        self._in_turn = cache(self._asked)
        self._record = cache(self._record_of)
        self._held_back = cache(self._hold_back)
        self._ending = cache(self._ended)

    def extend(self, nodes: list[Node], edges: list[Edge]) -> None:
        """Add this game's nodes."""
        self._edge(*self._numbered((self._game.start(), ())))
        for expand in self._waiting:  # grows while it is read
            node, row = expand()
            nodes.append(node)
            edges += row

    def _cards_counted(self) -> int:
        setup = self._setup
        charts = [cards_counted(chart) for chart in (setup.player.strategy, setup.basic_chart or setup.player.strategy)]
        return max(*charts, setup.player.errors.cards_counted if setup.player.errors else 0)

    def _new_node(self, expand: Callable[..., tuple[Node, list[Edge]]], *arguments: Any) -> Edge:
        self._waiting.append(partial(expand, *arguments))
        return self._first_node + len(self._waiting) - 1, 0

    # Any game, by its own transitions

    def _numbered(self, step: Step[Any]) -> tuple[int, int]:
        """Return the number of a step's state, as far as that is remembered, and the number of its record."""
        state, events = step
        number = self._numbers.get(state)
        if number is None:
            kept = self._game.remembered(state, self._turn) if self._turn else state
            number = self._numbers[state] = self._numbers.setdefault(kept, len(self._states))
            if number == len(self._states):
                self._states.append(kept)
        return number, self._record(events) if events else 0

    def _record_of(self, events: tuple[Event, ...]) -> int:
        return self._catalogue.number(record_of(self._game, events, self._setup))

    def _steps_from(self, number: int) -> list[tuple[int, int]]:
        state = self._states[number]
        take = self._game.take
        return [self._numbered(take(state, card)) for card in range(1, len(self._game.deck) + 1)]

    def _dealing(self, number: int, held: int) -> tuple[Node, list[Edge]]:
        state = self._states[number]
        closing = 0
        join = self._catalogue.join
        if self._begins_a_later_spot(state):
            closing = join(held, self._catalogue.number(Record(closes=True)))
            held = 0
        kind = _HOLE_KINDS.get(state.need, Kind.DEALER if held else Kind.FACE_UP)
        row = [self._edge(after, join(closing, record), held) for after, record in self._steps(number)]
        if self._setup.logs_cards:
            owner = {Need.PLAYER_CARD: (OTHERS_CARD, OWN_CARD)[self._is_own(state)], Need.REVEAL: ""}
            row = [self._telling(owner.get(state.need, DEALERS_CARD), edge) for edge in row]
        return Node(kind, draw=self._game.is_draw(state)), row

    def _edge(self, number: int, record: int, held: int = 0) -> Edge:
        """Return where a step leads, past the decisions that no count affects, and what it records."""
        state = self._states[number]
        join = self._catalogue.join
        if state.need is Need.NOTHING:
            return END, join(held, record)
        if record and (state.need in (Need.REVEAL, Need.DEALER_CARD) or self._begins_a_later_spot(state)):
            record, riding = self._held_back(record)
            held = join(held, riding)
        arrival = self._arrivals.get((number, held))
        if arrival is None:
            arrival = self._arrivals[number, held] = self._arrive(number, held)
        return (arrival[0], join(record, arrival[1])) if record else arrival

    def _hold_back(self, record: int) -> tuple[int, int]:
        """Split a record into the part to book now and the part to carry on to the next spot or the dealer.

        Most rounds then leave a single record.
        """
        catalogue = self._catalogue
        whole = self._catalogue.all[record]
        if self._setup.logs_cards or whole.bonus:  # these are booked at the very card
            return record, 0
        opening = catalogue.number(Record(cell=whole.cell)) if whole.cell else 0
        return opening, catalogue.number(whole._replace(cell=0))

    def _arrive(self, number: int, held: int) -> Edge:
        game = self._game
        state = self._states[number]
        if state.need is Need.DECISION:
            question = game.question(state)
            is_own = self._is_own(state)
            kind = Kind.OFFER if Action.DECLINE in question.actions and game.seat(state) else Kind.BRANCH
            return self._choice(
                lambda move: self._edge(*self._numbered(game.act(state, move))),
                self._answer(question, is_own),
                is_own,
                kind,
            )
        if in_play := self._turn and game.hand_in_play(state):
            return self._drawing(self._frame(in_play[0]), self._turn.row(in_play[1]))
        return self._new_node(self._dealing, number, held)

    def _is_own(self, state: Any) -> bool:
        return bool(self._game.seat(state) >= self._setup.player.others)

    def _begins_a_later_spot(self, state: Any) -> bool:
        game = self._game
        is_later = state.need is Need.PLAYER_CARD and game.seat(state) > self._setup.player.others
        return is_later and not game.position(state).hand.cards

    # Decisions

    def _answer_to(self, question: Question, is_own: bool) -> _Answer:
        player = self._players[is_own]
        candidates = player.thresholds(question)
        thresholds = []
        moves = [player.choose(question, candidates[0] - 1 if candidates else 0)]
        for count in candidates:
            if (move := player.choose(question, count)) is not moves[-1]:
                thresholds.append(count)
                moves.append(move)
        errors = self._setup.player.errors if is_own else None
        wrongs = tuple(errors.instead_of(move, question) if errors else () for move in moves)
        return _Answer(tuple(thresholds), tuple(moves), wrongs)

    def _choice(self, make: Callable[[Action], Edge], answer: Any, is_own: bool, kind: Kind = Kind.BRANCH) -> Edge:
        thresholds, moves, errors = answer
        if thresholds:
            sides = _Answer((), moves, errors), _Answer(thresholds[1:], moves[1:], errors[1:])
            return self._new_node(self._fork, Node(kind, thresholds[0]), make, sides, is_own, kind)
        if errors[0]:
            (wrong, chance), *others = errors[0]
            rest = tuple((move, min(own / max(1 - chance, 1e-12), 1)) for move, own in others)
            sides = _Answer((), moves, (rest,)), _Answer((), (wrong,), ((),))
            return self._new_node(self._fork, Node(Kind.CHANCE, round(chance * CERTAIN)), make, sides, is_own, kind)
        edge = make(moves[0])
        return self._telling(LETTERS.get(moves[0], ""), edge) if is_own and self._setup.logs_cards else edge

    def _fork(
        self, node: Node, make: Callable[[Action], Edge], sides: tuple[_Answer, _Answer], is_own: bool, kind: Kind
    ) -> tuple[Node, list[Edge]]:
        first, second = (self._choice(make, side, is_own, kind) for side in sides)
        return node, [first, *[second] * (len(self._game.deck) - 1)]

    def _telling(self, story: str, edge: Edge) -> Edge:
        return edge[0], self._catalogue.join(self._catalogue.number(Record(story=story)), edge[1])

    # A hand in play, by the turn

    def _frame(self, board: Any) -> _Frame:
        if board not in self._frames:
            upcard = self._turn.upcards.index(upcard_in(board.column))
            frame = self._frames[board] = _Frame(board, upcard, board.seat >= self._setup.player.others)
            frame.after_a_card = self._frame(self._game.drawing(board))
        return self._frames[board]

    def _drawing(self, frame: _Frame, row: int) -> Edge:
        if row not in frame.draws:
            frame.draws[row] = self._new_node(self._drawn, frame, row)
        return frame.draws[row]

    def _drawn(self, frame: _Frame, row: int) -> tuple[Node, list[Edge]]:
        known = frame.hands.get
        edges = [known(hand) or self._playing(frame, hand) for hand in self._turn.draws[row]]
        if self._setup.logs_cards:
            edges = [self._telling(OWN_CARD if frame.is_own else OTHERS_CARD, edge) for edge in edges]
        return _DRAW, edges

    def _playing(self, frame: _Frame, hand: int) -> Edge:
        plays = self._turn.situations[hand].plays[frame.upcard]
        if len(plays) == 1:
            frame.hands[hand] = self._move(frame, hand, plays[0])
        else:
            answer = self._in_turn(hand, frame.board.column, frame.upcard, frame.is_own)
            frame.hands[hand] = self._choice(partial(self._move, frame, hand), answer, frame.is_own)
        return frame.hands[hand]

    def _asked(self, hand: int, column: int, upcard: int, is_own: bool) -> _Answer:
        example, plays, *_ = self._turn.situations[hand]
        question = Question(example.hand, column, plays[upcard], Action.SPLIT in plays[upcard], example.wager.kind)
        return self._answer(question, is_own)

    def _move(self, frame: _Frame, hand: int, move: Action) -> Edge:
        situation = self._turn.situations[hand]
        if move is Action.HIT or move is Action.DOUBLE:
            return self._drawing(frame.after_a_card, situation.hit if move is Action.HIT else situation.double)
        if move is Action.SPLIT:
            return self._edge(*self._numbered(self._game.after_split(frame.board, situation.example)))
        record, owed = self._ending(hand, move, frame.upcard, frame.board.seat)
        if owed not in frame.onwards:
            frame.onwards[owed] = self._numbered(self._game.after_hand(frame.board, owed))
        number, later = frame.onwards[owed]
        return self._edge(number, self._catalogue.join(record, later))

    def _ended(self, hand: int, move: Action, upcard: int, seat: int) -> tuple[int, Hashable]:
        situation = self._turn.situations[hand]
        finished: Finished = (situation.stood if move is Action.STAND else situation.surrendered)[upcard]
        return self._record((finished._replace(seat=seat),)), self._game.owed_to(finished)
