"""Simulate, solve and play blackjack.

The names in `__all__` are the whole public API; the subpackages are private. Each is imported
on first use, so that `import bjsim` waits for neither numba, pandas nor matplotlib.
"""

import importlib
from typing import TYPE_CHECKING, Any

from bjsim.version import VERSION

if TYPE_CHECKING:
    from bjsim.analysis.compare import Comparison, compare
    from bjsim.analysis.indices import generate_indices
    from bjsim.analysis.loading import load
    from bjsim.analysis.ramp import Betting, best_ramp, price_ramp
    from bjsim.analysis.result import Result
    from bjsim.analysis.risk import Risk, risk
    from bjsim.analysis.running import Interrupted
    from bjsim.analysis.simulate import simulate
    from bjsim.analysis.sweep import Sweep, sweep
    from bjsim.errors import IllegalActionError, InputError, OutOfCardsError
    from bjsim.rulebook.rules import Rules
    from bjsim.solver.advice import Advice, hand
    from bjsim.solver.solution import Solution, solve
    from bjsim.strategy.chart import Strategy
    from bjsim.strategy.counts import Count
    from bjsim.strategy.indices import Indices
    from bjsim.table.replay import Replay, replay
    from bjsim.table.table import Table

__version__ = VERSION
__all__ = [
    "Advice", "Betting", "Comparison", "Count", "IllegalActionError", "Indices", "InputError", "Interrupted",
    "OutOfCardsError", "Replay", "Result", "Risk", "Rules", "Solution", "Strategy", "Sweep", "Table",
    "best_ramp", "compare", "generate_indices", "hand", "load", "price_ramp", "replay", "risk", "simulate",
    "solve", "sweep",
]  # fmt: skip

_HOMES = {
    "analysis.compare": ("Comparison", "compare"),
    "analysis.indices": ("generate_indices",),
    "analysis.loading": ("load",),
    "analysis.ramp": ("Betting", "best_ramp", "price_ramp"),
    "analysis.result": ("Result",),
    "analysis.risk": ("Risk", "risk"),
    "analysis.running": ("Interrupted",),
    "analysis.simulate": ("simulate",),
    "analysis.sweep": ("Sweep", "sweep"),
    "errors": ("IllegalActionError", "InputError", "OutOfCardsError"),
    "rulebook.rules": ("Rules",),
    "solver.advice": ("Advice", "hand"),
    "solver.solution": ("Solution", "solve"),
    "strategy.chart": ("Strategy",),
    "strategy.counts": ("Count",),
    "strategy.indices": ("Indices",),
    "table.replay": ("Replay", "replay"),
    "table.table": ("Table",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"bjsim.{home}"), name)
    raise AttributeError(f"module 'bjsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
