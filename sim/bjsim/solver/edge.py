"""Explains a game's EV: what each rule adds to the default game's, taken in turn."""

from typing import Any, NamedTuple

from bjsim.errors import InputError
from bjsim.rulebook.rules import Rules, game_of, off_the_top, settings_of
from bjsim.rulebook.words import CHOICES
from bjsim.solver.endless import Endless
from bjsim.solver.hands import pool_of
from bjsim.solver.tree import Tree
from bjsim.storage.cache import cached_for

_NO_EFFECT = ("fresh", "insurance")  # off the top, and never insuring


class RuleEffect(NamedTuple):
    """What a rule adds, and the EV with it."""

    rule: str
    effect: float
    ev: float


def ev_by_rule(rules: Rules, ev: float, whole_shoe: bool) -> list[RuleEffect]:
    """The effects add up to `ev`. Rules affect each other, so a rule's effect is the one it has after those above."""
    usual = Rules(game=rules.game)
    settings = settings_of(usual)
    steps = [(f"{usual} (the default game)" if str(usual) else "the default game", usual)]
    for name, choice in CHOICES.items():
        if name not in _NO_EFFECT and (value := getattr(rules, name)) != settings[name]:
            settings[name] = value
            steps.append((choice.word_for(value), Rules(**_consistent(settings, rules))))
    for word in rules.variants:
        settings["variants"] += (word,)
        steps.append((word, Rules(**settings)))
    evs = [best_ev(game) for _, game in (steps[:-1] if whole_shoe else steps)]
    names = [name for name, _ in steps] + ([] if whole_shoe else ["this shoe"])
    return [
        RuleEffect(name, after - before, after)
        for name, before, after in zip(names, [0.0, *evs], [*evs, ev], strict=True)
    ]


def _consistent(settings: dict[str, Any], final: Rules) -> dict[str, Any]:
    """On the way, a new rule may contradict a default that a later step changes: then that change comes with it."""
    try:
        Rules(**settings)
    except InputError:
        return settings | {"surrender": final.surrender}
    return settings


def best_ev(rules: Rules) -> float:
    """Of perfect play off the top."""

    def solve() -> float:
        game = game_of(rules).by_hand()
        if game is None:
            return Endless(game_of(rules)).ev
        tree = Tree(game, pool_of(rules))
        return tree.ev(tree.best())

    return cached_for(off_the_top(rules), "best EV", solve)
