"""`@public`: what every call of the API shares."""

import inspect
import re
import textwrap
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar, get_args

from bjsim.errors import gathering_warnings, unknown
from bjsim.options.keywords import LeadingKeywords, options_in

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

_PLAIN_TYPES = {"Number": "float | str", "PathLike": "str | Path", " | None": ""}


def public(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Refuse a function's unknown keywords, describe the others in its docstring, and gather its warnings.

    The function's last parameter must be `**keywords: Unpack[...]`, with one of the classes in `keywords.py`.
    """
    *named, last = inspect.signature(function).parameters.values()
    (group,) = get_args(last.annotation)
    known = [*(parameter.name for parameter in named if parameter.name != "self"), *group.__annotations__]

    @wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Returned:
        for name in keywords:
            if name not in known:
                raise unknown("option", name, known)
        with gathering_warnings():
            return function(*arguments, **keywords)

    checked.__doc__ = _with_keywords(inspect.cleandoc(function.__doc__ or ""), known, group)
    return checked


def _with_keywords(docstring: str, names: list[str], group: type) -> str:
    """Return a docstring whose `Args:` go on with every shared keyword that it does not describe itself."""
    hints = LeadingKeywords.__annotations__ | group.__annotations__
    options = options_in(LeadingKeywords, group)
    lines = [docstring if "\nArgs:" in docstring else f"{docstring}\n\nArgs:"]
    for name in names:
        if name in options and f"\n    {name}: " not in docstring:
            _, meaning, default, _ = options[name]
            lines.append(f"    {name} ({_type_in_words(hints[name])}; default: {default}):")
            lines.append(textwrap.indent(meaning, " " * 8))
    return "\n".join(lines)


def _type_in_words(hint: object) -> str:
    kind = get_args(hint)[0]
    text = getattr(kind, "__forward_arg__", None) or kind.__name__
    text = re.sub("|".join(map(re.escape, _PLAIN_TYPES)), lambda found: _PLAIN_TYPES[found[0]], text)
    return text.replace("str | str", "str")
