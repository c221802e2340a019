"""Games of one's own: found in a file, held to the rules that are open to them, and known by what they do."""

import hashlib
import math
from collections.abc import Callable
from functools import lru_cache, wraps
from inspect import isabstract
from numbers import Integral, Real
from typing import Any, NamedTuple

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, expand
from bjsim.inputs.user_code import FILE_MODULE, PACKAGE, mistake_in, names_in, pickled_with_code
from bjsim.rulebook.cards import PACK
from bjsim.rulebook.events import Verdict, Wager
from bjsim.rulebook.game import Game

Kind = type[Game[Any]]

# What a game may declare, beside its rules.
_DECLARATIONS = ("name", "title", "defaults", "choices", "variants", "dealer_name", "natural_name", "shows_upcard")
_BOOKKEEPING = ("_abc_impl", "source_file")


class Code(NamedTuple):
    """A game's class as it stood at one time. Caches go by this, so a class that is changed starts afresh."""

    kind: Kind
    members: tuple[int, ...]  # their identities
    own_rules: tuple[str, ...]  # those that are not bjsim's
    is_patched: bool  # one of bjsim's own classes was changed at run time
    revision: int = 0  # rises when the same code gives other answers, because something that it reads has changed

    @property
    def is_own(self) -> bool:
        return self.is_patched or not _is_ours(self.kind)


_SEEN: dict[tuple[Kind, tuple[int, ...]], tuple[Code, object]] = {}  # with the members, so that no identity is reused
_LAST_ANSWERS: dict[tuple[object, str], str] = {}


def code_of(kind: Kind) -> Code:
    """Return a game's class as it stands.

    Refuse one that overrides anything but an open rule, which not all of bjsim would follow.
    """
    members = [(owner, *member) for owner in kind.__mro__[:-1] for member in vars(owner).items()]
    members = [(owner, name, value) for owner, name, value in members if name == "__init__" or name[:2] != "__"]
    key = kind, tuple(id(value) for *_, value in members)
    if key not in _SEEN:
        ours = [owner for owner in kind.__mro__ if _is_ours(owner)]
        foreign = [one for one in members if _is_foreign(*one) and any(hasattr(owner, one[1]) for owner in ours)]
        for _, name, _ in foreign:
            if name not in (*kind.open_rules, *_DECLARATIONS, *_BOOKKEEPING):
                raise InputError(
                    f"{kind.__name__} overrides {name}, which is not a rule that a game may change. "
                    f"Those are: {', '.join(kind.open_rules)}."
                )
        if isabstract(kind):
            raise InputError(f"{kind.__name__} must define {', '.join(sorted(kind.__abstractmethods__))}.")
        if not _is_ours(kind):
            from bjsim.rulebook.unused import refuse_unused_members

            refuse_unused_members(kind, [member for member in members if not _is_ours(member[0])], used=foreign)
        own_rules = tuple(dict.fromkeys(name for _, name, _ in foreign if name in kind.open_rules))
        _SEEN[key] = Code(*key, own_rules, any(owner in ours for owner, _, _ in foreign)), members
    return _SEEN[key][0]


def note_fingerprint(code: Code, settings: str, answers: str) -> None:
    """Give a class a new revision if, under the same settings, its rules no longer give the `answers` that they did."""
    key = code.kind, code.members
    if _LAST_ANSWERS.get((key, settings), answers) != answers:
        latest, members = _SEEN[key]
        _SEEN[key] = latest._replace(revision=latest.revision + 1), members
    _LAST_ANSWERS[key, settings] = answers


def _is_ours(owner: type) -> bool:
    return owner.__module__.startswith("bjsim.")


def _is_foreign(owner: type, name: str, value: Any) -> bool:
    if not _is_ours(owner):
        return owner.__module__ not in ("abc", "typing")
    function = getattr(value, "__func__", None) or getattr(value, "fget", None) or getattr(value, "func", value)
    code = getattr(function, "__code__", None)
    is_as_written = code and code.co_filename.startswith(PACKAGE) and code.co_qualname == f"{owner.__name__}.{name}"
    return callable(function) and not is_as_written


def game_in(path: PathLike) -> Kind:
    """Return the game in a Python file."""
    found = {one for one in names_in(path).values() if isinstance(one, type) and issubclass(one, Game)}
    own = [one for one in found if one.__module__ == FILE_MODULE]
    games = sorted((one for one in own if not any(one in other.__mro__[1:] for other in own)), key=str)
    if len(games) != 1:
        has = " and ".join(game.__name__ for game in games) or "none"
        raise InputError(f"{path} must have one game, a subclass of bjsim.games.Casino or Duel. It has {has}.")
    games[0].source_file = str(expand(path))
    return games[0]


def pickled(kind: Kind) -> bytes:
    """Pickle a game with the code of every class of its own, which a worker may have no way to import."""
    own = [owner for owner in kind.__mro__ if issubclass(owner, Game) and not _is_ours(owner)]
    return pickled_with_code(kind, (owner.__module__ for owner in own))


def guard(game: Game[Any], code: Code) -> None:
    """Have a mistake in one of a game's own rules named by its line."""
    for name in code.own_rules:
        if not callable(rule := getattr(game, name)):
            raise InputError(f"In {code.kind.__name__}, {name} must be a method: write def {name}(self, ...).")
        setattr(game, name, _guarded(name, rule, game.open_rules[name], _place_of(rule)))
    if "dealer_outcome" in code.own_rules and "result" not in code.own_rules:
        # The usual `result` may be given an outcome that it does not know, and the mistake is then the outcome's.
        place = _place_of(vars(game)["dealer_outcome"].__wrapped__)
        vars(game)["result"] = _guarded("dealer_outcome", game.result, game.open_rules["result"], place)  # type: ignore[attr-defined]
    if "pack" in code.own_rules and not (game.pack() and set(game.pack()) <= set(PACK)):
        raise InputError(f"The pack of {game.label} must be playing cards: choose among those of super().pack().")


def _place_of(rule: Callable[..., Any]) -> str:
    code = getattr(rule, "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else "A rule"


def _guarded(name: str, rule: Callable[..., Any], returns: Any, place: str) -> Callable[..., Any]:
    @wraps(rule)
    def checked(*arguments: Any) -> Any:
        try:
            answer = rule(*arguments)
            hash(answer := tuple(answer) if isinstance(answer, list) else answer)  # which reads any marker
        except Exception as error:
            raise mistake_in(error, f"{place}, in {name}") from None
        if wanted := _wrong_kind(answer, returns) or _wrong_value(name, answer):
            raise InputError(f"{place}: {name} returned {answer!r:.60}. It must return {wanted}.")
        return answer

    return checked


def _wrong_kind(answer: object, returns: Any) -> str:
    """Return the kind of answer that a rule must give, or nothing if it did."""
    if isinstance(answer, Integral if returns is bool else returns) or str(answer) in ("True", "False"):
        return ""
    return str(
        {bool: "True or False", str: "text", Real: "a number"}.get(returns, getattr(returns, "__name__", returns))
    )


def _wrong_value(name: str, answer: Any) -> str:
    """Return the values that a rule's answer must be among, or nothing if it is."""
    if name == "result" and answer not in (-1, 0, 1):
        return "1, 0 or -1; win_pays sets the odds of a win"
    if name.endswith("_pays") and not 0 <= answer < math.inf:
        return "odds of 0 or more"
    if isinstance(answer, Wager) and not 0 <= answer.own <= answer.stake < math.inf:
        return "a Wager whose `own` is from 0 to its `stake`"
    if isinstance(answer, Verdict) and not (isinstance(answer.payoff, Real) and math.isfinite(answer.payoff)):
        return "a Verdict whose payoff is a number of bets"
    return ""


@lru_cache(maxsize=16)
def fingerprint(game: Game[Any]) -> str:
    """Return a digest of every answer that a game's rules can give, however its code comes by them."""
    by_hand = game.by_hand()
    if by_hand is None:
        return ""
    turn = by_hand.turn()
    dealers = [by_hand.dealers_turn(aim) for aim in sorted({one.stood[0].aim for one in turn.situations})]
    answers = [game.pack(), game.outcomes, by_hand.sight, turn.answers, *(one.answers for one in dealers)]
    return hashlib.sha256(repr(answers).encode()).hexdigest()
