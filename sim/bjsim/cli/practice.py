"""A drill in the terminal. `Drill` decides everything."""

import sys
import textwrap
import time
from statistics import median

from bjsim.cli.keys import MOVE_KEYS, keys_at_once, read_answer, wait_for_q
from bjsim.cli.output import write
from bjsim.display.money import dollars, whole_dollars
from bjsim.errors import IllegalActionError
from bjsim.rulebook.cards import SUIT_SYMBOLS, Card
from bjsim.training.drill import Drill, Mark, heading_of, seconds_taken
from bjsim.training.questions import BET, TRUE_COUNT, Problem

_WIDTH, _INDENT = 79, " " * 7
_PAUSES_AT_FIRST = 5  # cards' worth of time, to read the tags


class Practice:
    """With `on_stderr`, stdout is left for the figures."""

    def __init__(self, drill: Drill, pace: float, *, on_stderr: bool) -> None:
        self._drill, self._pace, self._on_stderr = drill, pace, on_stderr
        self._stream = sys.stderr if on_stderr else sys.stdout
        self._symbols = "♠".encode(self._stream.encoding or "ascii", "ignore") != b""

    def sit(self) -> int:
        """To the last question, or q. Returns the exit status."""
        for line in heading_of(self._drill):
            self._say(line)
        self._say(f"{self._drill.questions} questions; q stops. Seed {self._drill.seed}.")
        try:
            with keys_at_once():
                while (problem := self._drill.ask()) and self._put(problem):
                    pass
        except EOFError:
            self._say("")
        except KeyboardInterrupt:
            self._say("")
            return 130
        return 0

    def sum_up(self) -> None:
        marks = self._drill.marks
        right, cost = sum(mark.is_right for mark in marks), sum(max(mark.cost or 0, 0) for mark in marks)
        self._say("")
        if not marks:
            self._say("Summary: no answers, so nothing was recorded.")
            return
        self._say(f"Summary: {right} right of {len(marks)}, at {median(seconds_taken(self._drill)):.1f} s an answer.")
        if cost:
            self._say(f"At a table, those mistakes would have cost {dollars(cost)} on average.")
        self._say(f"Your record is in {self._drill.record}")
        self._say("Add --report to the same command for your weakest hands, and their cost an hour.")

    def _put(self, problem: Problem) -> bool:
        """Returns whether the player goes on."""
        number = f"{len(self._drill.marks) + 1}/{self._drill.questions}".ljust(len(_INDENT) - 1)
        self._say("")
        if problem.moves:
            dealer = f" against {self._cards(problem.dealer)}" * bool(problem.dealer)
            self._say(
                f"{number} {'; '.join(filter(None, [self._cards(problem.cards) + dealer, problem.text]))}", _INDENT
            )
            prompt = "Insure: (y)es or (n)o?" if "insure" in problem.moves else _choice_of(problem.moves)
        else:
            self._say(f"{number} {problem.text.capitalize()}.")
            self._flash(problem.cards)
            prompt = {BET: "Your bet, in dollars?", TRUE_COUNT: "True count?"}.get(problem.hand, "Running count?")
        self._drill.ask()  # which starts its clock
        while True:
            write(f"{_INDENT}{prompt} ", self._stream)
            answer = read_answer(one_key=bool(problem.moves), on_stderr=self._on_stderr)
            self._say(answer)
            if answer.lower() in ("q", "quit", "exit"):
                return False
            try:
                mark = self._drill.answer(answer)
            except IllegalActionError as error:
                self._say(f"{_INDENT}{error} q stops.", _INDENT)
                continue
            self._say(_INDENT + _verdict(problem, mark), _INDENT)
            return True

    def _flash(self, cards: tuple[Card, ...]) -> None:
        """One at a time, in one place; a pipe gets them all at once."""
        if not (sys.stdin.isatty() and self._stream.isatty()):
            if cards:
                self._say(_INDENT + self._cards(cards), _INDENT)
            return
        pauses = (None,) * (1 if self._drill.marks else _PAUSES_AT_FIRST)
        for card in (*pauses, *cards) if cards else ():
            write(f"\r{_INDENT}{self._cards((card,)) if card else '':8}", self._stream)
            if wait_for_q(self._pace * 0.85):
                raise EOFError
            write(f"\r{_INDENT}{'':8}\r", self._stream)  # a gap, or two like cards would look like one
            time.sleep(self._pace * 0.15)

    def _cards(self, cards: tuple[Card, ...]) -> str:
        suits = SUIT_SYMBOLS if self._symbols else {suit: suit.lower() for suit in SUIT_SYMBOLS}
        return " ".join(f"[{card.face.replace('T', '10')}{suits.get(card.suit, '')}]" for card in cards)

    def _say(self, text: str, indent: str = "") -> None:
        write(
            textwrap.fill(text, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
            + "\n",
            self._stream,
        )


def _choice_of(moves: tuple[str, ...]) -> str:
    *first, last = (MOVE_KEYS[move] for move in moves)
    return f"{', '.join(first)} or {last}?"


def _verdict(problem: Problem, mark: Mark) -> str:
    if not mark.is_right:
        return f"Wrong: {_right_answer(problem, mark)}{f' ({mark.reason})' if mark.reason else ''}.{_price(mark)}"
    nearly = f" To {' or '.join(mark.nearly_as_good)} is nearly as good." if mark.nearly_as_good else ""
    return f"Right.{nearly}" + (f" ({mark.reason.capitalize()}.)" if mark.reason and problem.moves else "")


def _right_answer(problem: Problem, mark: Mark) -> str:
    if not isinstance(mark.right, str):
        return f"it is {whole_dollars(mark.right) if problem.hand == BET else f'{mark.right:+g}'}"
    if problem.hand == "insurance":
        return mark.right
    return f"with {problem.hand}{f' against {problem.upcard}' if problem.dealer else ''}, {mark.right}"


def _price(mark: Mark) -> str:
    if mark.cost is None:
        return ""
    if mark.cost < 0:
        return " That bet wins more, but risks more than your plan." if "+" in mark.reason else ""
    cost = dollars(mark.cost) if mark.cost >= 0.005 else "less than a cent"
    return f" Yours costs {cost} on average{', so it is nearly as good' if mark.given in mark.nearly_as_good else ''}."
