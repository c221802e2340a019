"""A sitting at the table: the prompts, between and during rounds. `Table` decides everything."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from bjsim.analysis.page import percent
from bjsim.cli.options import given
from bjsim.cli.screen import Screen
from bjsim.errors import IllegalActionError, InputError, OutOfCardsError
from bjsim.inputs.numbers import exact, money
from bjsim.rulebook.cards import DECK
from bjsim.rulebook.games import game_named
from bjsim.rulebook.rules import Rules, describe
from bjsim.table.coach import Coach, coach_for
from bjsim.table.table import ACTION_WORDS, Table
from bjsim.table.view import Happening, dollars

_MOVES = {"hit": "(h)it", "stand": "(s)tand", "double": "(d)ouble", "split": "s(p)lit", "surrender": "su(r)render"}
_HELP = "At any prompt: b for the bankroll, ? for a hint, q to leave."
_SETUP: tuple[tuple[str, str, dict[str, str]], ...] = (
    ("surrender", "Surrender: (n)one, (e)arly or (l)ate?", {"n": "none", "e": "early", "l": "late"}),
    (
        "hit_soft_17",
        "On soft 17, does the dealer (h)it or (s)tand?",
        {"h": "h17", "hit": "h17", "hits": "h17", "s": "s17", "stand": "s17", "stands": "s17"},
    ),
    ("decks", "How many decks, 1 to 12?", {}),
)


class _Leave(Exception):
    """The player typed q."""


def sit_down(rules: Rules, typed: dict[str, Any]) -> int:
    """Play until the money, the rounds or the input run out. Returns the exit status."""
    sitting = _Sitting(rules, typed)
    status = 0
    try:
        sitting.play()
    except (_Leave, EOFError):
        pass
    except KeyboardInterrupt:
        status = 130
    except OutOfCardsError:
        if sitting.table.in_round or not sitting.results:
            sitting.sum_up()
            raise
        sitting.screen.say("The stacked cards are used up.")
    sitting.sum_up()
    return status


class _Sitting:
    def __init__(self, rules: Rules, typed: dict[str, Any]) -> None:
        self._typed, self._game = typed, game_named(rules.game)
        self._open_table(rules)
        if not self.table.bankroll:
            raise InputError("The bankroll must be more than zero.")
        self._bet = None if typed["bet"] is None else self.table.check_bet(typed["bet"])
        self.screen = Screen(self._game.dealer_name, self._game.deck == DECK)
        self.results: list[Decimal] = []
        self._start, self._quizzed = self.table.bankroll, [0, 0]

    def _open_table(self, rules: Rules) -> None:
        typed = self._typed
        bankroll = self._game.money.bankroll if typed["bankroll"] is None else typed["bankroll"]
        self.table = Table(rules, typed["seed"], cards=typed["cards"], bankroll=bankroll, java_seed=typed["java_seed"])
        self._coach: Coach = coach_for(
            self.table, **given({key: typed[key] for key in ("count", "indices", "true_count", "deck_estimate")})
        )

    def play(self) -> None:
        screen, name = self.screen, self._typed["name"]
        if name is None and (self._typed["setup"] or self.table.house_bankroll is not None):
            name = self._ask("What is your name?")
        screen.player = "".join(filter(str.isprintable, name or "")).strip() or "Player"
        if self._typed["setup"]:
            self._set_up()
        stacked = self._typed["cards"] is not None or self._typed["java_seed"] is not None
        screen.say(describe(self.table.rules), "bold")
        screen.say(_HELP + f" Seed {self.table.seed}." * (not stacked), "dim")
        self._say_bankroll()
        at_once = self._bet is not None or self._game.money.fixed_bet
        while self.table.most_bet and len(self.results) != self._typed["rounds"]:
            self._play_round(self.table.deal(self._next_bet()) if at_once else self._take_bet())
            at_once = False
        if not self.table.most_bet:
            screen.say(
                "The house is broke. You win!" if self.table.bankroll else "You are broke. The game is over.", "bold"
            )

    def sum_up(self) -> None:
        say, results = self.screen.say, self.results
        net = sum(results, Decimal(0))
        say("\nSummary", "bold")
        if self.table.in_round:
            say("  The unfinished round does not count.")
        won, lost = sum(result > 0 for result in results), sum(result < 0 for result in results)
        lines = {"Rounds": f"{len(results)}: {won} won, {len(results) - won - lost} pushed, {lost} lost"}
        lines["Bankroll"] = f"{dollars(self._start + net)}, from {dollars(self._start)}"
        if self.table.house_bankroll is not None:
            lines["House"] = dollars(self.table.house_bankroll)
        lines["Result"] = dollars(net, signed=True)
        if self._typed["coach"]:
            parts = self._coach.explain(net)
            lines |= {f"  {name}": dollars(amount, signed=True) for name, amount in parts.items()}
            lines["Wrong moves"] = str(self._coach.mistakes)
        if self._quizzed[1]:
            lines["Count quiz"] = "{} right of {}".format(*self._quizzed)
        for label, text in lines.items():
            say(f"  {label:<14}{text}")

    def _ask(self, prompt: str) -> str:
        """An answer that is none of those that every prompt takes."""
        while True:
            answer = self.screen.ask(prompt)
            if answer.lower() in ("q", "quit", "exit"):
                raise _Leave
            if answer.lower() in ("b", "bankroll"):
                self._say_bankroll()
            elif answer.lower() in ("?", "hint"):
                self._hint()
            else:
                return answer

    def _set_up(self) -> None:
        for field, prompt, spellings in _SETUP:
            while field in self._game.choices and (answer := self._ask(prompt).lower()):
                try:
                    changes: dict[str, Any] = {field: spellings.get(answer, answer)}
                    self._open_table(replace(self.table.rules, **changes))
                    break
                except InputError as error:
                    self.screen.say(
                        str(error) if field == "decks" or answer[0] == "l" else "Please choose one of those."
                    )

    def _next_bet(self) -> Decimal | None:
        return None if self._bet is None else min(self._bet, self.table.most_bet or self._bet)

    def _take_bet(self) -> list[Happening]:
        self._say_count()
        fixed = self._game.money.fixed_bet
        while True:
            bet = dollars(self.table.check_bet(self._next_bet()))
            answer = self._ask(f"Bet {bet}: (d)eal{' or' if fixed else ', type a new bet, or'} (q)uit?").lower()
            if answer in ("c", "change", "bet") and not fixed:
                answer = self._ask("New bet?")
            if answer in ("", "d", "deal", "y", "yes"):
                return self.table.deal(self._next_bet())
            try:
                self._bet = self.table.check_bet(answer.removeprefix("bet"))
                return self.table.deal(self._bet)
            except IllegalActionError as error:
                self.screen.say(str(error))

    def _play_round(self, happenings: list[Happening]) -> None:
        table, screen = self.table, self.screen
        bet = table.bet
        told = [one for one in happenings if one.kind not in ("deal", "hole")]  # the table shows the first cards
        while table.in_round:
            screen.narrate(told)
            screen.show(table)
            told = [one for one in self._move() if one.kind != "action"]
        self.results.append(table.net or Decimal(0))
        self._coach.close_round(bet)
        ending = next(place for place, one in enumerate(told) if one.kind == "verdict")
        screen.narrate(told[:ending])
        screen.show(table)
        screen.narrate(told[ending:])
        self._say_bankroll()
        screen.say()

    def _move(self) -> list[Happening]:
        table, legal = self.table, self.table.legal_actions
        if "bet" in legal:
            return self._raise_bet()
        while True:
            answer = self._ask(self._prompt(legal)).lower()
            if "decline" in legal:
                offers = {"y": legal[0], "yes": legal[0], "e": "insure", "even money": "insure", "no": "decline"}
                answer = offers.get(answer, answer)
            if answer not in ACTION_WORDS:
                self.screen.say(f"Please choose one of those. {_HELP}")
                continue
            move = str(ACTION_WORDS[answer])
            lesson = self._coach.lesson() if self._typed["coach"] and move in legal else None
            try:
                happenings = table.act(move)
            except IllegalActionError as error:
                self.screen.say(str(error))
                continue
            if lesson and (cost := self._coach.judge(lesson, move, table.bet)) is not None:
                why = f" ({lesson.reason})" if lesson.reason else ""
                price = (
                    f"That mistake cost {dollars(cost)} on average."
                    if cost
                    else "With these exact cards it cost nothing."
                )
                self.screen.say(f"Coach: the right move was to {lesson.right}{why}. {price}", "yellow")
            return happenings

    def _prompt(self, legal: tuple[str, ...]) -> str:
        if "decline" not in legal:
            *first, last = (_MOVES[move] for move in legal)
            return f"{', '.join(first)} or {last}?"
        if "surrender" in legal:
            return "Early su(r)render: (y)es or (n)o?"
        return f"{'Even money' if self.table.offers_even_money else '(I)nsurance, for half the bet'}: (y)es or (n)o?"

    def _raise_bet(self) -> list[Happening]:
        while True:
            answer = self._ask("Bet more: type an amount, or 0?")
            try:
                amount = money("0" if answer.lower() in ("", "n", "no") else answer, "A bet")
                return self.table.act("bet", amount)
            except IllegalActionError as error:
                self.screen.say(f"{error} The bet is refused, and the round goes on.")
                return self.table.act("decline")
            except OutOfCardsError:
                raise
            except InputError as error:
                self.screen.say(str(error))

    def _hint(self) -> None:
        if not self.table.in_round:
            self.screen.say("A hint comes when there is a hand to play.")
            return
        lesson = self._coach.lesson()
        ranked = sorted(lesson.ev.items(), key=lambda item: -item[1])
        values = ", ".join(f"{move} {percent(ev, signed=True)}" for move, ev in ranked)
        why = f" ({lesson.reason})" if lesson.reason else ""
        self.screen.say(f"Hint: {lesson.right}{why}.\nEV as a share of the bet: {values}", "cyan")

    def _say_bankroll(self) -> None:
        table = self.table
        stake = f", with {dollars(table.stake)} at stake" if table.stake else ""
        house = "" if table.house_bankroll is None else f"; the house's: {dollars(table.house_bankroll)}"
        owner = "Bankroll" if self.screen.player == "Player" else f"{self.screen.player}'s bankroll"
        self.screen.say(f"{owner}: {dollars(table.bankroll or 0)}{stake}{house}")

    def _say_count(self) -> None:
        if self._coach.counter is None:
            return
        running, reading = self._coach.counts()
        while self._typed["quiz"] and self.results:
            try:
                right = float(exact(self._ask("What is the running count?"), "A count", "-2")) == running
            except InputError as error:
                self.screen.say(str(error))
                continue
            self._quizzed = [self._quizzed[0] + right, self._quizzed[1] + 1]
            self.screen.say("Right." if right else "Not quite.", "green" if right else "yellow")
            break
        true_count = f", true count {reading:+d}" if self._coach.counter.count.balanced else ""
        self.screen.say(
            f"Running count {running:+g}{true_count}, {sum(self.table.unseen) / 52:.1f} decks unseen", "cyan"
        )
