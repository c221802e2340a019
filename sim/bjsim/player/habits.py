"""From the `errors` keyword to `Errors`: a rate, or the habits that a record of answers shows."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bjsim.errors import InputError, warn
from bjsim.inputs.files import is_file
from bjsim.inputs.numbers import rate
from bjsim.player.errors import Errors, Flashcard, Wrongs
from bjsim.player.reading.record import Answer, read_flashcard, read_record
from bjsim.rulebook.descriptions import common_name
from bjsim.rulebook.events import Action
from bjsim.rulebook.rules import Rules, game_of, hole_card_text, off_the_top

REMEMBERED = 20  # answers to one flashcard


def game_key(rules: Rules) -> str:
    """Return a game's name in a record, such as `Blackjack: 6d h17`. Where it is cut changes no play."""
    read = f" read as {hole_card_text(rules)}" if rules.hole_card else ""
    return f"{common_name(game_of(rules))}{read}: {str(off_the_top(rules)).replace(',', ' ')}".strip()


def read_errors(given: Any, rules: Rules) -> Errors | None:
    """Read a rate or a record, leaving what takes a solve for later. A player who makes no errors has None."""
    if given is None:
        return None
    if not isinstance(given, os.PathLike) and not (isinstance(given, str) and _names_a_file(given)):
        chance = rate(given, "`errors=`")
        return Errors(f"{100 * chance:.6g}%", 0, chance) if chance else None
    record = read_record(given)
    key = game_key(rules)
    plays = [one for one in record.rows if one.flashcard]
    if not plays:
        raise InputError(f"{given} has no answers about plays. Make some with `drill()`, or give a rate like 2%.")
    alike = [one for one in plays if one.game.partition(":")[0] in ("", key.partition(":")[0])]
    own = [one for one in alike if one.is_for(key)]
    asked = {one.flashcard for one in own}
    stand_ins = [one for one in alike if one.flashcard not in asked]
    if len(alike) < len(plays):
        warn(f"{given}: {len(plays) - len(alike):,} answers are for another kind of game than {key}, and are left out.")
    if stand_ins:
        warn(f"{given}: where a hand was not asked under {key}, its answers under other rules stand in.")
    return errors_in(stand_ins + own, Path(given).name, is_a_sample=record.is_a_sample)


def errors_in(answers: list[Answer], name: str, *, is_a_sample: bool) -> Errors:
    """Return the errors that some answers show.

    A drill teaches each hand that it asks. So the first answer to one is the guide to the hands that it never asked.
    """
    first_answers = {flashcard: moves[0] for flashcard, moves in _remembered(answers).items()}
    return Errors(name, 0, habits=habits_in(answers), first_answers=first_answers if is_a_sample else None)


def _remembered(answers: Iterable[Answer]) -> dict[Flashcard, list[Any]]:
    given: dict[Flashcard, list[Any]] = defaultdict(list)
    for answer in answers:
        if answer.flashcard:
            given[answer.flashcard].append(answer.given)
    return {flashcard: moves[-REMEMBERED:] for flashcard, moves in given.items()}


def habits_in(answers: Iterable[Answer]) -> dict[Flashcard, Wrongs]:
    """Return each wrong play's share of a flashcard's last answers."""
    return {
        flashcard: tuple(
            (move, n / len(moves)) for move, n in sorted(Counter(moves).items()) if move != flashcard.right
        )
        for flashcard, moves in _remembered(answers).items()
    }


def habit_lines(errors: Errors) -> list[list[Any]]:
    """Return the habits as a result stores them. A flashcard that is known has its right play for an answer."""
    return [
        [str(flashcard.hand or "insurance"), flashcard.upcard, str(flashcard.right), str(move), share]
        for flashcard, wrongs in errors.habits.items()
        for move, share in wrongs or [(flashcard.right, 1.0)]
    ]


def first_answer_lines(errors: Errors) -> list[list[str]] | None:
    """Return the first answers as a result stores them: the hand, the upcard, the right play and the answer."""
    if errors.first_answers is None:
        return None
    return [
        [str(flashcard.hand or "insurance"), flashcard.upcard, str(flashcard.right), str(move)]
        for flashcard, move in errors.first_answers.items()
    ]


def habits_from_lines(lines: list[list[Any]]) -> dict[Flashcard, Wrongs]:
    """Return the habits that `habit_lines` was made from."""
    habits: dict[Flashcard, Wrongs] = {}
    for hand, upcard, right, move, share in lines:
        flashcard = read_flashcard(hand, upcard, right)
        habits.setdefault(flashcard, ())
        if move != right:
            habits[flashcard] += ((Action(move), float(share)),)
    return habits


def first_answers_in(lines: list[list[str]]) -> dict[Flashcard, Action]:
    """Return the first answers that `first_answer_lines` was made from."""
    return {read_flashcard(hand, upcard, right): Action(move) for hand, upcard, right, move in lines}


def _names_a_file(text: str) -> bool:
    return not re.fullmatch(r"[-+\d.,e% ]+", text) and (is_file(text) or bool(re.search(r"[./\\]", text)))
