"""Simulate, solve and play blackjack.

The names in `__all__`, which `__init__.pyi` lists, are the whole public API beside `bjsim.games` and
`bjsim.gym`. Each is imported on first use, so that `import bjsim` waits for no heavy library.
"""

import lazy_loader

from bjsim.version import VERSION

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = VERSION
