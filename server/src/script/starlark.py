"""Goes before the script of a stored scene that was written in Starlark, where that differs from Python."""

import builtins
import types
from typing import Any, Callable


def _eager(lazy: Callable[..., Any]) -> Callable[..., list[Any]]:
    return lambda *arguments: list(lazy(*arguments))


def _type(value: object) -> str:
    name = builtins.type(value).__name__
    return {"str": "string", "SimpleNamespace": "struct"}.get(name, name)


enumerate, filter, map = _eager(builtins.enumerate), _eager(builtins.filter), _eager(builtins.map)
reversed, zip = _eager(builtins.reversed), _eager(builtins.zip)
struct, type = types.SimpleNamespace, _type
